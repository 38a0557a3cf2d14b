"""What one viewer may know. Every secret is removed by asking here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from characters.access import Viewer

from ..rules.attack import Options, Weapon
from ..rules.creature import MAX_DEFENSE, Condition, Note
from ..rules.damage import Portion
from ..rules.resolve import Result
from ..rules.ruleset import SomeAttack, SomeCreature
from ..rules.tracks import STATUS, TABLE
from .entries import Body, Change
from .scene import UNKNOWN, Scene
from .sheets import Member

UNSEEN = "Someone unseen"

T = TypeVar("T")


@dataclass(frozen=True)
class Sight:
    viewer: Viewer
    scene: Scene

    @property
    def is_admitted(self) -> bool:
        """False once the seat is moved or removed, the link is changed, or the GM is removed."""
        viewer, campaign = self.viewer, self.scene.campaign
        if viewer.kind == "play":
            member = self.scene.members.get(viewer.character)
            return member is not None and member.role == "pc" and member.seat == viewer.proof
        return viewer.proof in self.scene.sheets.gms if viewer.is_gm else viewer.proof == campaign.tv_code

    def shared(self, work_out: Callable[["Sight"], T]) -> T:
        """For what is the same for every player and the shared screen, and is `Scene.settled`."""
        return self.scene.settled((work_out, self.viewer.is_gm), lambda: work_out(self._alike))

    def shared_about(self, key: str, work_out: Callable[["Sight", str], T]) -> T:
        """Likewise, for what reads this one character's tracks too."""
        return self.scene.about(key, (work_out, self.viewer.is_gm), lambda: work_out(self._alike, key))

    @property
    def _alike(self) -> "Sight":
        return self if self.viewer.is_gm else self.onlooker

    @property
    def onlooker(self) -> "Sight":
        """What someone with no character knows."""
        return Sight(replace(self.viewer, kind="tv", character=""), self.scene)

    # Of characters

    @property
    def members(self) -> list[Member]:
        """Those at the table, as far as this viewer knows."""
        return self.shared(_members)

    def sees(self, key: str) -> bool:
        if key in self.scene.scenery:
            return True
        return self.scene.is_present(key) if self.viewer.is_gm else self.scene.is_seen(key)

    def name(self, key: str) -> str:
        return ("" if self.viewer.is_gm else self.scene.alias(key)) or self.scene.members[key].name

    def portrait(self, key: str) -> str:
        """Its key, or nothing. A foe's is secret until it comes to the table, and while it is hidden or aliased."""
        scene, member = self.scene, self.scene.members.get(key)
        if member is None or not member.portrait:
            return ""
        if self._is_open(key):
            return member.portrait
        has_come = scene.is_present(key) or scene.standing(key).present is False
        return member.portrait if has_come and not scene.is_hidden(key) and not scene.bare_alias(key) else ""

    def _is_open(self, key: str) -> bool:
        member = self.scene.members.get(key)
        is_nobody = key == TABLE or key in self.scene.scenery
        return self.viewer.is_gm or is_nobody or (member is not None and member.role == "pc")

    def knows_sheet(self, key: str) -> bool:
        return self._is_open(key) or self.scene.standing(key).known == "all"

    def knows_defense(self, key: str) -> bool:
        return self._is_open(key) or self.scene.campaign.show_defense or bool(self.scene.standing(key).known)

    def knows_numbers(self, key: str) -> bool:
        """Its exact hit points, and so what each blow really did. A blow on an item has no target's key."""
        return not key or self.knows_sheet(key) or self.scene.campaign.show_hp == "number"

    def secret_tracks(self, key: str) -> list[str]:
        """Those that count rolls which this viewer has not seen."""
        if self.viewer.is_gm or key not in self.scene.members:
            return []
        known = ("public", "gm") if self.viewer.plays(key) else ("public",)
        return [name for name, track in self.scene.creature(key).tracks.items() if track.secrecy not in known]

    def sees_dice_of(self, key: str) -> bool:
        return not key or self._is_open(key) or self.scene.campaign.show_totals

    def defense_range(self, key: str) -> tuple[int, int]:
        """The lowest and highest that it could be, going by the hits and misses that the table has seen."""
        if self.knows_defense(key):
            return (self.scene.members[key].sheet.defense,) * 2
        standing = self.scene.standing(key)
        low, high = standing.seen_low, standing.seen_high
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
        statuses = {each.track: values[each.track] for each in real.statuses if each.track in values}
        return rules.creature(key, self.name(key), real.role, rules.sheet({"defense": defense}), statuses)

    def attack(self, actor: str, weapon: Weapon, options: Options, target: str, name: str = "") -> SomeAttack:
        """What is offered or refused before a roll must not depend on anything secret about the target."""
        attack = self.scene.attack(actor, weapon, options, target, name)
        return attack if self.viewer.is_gm else replace(attack, target=self.as_known(target, 0))

    # Of cards

    def is_party_to(self, body: Body) -> bool:
        """A secret card is for its author, and unless it is blind, for the player on whose behalf the GM rolled."""
        viewer = self.viewer
        if body.secrecy == "public" or viewer.is_gm:
            return True
        return viewer.plays(body.author) or (body.secrecy == "gm" and viewer.plays(body.report.actor))

    def audience(self, body: Body) -> str:
        """Viewers of one audience are told the same of this card."""
        viewer = self.viewer
        if viewer.is_gm or viewer.kind == "tv":
            return "gm" if viewer.is_gm else ""
        secret = body.secrecy != "public" or self.shared_about(viewer.character, Sight.secret_tracks)
        return viewer.character if secret else ""

    def sees_outcome(self, body: Body) -> bool:
        return self.viewer.is_gm or (self.is_party_to(body) and body.secrecy != "blind")

    def is_shown(self, body: Body) -> bool:
        """Whether this viewer is to know that anything happened."""
        if not self.sees_outcome(body):
            return self.is_party_to(body) or body.was_public
        report = body.report
        if report.results:
            # A card that has been moved to a hidden target is already on the screens, and must be changed there.
            moved_from = (key for change in self.changes(body) for key in change.about)
            return bool(self.results(body)) or any(not self.hides(body, key) for key in moved_from)
        return bool(report.text or self.notes(body, report.notes))

    def results(self, body: Body) -> list[Result]:
        actor, results = body.report.actor, body.report.results
        shown = [self._less_hidden(body, each) for each in results if not self.hides(body, each.target or actor)]
        if not shown and actor and (body.revealed or not self.hides(body, actor)):
            return [_at_nobody(each) for each in results[:1]]
        return shown

    def _less_hidden(self, body: Body, result: Result) -> Result:
        shown = tuple(each for each in result.saves if not self.hides(body, each.target))
        return result if shown == result.saves else replace(result, saves=shown)

    def notes(self, body: Body, notes: Iterable[Note]) -> list[Note]:
        shown = (note for note in notes if not self.hides(body, note.about))
        shown = (note for note in shown if not note.private or self.knows_sheet(note.about))
        return [note for note in shown if not note.numbers or self.knows_numbers(note.about)]

    def changes(self, body: Body) -> list[Change]:
        return [each for each in body.history if self.viewer.is_gm or not each.secret]

    def hides(self, body: Body, key: str) -> bool:
        """Whether a character on a card was hidden then, and has not been revealed."""
        if self.viewer.is_gm or key not in body.cast or not body.cast[key].hidden:
            return False
        # One that was revealed stays so after it has left the table, or been deleted.
        return not self.scene.is_seen(key) and self.scene.standing(key).hidden is not False

    def alias_on(self, body: Body, key: str) -> str:
        """The name that stands for a character's own on a card. It covers cards from before it was given, too."""
        if self.viewer.is_gm or key not in body.cast:
            return ""
        if key in self.scene.members:
            return self.scene.alias(key)
        standing, then = self.scene.standing(key), body.cast[key]
        if standing.last_alias is not None:
            return standing.last_alias
        # Release 0.1.0 kept no last alias, and one that was hidden then may have been given any since.
        veiled = bool(then.alias or then.hidden) if standing.veiled is None else standing.veiled
        return (then.alias or UNKNOWN) if veiled else ""

    def name_on(self, body: Body, key: str) -> str:
        if key not in body.cast:
            return "The GM"
        if self.hides(body, key):
            return UNSEEN
        # A hidden foe may have been given another number since, and players never knew the old one.
        renumbered = body.cast[key].hidden and key in self.scene.members
        return self.alias_on(body, key) or (self.scene.members if renumbered else body.cast)[key].name


def _members(sight: Sight) -> list[Member]:
    return [each for each in sight.scene.present if sight.sees(each.key)]


def _at_nobody(result: Result) -> Result:
    """A result against a hidden target, less all that is the target's own."""
    damage = result.damage and replace(
        result.damage, portions=tuple(Portion(each.type, each.rolled, each.rolled) for each in result.damage.portions)
    )
    return replace(result, roll=None if result.saving else result.roll, defense_terms=(), damage=damage, saves=())
