"""How hard a prepared fight is. No roll at the table uses this."""
