"""The top of the screen: the turn, the table's tracks, and a player's own."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..log.sight import Sight
from ..play import allows
from ..play.turns import EndTurn, StepBack, turn_name
from ..rules.tracks import SLOT, TABLE, USES
from .buttons import prompts_for
from .countdowns import CountdownRow, countdowns_of
from .roster import Meter, RosterRow, meters_of, roster_row
from .stamps import form_stamp, log_stamp
from .turns import acting, turn_text, up_next


@dataclass(frozen=True, slots=True)
class Header:
    title: str
    turn: str
    my_turn: bool
    fighting: bool
    me: RosterRow | None
    meters: tuple[Meter, ...]
    may_step_back: bool
    form_stamp: str
    """Changes when the attack form should be drawn again."""
    log_stamp: str
    """Changes when old cards would now read differently."""
    may_end_turn: bool = False
    means: tuple[Meter, ...] = ()
    """The viewer's own slots and limited uses."""
    countdowns: tuple[CountdownRow, ...] = ()
    up_next: str = ""
    turn_name: str = ""
    """Next turn, Step back and End turn send it as `?turn=`, so that two taps on one turn move it once."""
    only_me: str = ""
    """For the forms that stay on a GM's page while other GMs come and go."""


def header_of(sight: Sight) -> Header:
    scene, key = sight.scene, sight.viewer.character
    me = replace(roster_row(sight, key), prompts=tuple(prompts_for(sight, key))) if key else None
    return Header(
        title=me.name if me else scene.campaign.name,
        turn=turn_text(sight),
        my_turn=key in sight.shared(acting)[0],
        fighting=scene.fight.is_on,
        me=me,
        meters=tuple(meters_of(sight, TABLE)),
        may_step_back=allows(sight, StepBack()),
        form_stamp=form_stamp(sight),
        log_stamp=log_stamp(sight),
        countdowns=countdowns_of(sight),
        up_next=up_next(sight),
        turn_name=turn_name(sight),
        may_end_turn=bool(me) and allows(sight, EndTurn()),
        means=tuple(_means(sight, key)) if me else (),
        only_me=only_me(sight),
    )


def only_me(sight: Sight) -> str:
    """The audience of a GM's secret. What one GM keeps from the players, the other GMs see."""
    return "Only the GMs" if len(sight.scene.sheets.gms) > 1 else "Only me"


def _means(sight: Sight, key: str) -> Iterator[Meter]:
    for meter in meters_of(sight, key, everything=True):
        if meter.key.startswith((SLOT, USES)):
            yield replace(meter, label=meter.label.removesuffix(" slots"))
