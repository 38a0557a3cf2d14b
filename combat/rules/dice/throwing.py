"""Where faces come from. Every die has a key, so a rule that runs again gets the faces that it got before."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeAlias

from ..errors import RulesError
from ..expression import Node, Pool, Product, Sum


@dataclass(frozen=True, slots=True)
class Die:
    """One throw of one die."""

    key: str
    name: str
    sides: int

    def again(self, step: str, word: str) -> "Die":
        name = self.name if self.name.endswith(word) else f"{self.name}, {word}"
        return Die(f"{self.key}{step}", name, self.sides)


@dataclass(frozen=True, slots=True)
class Face:
    sides: int
    value: int
    kept: bool = True


class DiceNeeded(Exception):
    """The faces of these dice are not known, and the app may not roll them."""

    def __init__(self, dice: Iterable[Die]) -> None:
        self.dice = tuple(dict.fromkeys(dice))
        super().__init__(", ".join(die.name for die in self.dice))


Source: TypeAlias = Callable[[Die], int]
_SYSTEM = random.SystemRandom()


def at_random(die: Die) -> int:
    return _SYSTEM.randint(1, die.sides)


class Listed:
    """A source of faces that were listed by die size, in the order rolled. Size 0 stands for any size."""

    def __init__(self, faces: Mapping[int, Sequence[int]]) -> None:
        self._left = {sides: deque(values) for sides, values in faces.items()}

    def __call__(self, die: Die) -> int:
        left = self._left.get(die.sides) or self._left.get(0)
        if not left:
            raise RulesError(f"Too few faces: none is left for {die.name}.")
        return left.popleft()

    def has_face_for(self, die: Die) -> bool:
        return bool(self._left.get(die.sides) or self._left.get(0))

    def check_used_up(self) -> None:
        for sides, left in self._left.items():
            if left:
                size = f"d{sides} " if sides else ""
                raise RulesError(f"Too many {size}faces: {_some(left)} not used.")


def _some(faces: Sequence[int]) -> str:
    return ", ".join(map(str, islice(faces, 10))) + (f" and {len(faces) - 10:,} more" if len(faces) > 10 else "")


class Dice:
    """Known faces first; then the source, or with no source, DiceNeeded."""

    def __init__(self, known: Mapping[str, int] | None = None, source: Source | None = at_random) -> None:
        self._known = dict(known or {})
        self._source = source
        self.used: dict[str, int] = {}

    def throw(self, dice: Sequence[Die]) -> list[int]:
        missing = [die for die in dice if die.key not in self._known]
        if missing:
            if self._source is None:
                raise DiceNeeded(missing)
            self._known.update({die.key: self._source(die) for die in missing})
        for die in dice:
            face = self._known[die.key]
            if type(face) is not int or not 1 <= face <= die.sides:
                raise RulesError(f"{die.name} cannot show {face!r}: its faces run from 1 to {die.sides}.")
            self.used[die.key] = face
        return [self.used[die.key] for die in dice]


class Hand:
    """Rolls expressions, and numbers the dice of each key and size in the order that it meets them."""

    def __init__(self, dice: Dice, prefix: str = "") -> None:
        self._dice = dice
        self._prefix = prefix
        self._counts: Counter[str] = Counter()

    def roll(self, node: Node, key: str, name: str) -> tuple[int, list[Face]]:
        match node:
            case Pool():
                return roll_pool(node, self._take(node, key, name), self._dice)
            case Product():
                (left, first), (right, second) = self.roll_all([(node.left, key, name), (node.right, key, name)])
                return node.apply(left, right), first + second
            case Sum():
                rolls = self.roll_all([(part.node, key, name) for part in node.parts])
                total = sum(part.sign * value for part, (value, _) in zip(node.parts, rolls, strict=True))
                return total, [face for _, faces in rolls for face in faces]
        return node, []

    def roll_all(self, wanted: Sequence[tuple[Node, str, str]]) -> list[tuple[int, list[Face]]]:
        """Roll each in turn. Real dice are asked for together, so that they can be thrown together."""
        rolls, needed = [], list[Die]()
        for node, key, name in wanted:
            try:
                rolls.append(self.roll(node, key, name))
            except DiceNeeded as more:
                needed += more.dice
        if needed:
            raise DiceNeeded(needed)
        return rolls

    def _take(self, pool: Pool, key: str, name: str) -> list[Die]:
        stem = f"{self._prefix}{key}:d{pool.sides}"
        first = self._counts[stem]
        self._counts[stem] += pool.count
        name = f"{self._prefix}{name} d{pool.sides}".strip()
        return [
            Die(f"{stem}:{n}", f"{name} ({n + 1})" if first or pool.count > 1 else name, pool.sides)
            for n in range(first, first + pool.count)
        ]


def roll_pool(pool: Pool, wave: list[Die], dice: Dice) -> tuple[int, list[Face]]:
    """The pool's value, and every face that was thrown for it."""
    faces: list[Face] = []
    # Each list holds the places, in `faces`, of what counts as one die.
    standing: list[list[int]] = []
    firsts, rolling = wave, list(range(len(wave)))
    for depth in range(1, pool.explosions + 2):
        settled = dict(zip(rolling, _settle(pool, wave, dice, faces), strict=True))
        for number, place in settled.items():
            if pool.compound and depth > 1:
                standing[number].append(place)
            else:
                standing.append([place])
        rolling = [number for number, place in settled.items() if faces[place].value in pool.explode]
        rolling = rolling[:1] if pool.explode_one_die else rolling
        if not rolling:
            break
        wave = [firsts[number].again(f"x{depth}", "explosion") for number in rolling]

    def value(places: list[int]) -> int:
        return sum(faces[place].value for place in places)

    # Among equal faces the earlier die is the one kept, whichever end is kept.
    order = -1 if pool.keeps and pool.keeps[-1].how in ("kh", "dl") else 1
    standing.sort(key=lambda places: (value(places), order * places[0]))
    counted = [standing[rank] for rank in pool.kept(len(standing))]
    kept = {place for places in counted for place in places}
    total = sum(pool.clamp(value(places)) for places in counted)
    return total, [face if place in kept else replace(face, kept=False) for place, face in enumerate(faces)]


def _settle(pool: Pool, wave: list[Die], dice: Dice, faces: list[Face]) -> list[int]:
    """Throw and rethrow these dice, adding to `faces`. Returns the place of each die's standing face."""

    def throw(batch: list[Die]) -> range:
        faces.extend(Face(pool.sides, value) for value in dice.throw(batch))
        return range(len(faces) - len(batch), len(faces))

    places = list(throw(wave))
    attempt = 0
    while pool.reroll and (attempt == 0 or pool.reroll_until_clear):
        again = [n for n, place in enumerate(places) if faces[place].value in pool.reroll]
        again = again[:1] if pool.reroll_one_die else again
        if not again:
            break
        attempt += 1
        for n, place in zip(again, throw([wave[n].again(f"r{attempt}", "reroll") for n in again]), strict=True):
            places[n] = place
    if pool.twice:
        seconds = throw([die.again("b", "second throw") for die in wave])
        places = [max(pair, key=lambda place: faces[place].value) for pair in zip(places, seconds, strict=True)]
    return places
