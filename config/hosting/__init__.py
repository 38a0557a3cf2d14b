"""Running a server: its addresses, its database, and backups."""
