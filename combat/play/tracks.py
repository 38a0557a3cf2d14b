"""Changing tracks without an attack: damage, healing, rests, and by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ..log.entries import DeclaredAdjustment, DeclaredRest, DeclaredTracks
from ..log.scene import Scene
from ..log.sight import Sight
from ..rules.creature import ruling
from ..rules.damage_types import as_notation
from ..rules.dice.notation import Secrecy, parse
from ..rules.errors import Refused
from ..rules.expression import bounds
from ..rules.ruleset import SomeCreature
from ..rules.tracks import TABLE, Track
from ..rules.wording import Phrase
from .cards.saves import roll_for_the_fallen, roll_owed_saves
from .cards.tapping import add_to_last_tap
from .command import Command, Context, check_targets, played
from .rolling import USUAL, RollSettings, roll
from .running.blows import refuse_if_beyond_healing
from .running.changes import change_track
from .running.leaving import OVERFLOWS

BROUGHT_BACK = Phrase("brought_back", "is brought back by the GM.")


@dataclass(frozen=True)
class Adjust(Command):
    how: Literal["damage", "heal", "temporary"]
    amount: str
    targets: tuple[str, ...]
    settings: RollSettings = USUAL

    def check(self, sight: Sight) -> None:
        check_targets(sight, self.targets)
        check_amount(self.amount)

    def afterwards(self, context: Context) -> None:
        roll_for_the_fallen(context)

    def carry_out(self, context: Context) -> None:
        declared = DeclaredAdjustment(how=self.how, notation=self.amount, targets=self.targets)
        roll(context, "adjust", declared, self.settings, at_least=parse(as_notation(self.amount)).secrecy)


@dataclass(frozen=True)
class AdjustOwn(Adjust):
    """From a character's own sheet. A player does it in the open."""

    for_players = True

    def check(self, sight: Sight) -> None:
        for key in self.targets:
            played(sight, key)
        super().check(sight)
        secrecies = {self.settings.secrecy, parse(as_notation(self.amount)).secrecy}
        if not sight.viewer.is_gm and secrecies != {"public"}:
            raise Refused("Only the GM can deal damage or heal in secret.")


def check_amount(amount: str) -> None:
    if bounds(parse(as_notation(amount)).dice)[1] < 0:
        raise Refused("Give a positive amount, and choose whether it hurts or heals.")


@dataclass(frozen=True)
class Rest(Command):
    key: str
    targets: tuple[str, ...]
    healing: str = ""
    settings: RollSettings = USUAL

    def check(self, sight: Sight) -> None:
        check_targets(sight, self.targets)
        if self.key not in sight.scene.rules.rest:
            raise Refused("These rules have no such rest.")
        if self.healing and not any(each.heals for each in sight.scene.rules.rests):
            raise Refused("These rules say what a rest restores, so there is no amount to give.")

    def carry_out(self, context: Context) -> None:
        roll_owed_saves(context, self.targets)
        scene = context.scene
        others = [each.key for each in scene.present if each.key not in self.targets]
        onlookers = tuple(key for key in others if scene.creature(key).statuses)
        declared = DeclaredRest(rest=self.key, notation=self.healing, targets=self.targets, onlookers=onlookers)
        roll(context, "rest", declared, self.settings, at_least=parse(self.healing or "0").secrecy)


@dataclass(frozen=True)
class SetTracks(Command):
    subject: str
    """A character's key, or TABLE."""
    values: Mapping[str, int]

    def check(self, sight: Sight) -> None:
        creature = subject_of(sight, self.subject)
        for key, value in self.values.items():
            if not 0 <= value <= (track := _track(creature, key)).most:
                raise Refused(f"{track.label} runs from 0 to {track.most:,}.")

    def carry_out(self, context: Context) -> None:
        if self.values:
            declared = DeclaredTracks(subject=self.subject, values=dict(self.values))
            roll(context, "event", declared, USUAL, at_least=_secrecy(context.scene, self.subject, self.values))


@dataclass(frozen=True)
class StepTrack(Command):
    """Spend or gain some, within the track's bounds."""

    for_players = True

    subject: str
    track: str
    by: int

    def check(self, sight: Sight) -> None:
        creature = subject_of(sight, self.subject)
        track = _track(creature, self.track)
        if track.look == "none":
            raise Refused("That track is no longer on the sheet.")
        if self.track in sight.secret_tracks(self.subject):
            raise Refused(f"The GM is keeping count of {track.label}.")
        if self.track == "hp" or not sight.viewer.is_gm:
            refuse_if_beyond_healing(creature)
        now = creature[self.track]
        if now + self.by < 0:
            raise Refused(f"{creature.name} has {f'only {now:,}' if now else 'no'} {track.label} left.")
        if now + self.by > track.most > now:
            raise Refused(f"{track.label} has room for only {track.most - now:,} more.")
        if now + self.by > track.most and not (track.overflow and self.by == 1):
            raise Refused(f"{track.label} is already at its most, {track.most}.")

    def carry_out(self, context: Context) -> None:
        creature = context.scene.creature(self.subject)
        track, value = creature.tracks[self.track], creature[self.track] + self.by
        if value <= track.most:
            made = change_track(creature, self.track, value)
        else:
            note = creature.note(
                OVERFLOWS, numbers=True, track=track.label, other=creature.tracks[track.overflow].label
            )
            made = ruling(creature.add(track.overflow, -1), note)
        secrecy = _secrecy(context.scene, self.subject, [self.track])
        # Falling or rising is news of its own.
        falls_or_rises = self.track == "hp" and 0 in (value, creature["hp"])
        if falls_or_rises or not add_to_last_tap(context, made, secrecy):
            context.record(made, secrecy=secrecy)


@dataclass(frozen=True)
class BringBack(Command):
    """The one deliberate way to raise the dead."""

    character: str

    def check(self, sight: Sight) -> None:
        member = played(sight, self.character)
        if not sight.scene.creature(self.character).beyond_healing:
            raise Refused(f"{member.name} only needs healing.")

    def carry_out(self, context: Context) -> None:
        creature = context.scene.creature(self.character)
        context.record(context.scene.rules.revive(creature).plus(ruling(creature.note(BROUGHT_BACK))))


def subject_of(sight: Sight, key: str) -> SomeCreature:
    """The table's own tracks are the GM's. Raises Refused."""
    return sight.scene.creature(key if key == TABLE and sight.viewer.is_gm else played(sight, key).key)


def _track(creature: SomeCreature, key: str) -> Track:
    if key not in creature.tracks:
        raise Refused("That track is no longer on the sheet.")
    return creature.tracks[key]


def _secrecy(scene: Scene, key: str, tracks: Iterable[str]) -> Secrecy:
    """A campaign that shows foes' hit points does not thereby show their other tracks."""
    creature = scene.creature(key)
    if any(creature.tracks[each].secrecy != "public" for each in tracks):
        return "gm"
    closed = key != TABLE and not creature.is_pc and scene.standing(key).known != "all"
    return "gm" if closed and set(tracks) != {"hp"} else "public"
