"""Checks that a log agrees with itself. Whoever owns the server could rewrite all of it; this cannot tell."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from ..log import reading
from ..log.entries import Body
from ..log.scene import Scene, scene_of
from ..models import Checkpoint, LogPosition
from ..play.running import replay, rules_fingerprint
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import RulesError
from ..rules.tracks import Effect, State, fold
from .figures import adds_up, figures
from .validation import check_effects

ATTEMPTS = 5


class Findings(NamedTuple):
    faults: list[str]
    outdated: list[int]
    """Entries that are sound, but that another release judged otherwise than this one would."""


def differences(campaign_id: int) -> list[str]:
    return verify(campaign_id).faults


def verify(campaign_id: int) -> Findings:
    """Safe while the table is in use: if a correction lands halfway through, it starts again."""
    for _ in range(ATTEMPTS):
        scene, outdated = scene_of(campaign_id), list[int]()
        faults = list(_faults(scene, outdated))
        if not faults or LogPosition.objects.get(pk=campaign_id).seq == scene.seq:
            break
    return Findings(faults, outdated)


def _faults(scene: Scene, outdated: list[int]) -> Iterator[str]:
    faces: dict[int, dict[str, int]] = {}
    effects: dict[int, tuple[Effect, ...]] = {}
    expected = 1
    try:
        for entry in reading.everything(scene.campaign.pk, scene.seq):
            body = entry.body
            if entry.seq != expected:
                yield f"entries {expected} to {entry.seq - 1} are missing"
            expected = entry.seq + 1
            check_effects(body)
            if not faces.get(entry.thread, {}).items() <= body.faces.items():
                yield f"entry {entry.seq}: a die that its card had already thrown has changed"
            elif difference := _replayed(scene, body):
                if body.rules != rules_fingerprint() and adds_up(body):
                    outdated.append(entry.seq)
                else:
                    yield f"entry {entry.seq}: {difference}"
            faces[entry.thread], effects[entry.thread] = body.faces, body.effects
    except msgspec.DecodeError as error:
        yield f"an entry from {expected} on cannot be read: {error}"
        return
    except RulesError as error:
        yield f"the log cannot be folded: entry {expected - 1}: {error}"
        return
    if expected != scene.seq + 1:
        yield f"entries {expected} to {scene.seq} are missing"
    yield from _refold(scene, effects)


def _replayed(scene: Scene, body: Body) -> str:
    """How today's rules differ from the entry. Empty if they agree."""
    try:
        now, then = (figures(each, body.tracks) for each in (replay(scene, body, body.tracks), body.report))
        return "" if now == then else "its dice now give another result"
    except DiceNeeded as missing:
        return f"it has no face for {missing}"
    except (RulesError, LookupError) as error:
        return f"it cannot be replayed: {error}"


def _refold(scene: Scene, effects: dict[int, tuple[Effect, ...]]) -> Iterator[str]:
    points = dict(Checkpoint.objects.filter(campaign_id=scene.campaign.pk).values_list("seq", "state"))
    state: State = {}
    for seq in range(1, scene.seq + 1):
        state = fold(state, effects.get(seq, ()))
        if points.get(seq, state) != state:
            yield f"the checkpoint at entry {seq} differs from the fold"
    if state != scene.state:
        yield "the cached state differs from the fold"
