from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, CommandParser

from ...archive.importing import import_campaign
from ...rules.errors import RulesError


class Command(BaseCommand):
    help = "Add a campaign that was exported from ToHit, with its state and its log."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the export, plain or gzipped")
        parser.add_argument("--gm", help="the user name of its GM (needed if there are several)")

    def handle(self, *args: Any, file: Path, gm: str | None, **options: Any) -> None:
        everyone = User.objects.filter(is_staff=True)
        owners = list(everyone.filter(username=gm) if gm else everyone)
        if len(owners) != 1:
            names = ", ".join(each.username for each in everyone) or "nobody yet; run `tohit serve` and create one"
            raise CommandError(f"Name the campaign's GM with --gm. The GMs here: {names}.")
        try:
            with file.open("rb") as source:
                # A pipe cannot be read from its start again.
                campaign = import_campaign(source if source.seekable() else source.read(), owners[0], self.stderr.write)
        except OSError as error:
            raise CommandError(f"Cannot import {file}: {error.strerror}.") from None
        except RulesError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"Imported {campaign.name}. Its players join at {campaign.join_path}")
