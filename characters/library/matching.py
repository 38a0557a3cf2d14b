"""Finds the rows that a draft stands for, so that importing again makes no twins."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from ..importers import Draft
from ..importers.preview.trial import Trial
from ..models import Campaign, Character, Seat
from ..presence import Presence, presence_of


class Match(NamedTuple):
    role: str
    """The one that it has once it is saved."""
    rows: list[Any]
    """Those that it updates. There are several for numbered copies, and none if it is new."""

    @property
    def changes_role(self) -> bool:
        return self.role != "weapon" and any(row.role != self.role for row in self.rows)


def in_role(draft: Draft, role: str, ruleset: Ruleset) -> Draft:
    """For a preview. Some rulesets roll the same weapon differently for a player character."""
    if draft.role in (role, "weapon"):
        return draft
    trial, attacks = Trial(ruleset, role, draft.sheet), []
    for attack in draft.attacks:
        try:
            attacks.append(trial.rolled(attack if attack.stats.get("attack_bonus") else replace(attack, working="")))
        except RulesError as error:
            attacks.append(replace(attack, working=str(error)))
    return replace(draft, role="pc" if role == "pc" else "npc", attacks=attacks)


class Existing:
    """What a campaign or a library already holds."""

    def __init__(self, creatures: Iterable[Any], weapons: Iterable[Any], campaign: Campaign | None) -> None:
        self.campaign = campaign
        found = defaultdict(list)
        for each in creatures:
            for name in {each.name.casefold(), getattr(each, "group", "").casefold()} - {""}:
                found[each.role, name].append(each)
        for weapon in weapons:
            found["weapon", weapon.name.casefold()].append(weapon)
        self._rows = dict(found)

    def match(self, draft: Draft, source: str, role: str = "") -> Match:
        """`source` names the file's format. `role` is the GM's word on the whole file, if they gave it."""
        name = draft.name.casefold()
        wanted = draft.role if draft.role == "weapon" else role or draft.role
        if wanted == "weapon" or (wanted, name) in self._rows:
            return Match(wanted, self._rows.get((wanted, name), []))
        others = self._rows.get(("npc" if wanted == "pc" else "pc", name), [])
        if not (other := next((each for each in others if not getattr(each, "group", "")), None)):
            return Match(wanted, [])
        last = other.imported
        if not role and (last.get("role"), last.get("source")) == (draft.role, source):
            # The file says what it said before, and the GM has corrected it since.
            return Match(other.role, [other])
        if wanted == "pc":
            return Match(wanted, [other])
        # A monster may share a player character's name, and must not take over their sheet.
        is_correction = role or last.get("source") == source
        return Match(wanted, [other] if is_correction and other.pk not in self._seated else [])

    def has_fallen(self, match: Match) -> bool:
        """Whether it is a foe that has been at the table, and none of its kind still stands there."""
        if not self.campaign or match.role != "npc" or match.changes_role:
            return False
        came = any(
            row.group or row.starts != Character.Starts.RESERVE or row.key in self.presence.present
            for row in match.rows
        )
        return came and not any(self.presence.is_standing(row.key) for row in match.rows)

    @cached_property
    def presence(self) -> Presence:
        return presence_of(self.campaign.pk) if self.campaign else Presence()

    @cached_property
    def _seated(self) -> set[int]:
        seats = Seat.objects.filter(character__campaign=self.campaign) if self.campaign else Seat.objects.none()
        return set(seats.values_list("character", flat=True))
