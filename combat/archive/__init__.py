"""A whole campaign as a file: its export, its import, and checking a log against itself."""
