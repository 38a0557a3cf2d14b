"""Conditions and named effects, added and ended by hand."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ..log.scene import Scene
from ..log.sight import Sight
from ..rules.abilities.lasting import TIMED
from ..rules.creature import Ruling, Status, note_on, ruling
from ..rules.dice.notation import Secrecy
from ..rules.errors import Refused
from ..rules.tracks import put
from .command import Command, Context, check_targets, played
from .running.blows import LOSES, stop_concentrating
from .running.leaving import GAINS

Lasts: TypeAlias = Literal["", "rounds", "turn", "this_turn", "fight", "short", "long"]


@dataclass(frozen=True)
class Duration:
    """It ends with `lasts` or after `rounds`, whichever comes first. With neither, it lasts until it is removed."""

    lasts: Lasts = ""
    rounds: int = 0

    def check(self, scene: Scene) -> None:
        if self.lasts == "rounds" and not self.rounds:
            raise Refused("Say for how many rounds.")
        if self.rounds and scene.rules.turns.spotlight:
            raise Refused("These rules count no rounds.")

    def until(self, scene: Scene, bearer: str) -> tuple[str, ...]:
        moments = list(scene.clock.after(self.rounds)) if self.rounds else []
        if self.lasts == "turn":
            moments.append(f"turn:{bearer}")
        elif self.lasts == "this_turn":
            moments.append(f"turn:{scene.clock.acting or bearer}")
        if moments or self.lasts == "fight":
            return (*moments, *TIMED)
        return (self.lasts,) if self.lasts else ()


UNTIL_REMOVED = Duration()


@dataclass(frozen=True)
class AddCondition(Command):
    key: str
    targets: tuple[str, ...]
    duration: Duration = UNTIL_REMOVED

    def check(self, sight: Sight) -> None:
        check_targets(sight, self.targets)
        self.duration.check(sight.scene)
        if self.key not in sight.scene.rules.condition:
            raise Refused("These rules have no such condition.")

    def carry_out(self, context: Context) -> None:
        _add(context, Status(context.scene.rules.condition[self.key].label, self.key), self.targets, self.duration)


@dataclass(frozen=True)
class AddNamedEffect(Command):
    status: Status
    targets: tuple[str, ...]
    duration: Duration = UNTIL_REMOVED

    def check(self, sight: Sight) -> None:
        check_targets(sight, self.targets)
        self.duration.check(sight.scene)

    def carry_out(self, context: Context) -> None:
        _add(context, self.status, self.targets, self.duration)


@dataclass(frozen=True)
class EndStatus(Command):
    """A player can end what they have put on themselves, such as a rage."""

    for_players = True

    character: str
    track: str

    def check(self, sight: Sight) -> None:
        played(sight, self.character)
        if not sight.viewer.is_gm and self.track not in own_statuses(sight.scene, self.character):
            raise Refused("Only the GM can end that.")
        self._status(sight.scene)

    def carry_out(self, context: Context) -> None:
        status = self._status(context.scene)
        made = ruling(put(self.character, self.track, None), note_on(self.character, LOSES, name=status.name))
        context.record(made, secrecy=_secrecy(context.scene, status))

    def _status(self, scene: Scene) -> Status:
        for status in scene.creature(self.character).statuses:
            if status.track == self.track:
                return status
        raise Refused("That has already ended.")


@dataclass(frozen=True)
class StopConcentrating(Command):
    for_players = True

    character: str

    def check(self, sight: Sight) -> None:
        played(sight, self.character)
        if not sight.scene.creature(self.character).concentrating:
            raise Refused("That has already ended.")

    def carry_out(self, context: Context) -> None:
        context.record(stop_concentrating(context.scene.creature(self.character)))


def own_statuses(scene: Scene, key: str) -> list[str]:
    """The tracks of the effects that a character has put on itself."""
    return [each.track for each in scene.creature(key).statuses if each.source == key and not each.conditions]


def _add(context: Context, status: Status, targets: tuple[str, ...], duration: Duration) -> None:
    scene, made = context.scene, Ruling()
    for key in targets:
        bearer, timed = scene.creature(key), replace(status, until=duration.until(scene, key))
        made = made.plus(ruling(bearer.take_on(timed, scene.fight.round), bearer.note(GAINS, name=status.name)))
    context.record(made, secrecy=_secrecy(scene, status))


def _secrecy(scene: Scene, status: Status) -> Secrecy:
    return "gm" if any(each.secret and each.key == status.condition for each in scene.rules.conditions) else "public"
