"""The state of play as one viewer is shown it: tracks, conditions and whose turn it is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2s
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from characters.compiled_sql import compiled_once
from characters.models import Seat

from ..log.order import turn_order
from ..log.sight import Sight
from ..play import allows
from ..play.turns import EndTurn, StepBack, turn_name
from ..rules.creature import MAX_DEFENSE
from ..rules.fields import Allies
from ..rules.ruleset import SomeCreature
from ..rules.tracks import SLOT, TABLE, USES
from .avatars import Avatar, avatar_of, portraits_seen
from .buttons import Offer, prompts_for, roster_buttons
from .countdowns import CountdownRow, countdowns_of
from .prices import means_for_offers, price_of
from .statuses import StatusTag, status_tags

MOST_PIPS = 12


@dataclass(frozen=True, slots=True)
class Meter:
    key: str
    label: str
    value: int
    most: int
    look: str

    @property
    def is_low(self) -> bool:
        return self.value * 4 <= self.most

    @property
    def pips(self) -> str:
        return "◆" * self.value + "◇" * (self.most - self.value)


@dataclass(frozen=True, slots=True)
class RosterRow:
    """A character on the roster."""

    key: str
    name: str
    role: str
    avatar: Avatar
    defense: str
    hp: Meter | None
    band: str
    meters: tuple[Meter, ...]
    statuses: tuple[StatusTag, ...]
    down: bool
    acting: bool
    initiative: int | None = None
    marks: tuple[str, ...] = ()
    """For the GM: what players do not see of it."""
    online: bool | None = None
    prompts: tuple[Offer, ...] = ()
    offers: tuple[Offer, ...] = ()
    concentrating: str = ""
    glance: tuple[tuple[str, int], ...] = ()
    """For the GM: figures such as passive Perception."""

    @property
    def kind_and_number(self) -> tuple[str, str]:
        return split_number(self.name)

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.statuses)


@dataclass(frozen=True, slots=True)
class Copies:
    """The head of the row that copies of a foe share."""

    key: str
    name: str
    avatar: Avatar
    initiative: int | None
    acting: bool
    standing: int
    count: int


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
    may_end_turn: bool = False
    means: tuple[Meter, ...] = ()
    """The viewer's own slots and limited uses."""
    countdowns: tuple[CountdownRow, ...] = ()
    up_next: str = ""
    turn_name: str = ""
    """Next turn, Step back and End turn send it as `?turn=`, so that two taps on one turn move it once."""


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


def meters_of(sight: Sight, key: str, everything: bool = False) -> Iterator[Meter]:
    """Without `everything`, counters and quiet tracks at their start are left out."""
    creature, secret = sight.scene.creature(key), sight.secret_tracks(key)
    for name, track in creature.tracks.items():
        quiet = ":" in name or (track.quiet and creature[name] == track.start)
        if track.look != "none" and track.most and name not in secret and (everything or not quiet):
            look = "number" if track.look == "pips" and track.most > MOST_PIPS else track.look
            yield Meter(name, track.label, creature[name], track.most, look)


def _means(sight: Sight, key: str) -> Iterator[Meter]:
    for meter in meters_of(sight, key, everything=True):
        if meter.key.startswith((SLOT, USES)):
            yield replace(meter, label=meter.label.removesuffix(" slots"))


def acting(sight: Sight) -> tuple[list[str], int]:
    """Whose turn it is, and the round. A hidden foe's turn passes unnoticed."""
    fight = sight.scene.fight
    if (keys := [key for key in fight.turn if sight.sees(key)]) or sight.viewer.is_gm:
        return keys, fight.round
    return [key for key in fight.shown_turn if sight.sees(key)], fight.shown_round


def _initiative(sight: Sight, key: str) -> int | None:
    standing = sight.scene.standing(key)
    secret = not sight.sees_dice_of(key) or standing.secret_initiative
    return None if secret and not sight.viewer.is_gm else standing.initiative


def _marks(sight: Sight, key: str) -> Iterator[str]:
    if sight.scene.is_hidden(key):
        yield "hidden"
    if alias := sight.scene.alias(key):
        yield f"known as {alias}"


def roster_row(sight: Sight, key: str, turn: list[str], online: frozenset[str] = frozenset()) -> RosterRow:
    scene, viewer = sight.scene, sight.viewer
    creature, member = scene.creature(key), scene.members[key]
    meters = {meter.key: meter for meter in meters_of(sight, key)} if sight.knows_numbers(key) else {}
    hp = meters.pop("hp", None)
    return RosterRow(
        key=key,
        name=sight.name(key),
        role=member.role,
        avatar=avatar_of(sight, key),
        defense=defense_of(sight, key),
        hp=hp,
        band=band_of(sight, creature),
        meters=tuple(meters.values()) if sight.knows_sheet(key) else (),
        statuses=status_tags(sight, key),
        down=creature.is_down,
        acting=key in turn,
        initiative=_initiative(sight, key),
        marks=tuple(_marks(sight, key)) if viewer.is_gm else (),
        online=key in online if viewer.is_gm and member.seat else None,
        prompts=tuple(prompts_for(sight, key)) if viewer.is_gm else (),
        offers=tuple(roster_buttons(sight, key)) if viewer.is_gm else (),
        concentrating=creature.concentrating if viewer.is_gm or creature.is_pc else "",
        glance=member.sheet.at_a_glance if viewer.is_gm and creature.is_pc else (),
    )


def roster_of(sight: Sight, online: frozenset[str]) -> tuple[RosterRow, ...]:
    """In turn order. It is the same for every player."""
    sight = sight if sight.viewer.is_gm else sight.onlooker
    turn, _ = acting(sight)
    keys = (key for slot in turn_order(sight.scene, sight.members) for key in slot.keys)
    return tuple(roster_row(sight, key, turn, online) for key in keys)


def split_number(name: str) -> tuple[str, str]:
    """Goblin 2 is a Goblin, and number 2."""
    kind, _, number = name.rpartition(" ")
    return (kind, number) if kind and number.isdecimal() else (name, "")


def alike(roster: Iterable[RosterRow]) -> Iterator[list[RosterRow]]:
    """Runs of foes whose names, as this viewer knows them, differ only in their numbers. Anyone else is alone."""
    kinds = groupby(roster, lambda row: (row.kind_and_number[0], row.initiative) if row.role == "npc" else row.key)
    return (list(rows) for _, rows in kinds)


def head_of(copies: list[RosterRow]) -> Copies:
    first, acts, standing = copies[0], any(each.acting for each in copies), sum(not each.down for each in copies)
    return Copies(first.key, first.kind_and_number[0], first.avatar, first.initiative, acts, standing, len(copies))


def online_in(campaign_id: int) -> frozenset[str]:
    return frozenset(key for (key,) in _online(campaign_id))


@compiled_once(2)
def _online(campaign_id: int) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(character__campaign=campaign_id, online=True).values_list("character__key")


def upcoming(sight: Sight) -> list[list[str]]:
    """Those who take each of the next turns, as far as this viewer knows. A spotlight goes in no order."""
    scene = sight.scene
    if not scene.fight.is_on or scene.rules.turns.spotlight:
        return []
    now = acting(sight)[0]
    past = {*now, *(scene.fight.acted or ())}
    slots = [[key for key in slot.keys if not scene.creature(key).is_out] for slot in turn_order(scene, sight.members)]
    this_round = ([key for key in keys if key not in past] for keys in slots)
    next_round = (keys for keys in slots if past.issuperset(keys) and set(keys).isdisjoint(now))
    return [keys for keys in (*this_round, *next_round) if keys]


def name_of_turn(sight: Sight, keys: list[str]) -> str:
    name = sight.name(keys[0])
    return name if len(keys) == 1 else f"{split_number(name)[0]} ×{len(keys)}"


def _up_next(sight: Sight) -> str:
    keys = next(iter(sight.shared(upcoming)), None)
    if not keys or (sight.viewer.character and sight.viewer.character not in keys):
        return ""
    return "You are next" if sight.viewer.character else name_of_turn(sight, keys)


def turn_text(sight: Sight) -> str:
    scene = sight.scene
    if not scene.fight.is_on:
        return ""
    keys, number = acting(sight)
    if not keys:
        return "Fight" if scene.rules.turns.spotlight or number else "Initiative"
    whose = "Your turn" if sight.viewer.character in keys else name_of_turn(sight, keys)
    return f"{whose} · round {number}" if number else whose


def header_of(sight: Sight, roster: tuple[RosterRow, ...]) -> Header:
    scene, viewer = sight.scene, sight.viewer
    turn, _ = acting(sight)
    me = None
    if viewer.character:
        me = replace(roster_row(sight, viewer.character, turn), prompts=tuple(prompts_for(sight, viewer.character)))
    return Header(
        title=me.name if me else scene.campaign.name,
        turn=turn_text(sight),
        my_turn=viewer.character in turn,
        fighting=scene.fight.is_on,
        me=me,
        meters=tuple(meters_of(sight, TABLE)),
        connected=sum(bool(each.online) for each in roster) if viewer.is_gm else None,
        may_step_back=allows(sight, StepBack()),
        form_stamp=form_stamp(sight),
        log_stamp=sight.shared(_log_stamp) + _offers_stamp(sight),
        countdowns=countdowns_of(sight),
        up_next=_up_next(sight),
        turn_name=turn_name(sight),
        may_end_turn=bool(me) and allows(sight, EndTurn()),
        means=tuple(_means(sight, me.key)) if me else (),
    )


def form_stamp(sight: Sight) -> str:
    """Made only of what this viewer may know, so that its changing tells them nothing."""
    scene, viewer = sight.scene, sight.viewer
    if viewer.kind == "tv":
        return ""
    facts: list[object] = [sight.shared(_targets_stamp)]
    for member in (each for each in sight.members if viewer.plays(each.key)):
        creature, unseen = scene.creature(member.key), ("hp", *sight.secret_tracks(member.key))
        facts += [member.fingerprint, [creature[key] for key, track in creature.tracks.items() if key not in unseen]]
        facts += [price_of(scene, member.key, each) for each in member.weapons if each.stats.when == "action"]
    return _stamp(facts)


def _targets_stamp(sight: Sight) -> str:
    scene = sight.scene
    facts: list[object] = [acting(sight)[0], scene.campaign.real_dice, scene.house.given]
    joining = [rule for rule in scene.rules.options.fields.values() if isinstance(rule, Allies)]
    for member in sight.members:
        key, creature = member.key, scene.creature(member.key)
        facts += [key, sight.name(key), sight.defense_range(key), band_of(sight, creature), sight.knows_sheet(key)]
        facts.append([each.key for each in sight.conditions(key)])
        # Allies may have to pay to join in.
        facts.append([bool(rule.able(creature)) for rule in joining if creature.is_pc])
        facts.append([each for each in creature.statuses if not each.condition])
    return _stamp(facts)


def _log_stamp(sight: Sight) -> str:
    scene, campaign = sight.scene, sight.scene.campaign
    facts: list[object] = [scene.session, campaign.show_defense, campaign.show_hp, campaign.show_totals]
    facts += [campaign.players_correct, scene.fight.fights_ended, portraits_seen(sight)]
    if not sight.viewer.is_gm:
        foes = (member.key for member in sight.members if member.role == "npc")
        facts += [(key, sight.name(key), scene.standing(key).known) for key in foes]
        facts += [sight.onlooker.secret_tracks(each.key) for each in scene.players]
    return _stamp(facts)


def _offers_stamp(sight: Sight) -> str:
    """So that a button which can no longer be paid for leaves the older cards."""
    played = (each.key for each in sight.members if sight.viewer.plays(each.key))
    facts: list[object] = [means for key in played if (means := means_for_offers(sight.scene, key))]
    return _stamp(facts) if facts else ""


def _stamp(facts: list[object]) -> str:
    return blake2s(repr(facts).encode(errors="replace"), digest_size=6).hexdigest()
