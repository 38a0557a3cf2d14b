"""An ability can name its owner's other attacks and tracks. These check that they are there."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from combat.rules.abilities.owned import Owned, key_of
from combat.rules.attack import Weapon
from combat.rules.creature import Role
from combat.rules.ruleset import Ruleset


class Belongings(NamedTuple):
    """What one character has that an ability can name."""

    attacks: Sequence[str]
    tracks: dict[str, str]
    """Labels by key, with the table's."""

    @classmethod
    def of(cls, rules: Ruleset, role: str, stored: object, weapons: Iterable[tuple[str, object]]) -> "Belongings":
        sheet = rules.sheet.salvage(stored)[0]
        own = [Owned(key_of(name), name, rules.weapon.salvage(stats)[0]) for name, stats in weapons]
        limited = [{"name": each.name, **each.stats.as_json()} for each in own if each.stats.is_limited]
        side: Role = "pc" if role == "pc" else "npc"
        creature = rules.creature("", "", side, sheet.but(abilities=(*sheet.abilities, *limited)), {})
        return cls(
            [each.name for each in (*own, *rules.abilities(sheet)) if not each.stats.sequence],
            {key: track.label for key, track in {**creature.tracks, **rules.table(1, {}).tracks}.items()},
        )

    def missing_attack(self, stats: Weapon) -> str:
        """What is wrong with its sequence, if anything is. Everyone has an unarmed strike."""
        known = set(map(key_of, self.attacks))
        for name, _ in stats.sequence:
            if key_of(name) not in known and not key_of(name).startswith("unarmed"):
                return f"There is no attack called “{name}” on this sheet. It has: {_listed(self.attacks)}."
        return ""

    def missing_track(self, stats: Weapon) -> str:
        """What is wrong with what it spends, if anything is."""
        if not stats.spends or stats.spends.casefold() in {*self.tracks, *map(str.casefold, self.tracks.values())}:
            return ""
        return (
            f"Nothing on the sheet is called “{stats.spends}”, so none is spent. Add it under Counters or Supplies, "
            f"or name one of these: {_listed(self.tracks.values())}."
        )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names)) or "none"
