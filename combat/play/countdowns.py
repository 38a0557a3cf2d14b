"""Countdowns, which the GM makes, ticks and removes."""

import secrets
from dataclasses import dataclass
from typing import Literal, TypeAlias

import msgspec

from ..log.countdowns import Countdown, countdowns, gauge_of
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.state import COUNTDOWN, COUNTED, MAX_COUNTDOWN, CountdownSetup
from ..rules.creature import note_on, ruling
from ..rules.errors import Refused
from ..rules.fields import MAX_NAME, UNSTORABLE
from ..rules.tracks import TABLE, Effect, put
from ..rules.wording import Phrase
from .command import Command, Context

MAX_COUNTDOWNS = 12

How: TypeAlias = Literal["down", "up", "reveal", "remove"]

STANDS_AT = Phrase("countdown_stands_at", "Countdown: {name} is at {left}.")
RUNS_OUT = Phrase("countdown_runs_out", "Countdown: {name} has run out.")
REMOVED = Phrase("countdown_removed", "Countdown: {name} is over.")


@dataclass(frozen=True)
class AddCountdown(Command):
    name: str
    size: int
    secret: bool = False

    def check(self, sight: Sight) -> None:
        if not 0 < len(self.name.strip()) <= MAX_NAME or UNSTORABLE.search(self.name):
            raise Refused(f"Give the countdown a name, of up to {MAX_NAME} characters.")
        if not 1 <= self.size <= MAX_COUNTDOWN:
            raise Refused(f"A countdown starts between 1 and {MAX_COUNTDOWN}.")
        if len(countdowns(sight.scene)) >= MAX_COUNTDOWNS:
            raise Refused(f"The limit is {MAX_COUNTDOWNS} countdowns. Remove one first.")

    def carry_out(self, context: Context) -> None:
        setup = CountdownSetup(self.name.strip(), self.size, self.secret, context.scene.seq)
        _record(context, setup, STANDS_AT, self.size, _set_up(secrets.token_hex(4), setup))


@dataclass(frozen=True)
class ChangeCountdown(Command):
    key: str
    how: How

    def check(self, sight: Sight) -> None:
        _, setup, left = self._countdown(sight.scene)
        if self.how == "down" and not left:
            raise Refused(f"{setup.name} has already run out.")
        if self.how == "up" and left == setup.size:
            raise Refused(f"{setup.name} is already at its start.")
        if self.how == "reveal" and not setup.secret:
            raise Refused(f"{setup.name} is not secret.")

    def carry_out(self, context: Context) -> None:
        key, setup, left = self._countdown(context.scene)
        if self.how == "remove":
            _record(context, setup, REMOVED, left, put(TABLE, COUNTDOWN + key, None), put(TABLE, COUNTED + key, None))
        elif self.how == "reveal":
            shown = msgspec.structs.replace(setup, secret=False)
            _record(context, shown, STANDS_AT, left, _set_up(key, shown))
        else:
            by = 1 if self.how == "up" else -1
            tick = Effect("add", TABLE, (gauge_of(key, setup),), by)
            _record(context, setup, STANDS_AT if left + by else RUNS_OUT, left + by, tick)

    def _countdown(self, scene: Scene) -> Countdown:
        for each in countdowns(scene):
            if each.key == self.key:
                return each
        raise Refused("That countdown has been removed.")


def _set_up(key: str, setup: CountdownSetup) -> Effect:
    return put(TABLE, COUNTDOWN + key, msgspec.to_builtins(setup))


def _record(context: Context, setup: CountdownSetup, phrase: Phrase, left: int, *effects: Effect) -> None:
    note = note_on("", phrase, name=setup.name, left=left)
    context.record(ruling(*effects, note), secrecy="gm" if setup.secret else "public")
