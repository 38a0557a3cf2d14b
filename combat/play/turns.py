"""Fights, initiative, turns and the spotlight."""

from collections.abc import Iterable

from characters.access import Viewer

from ..log.entries import DeclaredCheck
from ..log.order import Slot, turn_order
from ..log.scene import ASKED, FIGHTS_ENDED, SECRET_INITIATIVE, Scene
from ..log.writer import LogWriter
from ..rules.creature import Note, Ruling, ruling
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE
from ..rules.tracks import TABLE, expire, put
from .rolls import RollSettings, record, roll

FIGHT_TRACKS = ("fight", "round", "turn", "shown_round", "shown_turn", "last_turn", "last_player")


def _fresh(scene: Scene) -> Ruling:
    """Nothing of one fight's turns is carried into the next."""
    effects = [put(TABLE, track, None) for track in FIGHT_TRACKS] + scene.table.reset("fight")
    for member in scene.present:
        effects += [
            put(member.key, track, None) for track in (INITIATIVE, SECRET_INITIATIVE, "rank", ASKED + INITIATIVE)
        ]
        effects += scene.creature(member.key).reset("fight")
    return ruling(*effects)


def start_fight(log: LogWriter, viewer: Viewer) -> None:
    scene = log.scene
    if scene.fighting:
        raise Refused("A fight is already on.")
    made = _fresh(scene).plus(ruling(put(TABLE, "fight", True)))
    if INITIATIVE in scene.rules.check:
        asked = {"difficulty": None, "secrecy": "public"}
        made = made.plus(ruling(*(put(each.key, ASKED + INITIATIVE, asked) for each in scene.players)))
    record(log, viewer, made, text="A fight begins.")
    foes_roll_initiative(log, viewer)


def foes_roll_initiative(log: LogWriter, viewer: Viewer) -> None:
    """For those that have none. Foes of a kind share a roll, which one that players can see makes."""
    scene = log.scene
    if not scene.fighting or INITIATIVE not in scene.rules.check:
        return
    for slot in turn_order(scene, (each for each in scene.present if each.role == "npc")):
        if slot.initiative is None:
            first, *alike = sorted(slot.keys, key=scene.is_hidden)
            roll(log, viewer, DeclaredCheck(actor=first, check=INITIATIVE, alike=tuple(alike)), RollSettings())


def end_fight(log: LogWriter, viewer: Viewer) -> None:
    """Timed effects end, defeated foes leave the table, and it is too late to react."""
    scene = _in_fight(log)
    fallen = [each.key for each in scene.present if each.role == "npc" and scene.creature(each.key).is_out]
    counted = put(TABLE, FIGHTS_ENDED, scene.value(TABLE, FIGHTS_ENDED, 0) + 1)
    made = _fresh(scene).plus(ruling(expire("fight"), counted, *(put(key, "present", False) for key in fallen)))
    record(log, viewer, _with_endings(scene, made), text="The fight ends.")


def next_turn(log: LogWriter, viewer: Viewer) -> None:
    scene = _in_fight(log)
    if scene.rules.turns.spotlight:
        spotlight(log, viewer, _next_player(scene))
        return
    # Whoever has left the table in mid-turn still marks the place in the order.
    members = [each for each in scene.members.values() if scene.is_present(each.key) or each.key in scene.turn]
    slots = turn_order(scene, members)
    place, number, moments = _place_of_turn(scene, slots), scene.value(TABLE, "round", 0), []
    for _ in slots:
        place += 1
        if place == len(slots):
            place, number = 0, number + 1
            moments.append(f"round:{number}")
        moments += [moment for key in slots[place].keys for moment in (f"turn:{key}", f"round:{number}:{key}")]
        if keys := [key for key in slots[place].keys if scene.is_present(key) and not scene.creature(key).is_out]:
            _hand_over(log, viewer, keys, number, moments, Ruling())
            return
    raise Refused("Nobody is left to take a turn.")


def _place_of_turn(scene: Scene, slots: list[Slot]) -> int:
    """Before the first turn, the last place. For a character that has been deleted, the place before its own."""
    for place, slot in enumerate(slots):
        if set(slot.keys) & set(scene.turn):
            return place
    initiative: int | None = scene.value(scene.turn[0], INITIATIVE) if scene.turn else None
    if initiative is None:
        return len(slots) - 1
    return sum(slot.initiative is not None and slot.initiative > initiative for slot in slots) - 1


def spotlight(log: LogWriter, viewer: Viewer, key: str) -> None:
    scene = _in_fight(log)
    if not scene.rules.turns.spotlight:
        raise Refused("These rules go by initiative, not by a spotlight.")
    if scene.members[key].role == "pc":
        made = ruling(*scene.table.reset("turn"), put(TABLE, "last_player", key))
    else:
        made = scene.rules.turns.seize(scene.table)
    _hand_over(log, viewer, [key], 0, [f"turn:{key}"], made)


def _next_player(scene: Scene) -> str:
    keys = [each.key for each in scene.players if not scene.creature(each.key).is_out]
    if not keys:
        raise Refused("Nobody is left to take the spotlight.")
    last = scene.value(TABLE, "last_player")
    return keys[(keys.index(last) + 1) % len(keys)] if last in keys else keys[0]


def _hand_over(
    log: LogWriter, viewer: Viewer, keys: list[str], number: int, moments: Iterable[str], made: Ruling
) -> None:
    scene = log.scene
    seen = any(scene.is_seen(key) for key in keys)
    # The turn that players are shown runs on through those of hidden foes.
    ended = [key for key in dict.fromkeys(scene.turn + scene.shown_turn) if seen or key not in scene.shown_turn]
    effects = [effect for key in ended if key in scene.members for effect in scene.creature(key).reset("turn_end")]
    effects += [effect for key in keys for effect in scene.creature(key).reset("turn")]
    effects += [expire(*moments), put(TABLE, "turn", keys), put(TABLE, "round", number)]
    effects.append(put(TABLE, "last_turn", scene.seq + 1))
    text = ""
    if seen:
        effects += [put(TABLE, "shown_turn", keys), put(TABLE, "shown_round", number)]
        text = f"Round {number}" if number != scene.value(TABLE, "shown_round", 0) else ""
    record(log, viewer, _with_endings(scene, made.plus(ruling(*effects))), kind="turn", text=text)


def _with_endings(scene: Scene, made: Ruling) -> Ruling:
    """Say which effects have run out, so that nobody wonders."""
    after = scene.after(made.effects)
    secret = {each.key for each in scene.rules.conditions if each.secret}
    return made.plus(
        ruling(
            *(
                Note(member.key, f"loses {status.name}.")
                for member in after.present
                for status in scene.creature(member.key).statuses
                if status.condition not in secret and after.value(member.key, status.track) is None
            )
        )
    )


def move_up(log: LogWriter, viewer: Viewer, key: str) -> None:
    """Swap with the one above, among those with the same initiative."""
    scene = _in_fight(log)
    initiative = scene.value(key, INITIATIVE)
    tied = [slot for slot in turn_order(scene, scene.present) if slot.initiative == initiative]
    place = next(n for n, slot in enumerate(tied) if key in slot.keys)
    if initiative is None or place == 0:
        raise Refused("Only a tie can be reordered. To move further, change the initiative.")
    tied[place - 1 : place + 1] = tied[place], tied[place - 1]
    ranks = [put(each, "rank", rank) for rank, slot in enumerate(tied) for each in slot.keys]
    record(log, viewer, ruling(*ranks), kind="turn")


def _in_fight(log: LogWriter) -> Scene:
    if not log.scene.fighting:
        raise Refused("No fight is on. Start one first.")
    return log.scene
