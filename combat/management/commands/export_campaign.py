from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from ...archive.export import pack, pack_gzipped, write_new_file
from ..naming import one_campaign


class Command(BaseCommand):
    help = "Write a whole campaign, secrets included, as JSON that another ToHit can import."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", help="its name, key or number")
        parser.add_argument("file", type=Path, help="where to write it; an existing file is not replaced")
        parser.add_argument("--gzip", action="store_true", help="compress it (the default if FILE ends in .gz)")

    def handle(self, *args: Any, campaign: str, file: Path, gzip: bool, **options: Any) -> None:
        found = one_campaign(campaign)
        packer = pack_gzipped if gzip or file.suffix.lower() == ".gz" else pack
        try:
            write_new_file(file, packer(found.pk))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {found.name} to {file}.")
