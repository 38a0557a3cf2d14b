from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from ...archive.export import pack
from ..naming import one_campaign


class Command(BaseCommand):
    help = "Write a whole campaign, secrets included, as JSON that another ToHit can import."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", help="its name, key or number")
        parser.add_argument("file", type=Path, help="where to write it; an existing file is not replaced")

    def handle(self, *args: Any, campaign: str, file: Path, **options: Any) -> None:
        found = one_campaign(campaign)
        try:
            with file.open("xb") as out:
                out.writelines(pack(found.pk))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {found.name} to {file}.")
