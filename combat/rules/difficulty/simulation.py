"""How hard a fight is. Each blow has its exact odds, and fights are drawn from those with a fixed seed."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from statistics import fmean
from typing import NamedTuple

from ..errors import RulesError
from ..fields import Record
from ..ruleset import Ruleset
from .routines import Combatant, Fighter, Routine, Strike

MOST_ROUNDS = 30
MOST_FIGHTERS = 300
MOST_PAIRS = 240
"""Of a player character and a kind of foe."""
MOST_WEIGHED = 3
"""How many of a fighter's routines are tried on every target: those that do best on the first."""
FEWEST_FIGHTS, MOST_FIGHTS = 20, 500
TURNS = 25_000
"""Once this many have been taken, no more fights are drawn."""


class Danger(NamedTuple):
    """The blow most likely to drop a player character from full health."""

    name: str
    foe: str
    attack: str
    chance: float


@dataclass(frozen=True)
class Estimate:
    rounds: float
    hp_lost: float
    """As a share of the party's."""
    hp_lost_badly: float
    """One fight in ten costs this or more."""
    someone_drops: float
    defeat: float
    unfinished: float
    """The chance that both sides still stand after MOST_ROUNDS."""
    dangers: tuple[Danger, ...]
    counted: tuple[tuple[str, tuple[str, ...]], ...]
    """Each fighter, with what it used."""


def estimate(rules: Ruleset, house: Record, party: Sequence[Fighter], foes: Sequence[Fighter]) -> Estimate:
    """Raises RulesError if a side is empty, or there are too many."""
    if not party or not foes:
        raise RulesError("Choose some foes." if party else "Add the player characters to this campaign first.")
    if len(party) * len(foes) > MOST_PAIRS or sum(each.count for each in (*party, *foes)) > MOST_FIGHTERS:
        raise RulesError("There are too many in this fight to work it out.")
    # The table is empty, so that all that a roll gives the GM has room.
    table = rules.table(0, {})
    cast = [Combatant(rules, house, table, str(place), each) for place, each in enumerate((*party, *foes))]
    heroes, enemies = cast[: len(party)], sorted(cast[len(party) :], key=lambda each: each.health)
    tactics, dice, fights = Tactics(), Random(0), list[Fight]()
    turns = 0
    while len(fights) < FEWEST_FIGHTS or (len(fights) < MOST_FIGHTS and turns < TURNS):
        fights.append(fight := Fight(heroes, enemies, tactics, dice))
        fight.play(rules.turns.spotlight)
        turns += fight.turns
    lost = sorted(each.hp_lost for each in fights)
    return Estimate(
        rounds=fmean(each.rounds for each in fights),
        hp_lost=fmean(lost),
        hp_lost_badly=lost[len(lost) * 9 // 10],
        someone_drops=fmean(len(each.heroes) < len(heroes) for each in fights),
        defeat=fmean(not each.heroes for each in fights),
        unfinished=fmean(not each.is_over for each in fights),
        dangers=tuple(filter(None, (_danger(each, enemies) for each in heroes))),
        counted=tuple((each.fighter.name, tuple(tactics.used.get(each, ()))) for each in cast),
    )


class Choice(NamedTuple):
    routine: Routine
    target: Combatant
    strikes: list[Strike]


class Tactics:
    """Which routine each fighter prefers against each target."""

    def __init__(self) -> None:
        self._choices: dict[tuple[Combatant, Combatant], list[Choice]] = {}
        self._order: dict[Combatant, list[Routine]] = {}
        self.used: dict[Combatant, dict[str, None]] = {}

    def choices(self, actor: Combatant, target: Combatant) -> list[Choice]:
        """Those that can hurt it, the best first."""
        if (found := self._choices.get((actor, target))) is not None:
            return found
        found, is_first = [], actor not in self._order
        for routine in self._order.get(actor, actor.routines):
            if not is_first and len(found) >= MOST_WEIGHED and any(not each.routine.limit for each in found):
                break
            strikes = actor.strikes(routine, target)
            if strikes and any(each.mean(1) for each in strikes):
                found.append(Choice(routine, target, strikes))
        found.sort(key=lambda each: -each.routine.caught * sum(strike.mean(target.health) for strike in each.strikes))
        if is_first:
            self._order[actor] = list(dict.fromkeys([*(each.routine for each in found), *actor.routines]))
        self._choices[actor, target] = found
        return found


def _danger(hero: Combatant, foes: Sequence[Combatant]) -> Danger | None:
    found = []
    for foe in foes:
        for strike in {strike: None for each in foe.routines for strike in foe.strikes(each, hero) or ()}:
            blow = strike.guarded or strike
            chance = sum(odds for harm, odds in zip(blow.harm, blow.chances, strict=True) if harm >= hero.health)
            if chance and not strike.stops:
                found.append(Danger(hero.fighter.name, foe.fighter.name, strike.name, chance))
    return max(found, key=lambda each: each.chance, default=None)


@dataclass(eq=False, slots=True)
class Body:
    """One creature in one fight."""

    kind: Combatant
    health: int
    guards: int
    spent: Counter[str] = field(default_factory=Counter)

    def can_use(self, routine: Routine, dice: Random) -> bool:
        if (limit := routine.limit) is None or self.spent[limit.track] < limit.uses:
            return True
        return bool(limit.recharge) and dice.randint(1, 6) >= limit.recharge


class Fight:
    """The party takes the foes one at a time, the weakest first. A foe picks any of the party for each turn."""

    def __init__(self, heroes: Sequence[Combatant], foes: Sequence[Combatant], tactics: Tactics, dice: Random) -> None:
        self.party = [Body(each, each.health, each.guards) for each in heroes]
        self.heroes = list(self.party)
        self.foes = [Body(each, each.health, each.guards) for each in foes for _ in range(each.fighter.count)]
        self.tactics, self.dice, self.rounds, self.turns = tactics, dice, 0, 0

    @property
    def is_over(self) -> bool:
        return not (self.heroes and self.foes)

    @property
    def hp_lost(self) -> float:
        most = [each.kind.creature["hp"] for each in self.party]
        return 1 - sum(min(each.health, hp) for each, hp in zip(self.party, most, strict=True)) / sum(most)

    def play(self, spotlight: bool) -> None:
        # Foes of a kind share their place in the order.
        place = {each.kind: self.dice.random() for each in (*self.heroes, *self.foes)}
        order = sorted(self.heroes if spotlight else (*self.heroes, *self.foes), key=lambda each: place[each.kind])
        while not self.is_over and self.rounds < MOST_ROUNDS:
            self.rounds += 1
            for body in (each for each in order if each.health and not self.is_over):
                strikes = self._turn(body)
                if spotlight:
                    self._spotlight_foes(strikes)

    def _spotlight_foes(self, strikes: Sequence[Strike]) -> None:
        """No foe is spotlighted twice running."""
        moves = self.dice.choices(*zip(*strikes[0].moves, strict=True))[0] if strikes else 1
        for foe in self.dice.sample(self.foes, min(moves, len(self.foes))):
            if self.heroes:
                self._turn(foe)

    def _turn(self, body: Body) -> Sequence[Strike]:
        self.turns += 1
        is_hero = body.kind.creature.is_pc
        targets = self.foes if is_hero else self.heroes
        target = self._reachable(body) if is_hero else self.dice.choice(targets)
        choices = self.tactics.choices(body.kind, target.kind)
        if not (choice := next((each for each in choices if body.can_use(each.routine, self.dice)), None)):
            return ()
        routine = choice.routine
        self.tactics.used.setdefault(body.kind, {})[routine.name] = None
        if routine.limit:
            body.spent[routine.limit.track] += 1
        for place in range(len(choice.strikes)):
            if not targets:
                break
            if not target.health:
                target = self._reachable(body) if is_hero else self.dice.choice(targets)
            for caught in (target, *self._beside(target, targets, routine.caught - 1)):
                strikes = choice.strikes if caught.kind is choice.target else body.kind.strikes(routine, caught.kind)
                if strikes:
                    self._land(strikes[place], caught, targets)
        return choice.strikes

    def _reachable(self, hero: Body) -> Body:
        """The first foe that they can hurt."""
        return next((each for each in self.foes if self.tactics.choices(hero.kind, each.kind)), self.foes[0])

    def _beside(self, target: Body, side: Sequence[Body], count: int) -> list[Body]:
        others = [each for each in side if each is not target] if count else []
        return self.dice.sample(others, min(count, len(others))) if others else []

    def _land(self, strike: Strike, target: Body, side: list[Body]) -> None:
        luck = self.dice.random()
        harm = _drawn(strike, luck)
        if harm and target.guards and strike.guarded:
            harm, target.guards = _drawn(strike.guarded, luck), target.guards - 1
        target.health = max(target.health - harm, next((each for each in strike.stops if each < target.health), 0))
        if not target.health:
            side.remove(target)


def _drawn(strike: Strike, luck: float) -> int:
    amounts, steps = strike.ladder
    return amounts[min(bisect(steps, luck), len(amounts) - 1)]
