"""Checks that a log agrees with itself. Whoever owns the server could rewrite all of it; this cannot tell."""

from collections.abc import Iterator

import msgspec

from ..log import reading
from ..log.entries import Body
from ..log.scene import Scene, scene_of
from ..models import Checkpoint, LogPosition
from ..play.corrections import replay
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import RulesError
from ..rules.tracks import State, fold

ATTEMPTS = 5
NONSENSE = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
"""What code that trusts the log may raise on one that has been edited by hand."""


def differences(campaign_id: int) -> list[str]:
    """Safe while the table is in use: if a correction lands halfway through, it starts again."""
    for _ in range(ATTEMPTS):
        seq = LogPosition.objects.get(pk=campaign_id).seq
        found = list(_differences(campaign_id))
        if not found or LogPosition.objects.get(pk=campaign_id).seq == seq:
            break
    return found


def _differences(campaign_id: int) -> Iterator[str]:
    try:
        scene = scene_of(campaign_id)
    except RulesError as error:
        yield f"its sheets cannot be read: {error}"
        return
    heads: dict[int, Body] = {}
    expected = 1
    try:
        for entry in reading.everything(campaign_id, scene.seq):
            if entry.seq != expected:
                yield f"entries {expected} to {entry.seq - 1} are missing"
            expected = entry.seq + 1
            if fault := _fault(scene, entry.body, heads.get(entry.thread)):
                yield f"entry {entry.seq}: {fault}"
            heads[entry.thread] = entry.body
        if expected != scene.seq + 1:
            yield f"entries {expected} to {scene.seq} are missing"
        yield from _refold(scene, heads)
    except msgspec.DecodeError as error:
        yield f"an entry from {expected} on cannot be read: {error}"
    except NONSENSE as error:
        yield f"the log cannot be folded: {error!r}"


def _fault(scene: Scene, body: Body, earlier: Body | None) -> str:
    if earlier and not earlier.faces.items() <= body.faces.items():
        return "a die that its card had already thrown has changed"
    try:
        return "" if replay(scene, body, body.tracks) == body.report else "its dice now give another result"
    except DiceNeeded as missing:
        return f"it has no face for {missing}"
    except NONSENSE as error:
        return f"it cannot be replayed: {error}"


def _refold(scene: Scene, heads: dict[int, Body]) -> Iterator[str]:
    points = dict(Checkpoint.objects.filter(campaign_id=scene.campaign.pk).values_list("seq", "state"))
    state: State = {}
    for seq in range(1, scene.seq + 1):
        state = fold(state, heads[seq].effects if seq in heads else ())
        if points.get(seq, state) != state:
            yield f"the checkpoint at entry {seq} differs from the fold"
    if state != scene.state:
        yield "the cached state differs from the fold"
