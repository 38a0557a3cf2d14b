"""What one viewer may know. Every secret is removed by asking here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from characters.access import Viewer

from ..rules.creature import MAX_DEFENSE, Condition
from ..rules.ruleset import SomeCreature
from ..rules.tracks import STATUS, TABLE
from .entries import Body
from .scene import UNKNOWN, Member, Scene

UNSEEN = "Someone unseen"
T = TypeVar("T")


@dataclass(frozen=True)
class Sight:
    viewer: Viewer
    scene: Scene

    @property
    def is_admitted(self) -> bool:
        """False once the seat is moved or removed, or the link is changed."""
        viewer, campaign = self.viewer, self.scene.campaign
        if viewer.kind == "play":
            member = self.scene.members.get(viewer.character)
            return member is not None and member.role == "pc" and member.seat == viewer.proof
        return viewer.proof == (campaign.gm_proof if viewer.is_gm else campaign.tv_code)

    def shared(self, work_out: Callable[["Sight"], T]) -> T:
        """For what is the same for every player and the shared screen: it is worked out once in a scene."""
        key, known = (work_out, self.viewer.is_gm), self.scene.worked_out
        if key not in known:
            known[key] = work_out(self)
        answer: T = known[key]
        return answer

    @property
    def members(self) -> list[Member]:
        """Those at the table, as far as this viewer knows."""
        return self.shared(_members)

    def name(self, key: str) -> str:
        return ("" if self.viewer.is_gm else self.scene.alias(key)) or self.scene.members[key].name

    def _is_open(self, key: str) -> bool:
        member = self.scene.members.get(key)
        return self.viewer.is_gm or key == TABLE or (member is not None and member.role == "pc")

    def knows_sheet(self, key: str) -> bool:
        return self._is_open(key) or self.scene.value(key, "known") == "all"

    def knows_defense(self, key: str) -> bool:
        return self._is_open(key) or self.scene.campaign.show_defense or bool(self.scene.value(key, "known"))

    def knows_numbers(self, key: str) -> bool:
        """Its exact hit points, and so what each blow really did."""
        return self.knows_sheet(key) or self.scene.campaign.show_hp == "number"

    def sees_dice_of(self, key: str) -> bool:
        return not key or self._is_open(key) or self.scene.campaign.show_totals

    def defense_range(self, key: str) -> tuple[int, int]:
        """The lowest and highest that it could be, going by the hits and misses that the table has seen."""
        if self.knows_defense(key):
            return (self.scene.members[key].sheet.defense,) * 2
        low, high = self.scene.value(key, "seen_low", 0), self.scene.value(key, "seen_high", MAX_DEFENSE)
        return (low, high) if low <= high else (0, MAX_DEFENSE)

    def conditions(self, key: str) -> list[Condition]:
        return [each for each in self.scene.creature(key).conditions if self.viewer.is_gm or not each.secret]

    def as_known(self, key: str, defense: int) -> SomeCreature:
        """A stand-in with nothing secret in it, to work out this viewer's odds against."""
        real, rules = self.scene.creature(key), self.scene.rules
        secret = {STATUS + each.key for each in real.conditions if each not in self.conditions(key)}
        values = {track: value for track, value in real.values.items() if track not in secret}
        if self.knows_sheet(key):
            return rules.creature(key, self.name(key), real.role, real.sheet.but(defense=defense), values)
        statuses = {track: value for track, value in values.items() if track.startswith(STATUS)}
        return rules.creature(key, self.name(key), real.role, rules.sheet({"defense": defense}), statuses)

    def hides(self, body: Body, key: str) -> bool:
        """Whether a character on a card was hidden then, and has not been revealed."""
        if self.viewer.is_gm or key not in body.cast or not body.cast[key].hidden:
            return False
        # One that was revealed stays so after it has left the table, or been deleted.
        return not self.scene.is_seen(key) and self.scene.value(key, "hidden") is not False

    def alias_on(self, body: Body, key: str) -> str:
        """The name that stands for a character's own on a card. It covers cards from before it was given, too."""
        if self.viewer.is_gm or key not in body.cast:
            return ""
        if key in self.scene.members:
            return self.scene.alias(key)
        then = body.cast[key].alias
        return (then or UNKNOWN) if self.scene.value(key, "veiled", bool(then)) else ""

    def name_on(self, body: Body, key: str) -> str:
        if key not in body.cast:
            return "The GM"
        return UNSEEN if self.hides(body, key) else self.alias_on(body, key) or body.cast[key].name


def _members(sight: Sight) -> list[Member]:
    return [each for each in sight.scene.present if sight.viewer.is_gm or not sight.scene.is_hidden(each.key)]
