from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from ...hosting.backups import restore, sqlite_file
from ...hosting.environment import locked


class Command(BaseCommand):
    help = "Put a backup in place of the SQLite database, which is kept. Stop the server first."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="made by `tohit backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with locked(sqlite_file()):
            kept = restore(file)
        self.stdout.write(f"Restored {file}." + (f" What it replaced is in {kept}" if kept else ""))
