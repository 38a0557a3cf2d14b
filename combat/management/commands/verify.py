from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from characters.models import Campaign

from ...archive.verify import verify
from ..naming import campaigns_named


class Command(BaseCommand):
    help = "Replay every roll and fold the log again, and report any difference."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", nargs="?", help="its name, key or number (default: every campaign)")

    def handle(self, *args: Any, campaign: str | None, **options: Any) -> None:
        count = 0
        for each in campaigns_named(campaign) if campaign else Campaign.objects.order_by("pk"):
            found, outdated = verify(each.pk)
            count += len(found)
            self.stdout.write("\n".join(f"{each.name}: {line}" for line in found or ["no differences"]))
            if outdated:
                some = ", ".join(map(str, outdated[:20])) + (", …" if len(outdated) > 20 else "")
                self.stdout.write(
                    f"{each.name}: {len(outdated):,} entries add up, but another release judged them otherwise: {some}"
                )
        if count:
            raise CommandError(f"{count} difference{'s' * (count > 1)} found.")
