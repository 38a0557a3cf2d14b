"""The state of play as one viewer is shown it: tracks, conditions and whose turn it is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import blake2s
from typing import Any

from django.db.models import QuerySet

from characters.compiled_sql import compiled_once
from characters.models import Seat

from ..log.order import turn_order
from ..log.scene import ASKED, FIGHTS_ENDED, SECRET_INITIATIVE
from ..log.sight import Sight
from ..rules.creature import MAX_DEFENSE
from ..rules.ruleset import INITIATIVE, SomeCreature
from ..rules.tracks import TABLE
from .cards import Offer

MOST_PIPS = 12


@dataclass(frozen=True, slots=True)
class Meter:
    key: str
    label: str
    value: int
    most: int
    look: str

    @property
    def pips(self) -> str:
        return "◆" * self.value + "◇" * (self.most - self.value)


@dataclass(frozen=True, slots=True)
class RosterRow:
    """A character on the roster."""

    key: str
    name: str
    role: str
    defense: str
    hp: Meter | None
    band: str
    meters: tuple[Meter, ...]
    conditions: tuple[str, ...]
    down: bool
    acting: bool
    initiative: int | None = None
    marks: tuple[str, ...] = ()
    """For the GM: what players do not see of it."""
    online: bool | None = None
    prompts: tuple[Offer, ...] = ()
    offers: tuple[Offer, ...] = ()


@dataclass(frozen=True, slots=True)
class Header:
    """The top of the screen."""

    title: str
    turn: str
    my_turn: bool
    fighting: bool
    me: RosterRow | None
    meters: tuple[Meter, ...]
    connected: int | None
    may_step_back: bool
    form_stamp: str
    """Changes when the attack form should be drawn again."""
    log_stamp: str
    """Changes when old cards would now read differently."""


def band_of(sight: Sight, creature: SomeCreature) -> str:
    if creature.is_down:
        return "down"
    if sight.scene.campaign.show_hp == "none" and not sight.knows_numbers(creature.key):
        return ""
    hp, most = creature["hp"], creature.tracks["hp"].most
    return "unhurt" if hp == most else "hurt" if hp * 2 > most else "badly hurt"


def defense_of(sight: Sight, key: str) -> str:
    word = sight.scene.rules.defense_words[sight.scene.members[key].role]
    low, high = sight.defense_range(key)
    if low == high:
        wards = sum(status.defense for status in sight.scene.creature(key).statuses)
        return f"{word} {low}{wards:+}" if wards else f"{word} {low}"
    if high == MAX_DEFENSE:
        return f"{word} {low}+" if low else f"{word} ?"
    return f"{word} {low}–{high}" if low else f"{word} ≤{high}"


def meters_of(creature: SomeCreature, everything: bool = False) -> Iterator[Meter]:
    for key, track in creature.tracks.items():
        idle = ":" in key or (track.quiet and creature[key] == track.start)
        if track.look != "none" and track.most and (everything or not idle):
            look = "number" if track.look == "pips" and track.most > MOST_PIPS else track.look
            yield Meter(key, track.label, creature[key], track.most, look)


def prompts_for(sight: Sight, key: str) -> Iterator[Offer]:
    """Rolls that the GM has asked this character for, and those that the rules offer just now."""
    scene = sight.scene
    url = f"{sight.viewer.base}check/?actor={key}&check="
    for check in scene.rules.checks:
        if scene.value(key, ASKED + check.key):
            yield Offer(check.label, f"{url}{check.key}&asked", look="urgent")
    attempt = scene.attempt(key, scene.rules.options())
    for check in scene.rules.checks:
        if check.offered and check.offered(attempt):
            yield Offer(check.label, url + check.key)


def acting(sight: Sight) -> tuple[list[str], int]:
    """Whose turn it is, and the round. A hidden foe's turn passes unnoticed."""
    scene = sight.scene
    known = {member.key for member in sight.members}
    if (keys := [key for key in scene.turn if key in known]) or sight.viewer.is_gm:
        return keys, scene.value(TABLE, "round", 0)
    return [key for key in scene.shown_turn if key in known], scene.value(TABLE, "shown_round", 0)


def _initiative(sight: Sight, key: str) -> int | None:
    secret = not sight.sees_dice_of(key) or sight.scene.value(key, SECRET_INITIATIVE)
    return None if secret and not sight.viewer.is_gm else sight.scene.value(key, INITIATIVE)


def _marks(sight: Sight, key: str) -> Iterator[str]:
    if sight.scene.is_hidden(key):
        yield "hidden"
    if alias := sight.scene.alias(key):
        yield f"known as {alias}"


def _gm_offers(sight: Sight, key: str, turn: list[str], tied: bool) -> Iterator[Offer]:
    scene, base = sight.scene, sight.viewer.base
    if scene.is_hidden(key):
        yield Offer("Reveal", f"{base}show/?character={key}&how=reveal")
    if tied and scene.fighting:
        yield Offer("Move up", f"{base}move-up/?character={key}")
    if scene.fighting and scene.rules.turns.spotlight and key not in turn and not scene.creature(key).is_out:
        yield Offer("Spotlight", f"{base}spotlight/?character={key}")


def roster_row(
    sight: Sight, key: str, turn: list[str], online: frozenset[str] = frozenset(), tied: bool = False
) -> RosterRow:
    scene, viewer = sight.scene, sight.viewer
    creature, member = scene.creature(key), scene.members[key]
    meters = {meter.key: meter for meter in meters_of(creature)} if sight.knows_numbers(key) else {}
    hp = meters.pop("hp", None)
    effects = [status.name for status in creature.statuses if not status.condition]
    return RosterRow(
        key=key,
        name=sight.name(key),
        role=member.role,
        defense=defense_of(sight, key),
        hp=hp,
        band=band_of(sight, creature),
        meters=tuple(meters.values()) if sight.knows_sheet(key) else (),
        conditions=(*(each.label for each in sight.conditions(key)), *effects),
        down=creature.is_down,
        acting=key in turn,
        initiative=_initiative(sight, key),
        marks=tuple(_marks(sight, key)) if viewer.is_gm else (),
        online=key in online if viewer.is_gm and member.seat else None,
        prompts=tuple(prompts_for(sight, key)) if viewer.is_gm else (),
        offers=tuple(_gm_offers(sight, key, turn, tied)) if viewer.is_gm else (),
    )


def roster_of(sight: Sight, online: frozenset[str]) -> tuple[RosterRow, ...]:
    """In turn order. It is the same for every player."""
    turn, _ = acting(sight)
    rows, above = [], None
    for slot in turn_order(sight.scene, sight.members):
        tied = slot.initiative is not None and slot.initiative == above
        rows += [roster_row(sight, key, turn, online, tied and key == slot.keys[0]) for key in slot.keys]
        above = slot.initiative
    return tuple(rows)


def online_in(campaign_id: int) -> frozenset[str]:
    return frozenset(key for (key,) in _online(campaign_id))


@compiled_once(2)
def _online(campaign_id: int) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(character__campaign=campaign_id, online=True).values_list("character__key")


def turn_text(sight: Sight) -> str:
    scene = sight.scene
    if not scene.fighting:
        return ""
    keys, number = acting(sight)
    if not keys:
        return "Fight" if scene.rules.turns.spotlight or number else "Initiative"
    if sight.viewer.character in keys:
        whose = "Your turn"
    else:
        name = sight.name(keys[0])
        whose = name if len(keys) == 1 else f"{name.rstrip('0123456789 ')} ×{len(keys)}"
    return f"{whose} · round {number}" if number else whose


def header_of(sight: Sight, roster: tuple[RosterRow, ...]) -> Header:
    scene, viewer = sight.scene, sight.viewer
    turn, _ = acting(sight)
    me = None
    if viewer.character:
        row = next((each for each in roster if each.key == viewer.character), None)
        me = replace(
            row or roster_row(sight, viewer.character, turn), prompts=tuple(prompts_for(sight, viewer.character))
        )
    return Header(
        title=me.name if me else scene.campaign.name,
        turn=turn_text(sight),
        my_turn=viewer.character in turn,
        fighting=scene.fighting,
        me=me,
        meters=tuple(meters_of(scene.table)),
        connected=sum(bool(each.online) for each in roster) if viewer.is_gm else None,
        may_step_back=viewer.is_gm and bool(scene.turn),
        form_stamp=form_stamp(sight),
        log_stamp=sight.shared(_log_stamp),
    )


def form_stamp(sight: Sight) -> str:
    """Made only of what this viewer may know, so that its changing tells them nothing."""
    scene, viewer = sight.scene, sight.viewer
    if viewer.kind == "tv":
        return ""
    own = ((each, scene.creature(each.key)) for each in sight.members if viewer.plays(each.key))
    facts = [(each.fingerprint, [creature[key] for key in creature.tracks if key != "hp"]) for each, creature in own]
    return _stamp([sight.shared(_targets_stamp), facts])


def _targets_stamp(sight: Sight) -> str:
    scene = sight.scene
    facts: list[object] = [acting(sight)[0], scene.campaign.real_dice, scene.house.given]
    for member in sight.members:
        key, creature = member.key, scene.creature(member.key)
        facts += [key, sight.name(key), sight.defense_range(key), band_of(sight, creature), sight.knows_sheet(key)]
        facts.append([each.key for each in sight.conditions(key)])
        facts.append([each for each in creature.statuses if not each.condition])
    return _stamp(facts)


def _log_stamp(sight: Sight) -> str:
    scene, campaign = sight.scene, sight.scene.campaign
    facts: list[object] = [scene.session, campaign.show_defense, campaign.show_hp, campaign.show_totals]
    facts += [campaign.players_correct, scene.value(TABLE, FIGHTS_ENDED)]
    if not sight.viewer.is_gm:
        foes = (member.key for member in sight.members if member.role == "npc")
        facts += [(key, sight.name(key), scene.value(key, "known")) for key in foes]
    return _stamp(facts)


def _stamp(facts: list[object]) -> str:
    return blake2s(repr(facts).encode(errors="replace"), digest_size=6).hexdigest()
