"""The countdowns that one viewer is shown."""

from dataclasses import dataclass
from urllib.parse import quote

from ..log.countdowns import Countdown, countdowns
from ..log.sight import Sight
from ..play import allows
from ..play.countdowns import ChangeCountdown, How
from .buttons import Offer

LABELS: dict[How, str] = {"down": "Tick", "up": "Back", "reveal": "Reveal", "remove": "Remove"}


@dataclass(frozen=True, slots=True)
class CountdownRow:
    key: str
    name: str
    left: int
    size: int
    secret: bool
    offers: tuple[Offer, ...]


def countdowns_of(sight: Sight) -> tuple[CountdownRow, ...]:
    return tuple(_row(sight, each) for each in countdowns(sight.scene) if sight.viewer.is_gm or not each.setup.secret)


def _row(sight: Sight, countdown: Countdown) -> CountdownRow:
    key, setup, left = countdown
    url = f"{sight.viewer.base}countdown/?countdown={quote(key)}&how="
    offers = (Offer(label, url + how) for how, label in LABELS.items() if allows(sight, ChangeCountdown(key, how)))
    return CountdownRow(key, setup.name, left, setup.size, setup.secret, tuple(offers))
