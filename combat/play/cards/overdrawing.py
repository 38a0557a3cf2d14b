"""A change to an old card must not spend what a later card has spent already."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ...log.entries import Body, DeclaredAttack, DeclaredRoll, DeclaredWithSaves, LogEntry
from ...log.sight import Sight
from ...rules.creature import Status
from ...rules.errors import Refused
from ...rules.tracks import STATUS, TABLE, Effect, State, fold

USED = f"{STATUS}~used "
"""Begins the tracks that mark a reaction, or what can be done once in a turn, as used."""

Purse = tuple[str, str]
"""A subject, and one of its tracks."""


def spent_anew(sight: Sight, before: Body, after: Body) -> set[Purse]:
    """What a card now spends more of than it did."""
    return set(_spending(sight, after) - _spending(sight, before))


def check_not_overdrawn(sight: Sight, purses: set[Purse], cards: Iterable[tuple[LogEntry, State]]) -> None:
    """`cards` each come with the state before them. Raises Refused."""
    for entry, state in cards if purses else ():
        effects = entry.body.effects
        for place, purse, amount in _payments(sight, entry.body):
            if purse in purses and not _can_pay(fold(state, effects[:place]), effects[place], amount):
                raise Refused(_refusal(sight, purse, effects[place]))


def _spending(sight: Sight, body: Body) -> Counter[Purse]:
    spent = Counter[Purse]()
    for _, purse, amount in _payments(sight, body):
        spent[purse] += amount
    return spent


def _payments(sight: Sight, body: Body) -> Iterator[tuple[int, Purse, int]]:
    """Each with its place among the card's effects, and its amount."""
    scene, struck = sight.scene, _only_struck(body)
    for place, effect in enumerate(body.effects):
        if effect.subject in struck or (effect.subject != TABLE and effect.subject not in scene.members):
            continue
        if effect.track.startswith(USED) and effect.value:
            yield place, (effect.subject, effect.track), 1
        elif effect.op == "add" and (key := effect.gauges[0].track) != "hp":
            track = scene.creature(effect.subject).tracks.get(key)
            if track and track.look != "none" and (effect.amount > 0) == track.fills:
                yield place, (effect.subject, key), abs(effect.amount)


def _only_struck(body: Body) -> set[str]:
    """What is taken from these is no cost of theirs."""
    declared, results = body.declared, body.report.results
    if not isinstance(declared, DeclaredWithSaves):
        return set()
    paying = {body.report.actor, *(each.who for each in declared.answers), *(each.who for each in declared.braced)}
    if isinstance(declared, DeclaredRoll):
        reacted = {place for _, place in declared.reactions}
        paying |= {each.target for place, each in enumerate(results) if place in reacted}
    spread = {key for _, key in declared.spread} if isinstance(declared, DeclaredAttack) else set()
    return ({each.target for each in results} | spread) - paying


def _can_pay(state: State, effect: Effect, amount: int) -> bool:
    values = state.get(effect.subject, {})
    if effect.op != "add":
        return effect.track not in values
    gauge = effect.gauges[0]
    return amount <= (gauge.most - gauge.read(values) if effect.amount > 0 else gauge.read(values))


def _refusal(sight: Sight, purse: Purse, effect: Effect) -> str:
    subject, key = purse
    who = "The GM" if subject == TABLE else sight.name(subject)
    if subject != TABLE and not sight.knows_sheet(subject):
        return "Another card has already spent what this needs. Ask the GM."
    what = sight.scene.creature(subject).tracks[key].label if effect.op == "add" else Status.read(effect.value).name
    return f"{who} cannot pay for both this and another card ({what}). Undo the other one first."
