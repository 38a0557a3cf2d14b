"""Who is at a campaign's table. Only the log knows, and this app may not import it, so it asks by a signal."""

from dataclasses import dataclass
from typing import cast

from .models import Campaign
from .signals import presence_asked


@dataclass(frozen=True)
class Presence:
    """Characters' keys."""

    present: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    """Those present whom players cannot see."""
    defeated: frozenset[str] = frozenset()
    """Those present who take no more turns."""

    def is_standing(self, key: str) -> bool:
        return key in self.present and key not in self.defeated


def presence_of(campaign_id: int) -> Presence:
    [(_, answer)] = presence_asked.send(Campaign, campaign_id=campaign_id)
    return cast(Presence, answer)
