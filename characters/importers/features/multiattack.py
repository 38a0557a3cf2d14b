"""A Multiattack's sentences, as the sequences of attacks that it offers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, islice, product
from typing import NamedTuple, TypeAlias

from .effects import sentences

MAX_CHOICES = 8
MAX_IN_SEQUENCE = 20
COUNTS = {
    **{word: count for count, word in enumerate("one two three four five six seven eight nine ten".split(), 1)},  # noqa: SIM905
    "a": 1,
    "an": 1,
    "once": 1,
    "twice": 2,
    "three times": 3,
    **{str(count): count for count in range(1, 11)},
}
COUNT = rf"(?:{'|'.join(COUNTS)})\b"
ITS = r"(?:(?:its|his|her|their|the|an?) )?"
MAKES = re.compile(
    r"(?:(?:or|alternatively,|in [a-z ]{1,30} form,) )?(?:the [^,:]{1,40}?|[^ ,:]+(?: [^ ,:]+){0,2}?) (?:then )?"
    r"(?:can use [a-z' ]{1,40} and (?:then )?)?(?:(?:makes?|can make) (?:either )?|(?=(?:uses|can use|attacks) ))"
)
TOTAL = re.compile(rf"{COUNT} (?:melee |ranged |weapon ){{0,2}}attacks ?(?::|-+|[–—]|,(?= {COUNT} with)) ?")
OR = re.compile(rf"[,–—-]* ?\bor (?:it )?(?:makes? )?(?={COUNT} (?!use)|uses? )")
AND = re.compile(rf"(?:,? and|,) (?:then )?(?:it )?(?:makes )?(?={COUNT}|uses |can use |casts )|,? and, if it can, ")
ITEMS = (
    re.compile(
        rf"(?P<count>{COUNT}) (?:(?:melee |ranged |weapon ){{0,2}}attacks?,? )?(?:either )?(?:with|to|using) "
        r"(?P<names>.+?)(?: in any combination)?"
    ),
    re.compile(rf"(?P<count>{COUNT}) (?P<names>.+?)(?: attacks?)?"),
    re.compile(rf"attacks (?P<count>{COUNT}) with (?P<names>.+)"),
    re.compile(r"(?:uses?|can use) (?P<names>.+?)(?: (?P<count>once|twice|three times))?"),
)
ANY = re.compile(
    rf"({COUNT}) (?:(melee|ranged) )?(?:weapon )?attacks?"
    r"(?:, only one of which can be (?:with )?(?P<one>.+?)(?: attack)?|(?P<apart>, each one with a different weapon))?"
)
IN_PLACE = re.compile(
    rf"can (?:use|make) (?:one )?(?P<new>.+?)(?: attack)? (?:in place|instead) of (?:its )?(?P<count>{COUNT}|any)? ?"
    r"(?P<old>.*?) ?(?:attacks?)?$"
)
REPLACE = re.compile(
    rf"can replace (?P<count>{COUNT}|any) (?:of (?:those|these|the|its) )?(?P<old>.*?) ?attacks? with "
    r"(?:(?:a|one) use of )?(?P<new>.+?)(?: attack)?$"
)
ALSO = re.compile(rf"if it has [a-z ]{{1,30}} drawn, it can also make ({COUNT}) (.+) attack")

Routine: TypeAlias = tuple[tuple[str, int], ...]
"""Attacks by name, each with how many times it is made."""


class Usable(NamedTuple):
    """An attack that a sequence can name."""

    name: str
    melee: bool
    ranged: bool


def routines(text: str, attacks: Sequence[Usable]) -> tuple[list[Routine], bool]:
    """The choices, in the printed order; and whether they cover all that the text says."""
    reader = _Reader(attacks)
    for line in sentences(re.sub(r" ?\([^()]{1,40}\)", "", text))[:8]:
        reader.read(line)
    found = [each for each in reader.found if 0 < sum(count for _, count in each) <= MAX_IN_SEQUENCE]
    distinct = list({frozenset(each): each for each in reversed(found)}.values())
    ordered = [each for each in dict.fromkeys(found) if each in distinct]
    return ordered[:MAX_CHOICES], reader.whole and len(ordered) <= MAX_CHOICES


def named(words: str, attacks: Sequence[Usable]) -> str:
    """The attack that "its claws" or "stinger" means. Empty if there is none, or several."""
    wanted = _stems(re.sub(rf"^(?:with )?{ITS}", "", words))
    if exact := [attack.name for attack in attacks if _stems(attack.name) == wanted]:
        return exact[0]
    near = [attack.name for attack in attacks if wanted and _stems(attack.name)[-len(wanted) :] == wanted]
    return near[0] if len(near) == 1 else ""


def _stems(name: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.partition("(")[0].lower())]


def _routine(parts: Sequence[tuple[str, int]]) -> Routine:
    counts: Counter[str] = Counter()
    for name, count in parts:
        counts[name] += count
    return tuple((name, count) for name, count in counts.items() if count > 0)


def _mixes(names: Sequence[str], count: int) -> list[Routine]:
    """Each attack by itself, then every mix of them, if those are few enough to list."""
    mixes = list(islice(combinations_with_replacement(names, count), MAX_CHOICES + 1))
    alone: list[Routine] = [((name, count),) for name in names]
    return alone + [_routine([(name, 1) for name in mix]) for mix in mixes if len(mixes) < MAX_CHOICES]


class _Reader:
    def __init__(self, attacks: Sequence[Usable]) -> None:
        self.attacks = attacks
        self.found: list[Routine] = []
        self.whole = True

    def read(self, line: str) -> None:
        before = len(self.found)
        if len(line) > 400 or before > 4 * MAX_CHOICES:
            pass
        elif swap := IN_PLACE.search(line) or REPLACE.search(line):
            self._swap(swap["new"], swap["old"], swap["count"] or "one")
        elif (also := ALSO.fullmatch(line)) and (name := named(also[2], self.attacks)):
            self.found += [_routine([*each, (name, COUNTS[also[1]])]) for each in self.found]
        elif hybrid := re.fullmatch(r"in hybrid form, it can attack like [a-z ]+? or make (.+)", line):
            self.found += self._choice(hybrid[1])
        elif not line.startswith(("if ", "when ", "while ")) and (makes := MAKES.match(line)):
            body, _, unread = line[makes.end() :].partition(", each of which ")
            # "It can use its Frightful Presence" is a choice of its own only if it is offered as one.
            if not body.startswith(("can use", "uses")) or re.search(r"(?:twice|times)$", body):
                made = [each for choice in OR.split(body)[:MAX_CHOICES] for each in self._choice(choice)]
                adds = re.search(r"\b(then|also)\b", makes[0]) if self.found else None
                made = [_routine([*first, *more]) for first in self.found for more in made] if adds else made
                if adds and adds[1] == "then" and made:
                    self.found, before = [], 0
                self.found += made[: 4 * MAX_CHOICES]
            self.whole &= not unread and "can use" not in makes[0]
        self.whole &= len(self.found) > before

    def _choice(self, text: str) -> list[Routine]:
        if total := TOTAL.match(text):
            text = text[total.end() :]
        if unnamed := ANY.fullmatch(text):
            return self._any(COUNTS[unnamed[1]], unnamed[2] or "", unnamed["one"] or "", bool(unnamed["apart"]))
        if text.endswith(" in any combination") and len(AND.split(text)) == 1 and (options := self._item(text)):
            return _mixes([name for name, _ in options], options[0][1])
        parts = []
        for item in AND.split(text):
            if options := self._item(item):
                parts.append(options)
                continue
            self.whole = False
            # What is used beside the attacks has a button of its own. An attack that is not found spoils the count.
            if not item.startswith(("use", "can use", "casts ")):
                return []
        return [_routine(each) for each in islice(product(*parts), MAX_CHOICES) if each]

    def _item(self, text: str) -> list[tuple[str, int]]:
        for pattern in ITEMS:
            if found := pattern.fullmatch(text):
                names = [named(each, self.attacks) for each in re.split(r",? (?:or|and) |, ", found["names"])[:6]]
                if any(names) and (" and " not in found["names"] or text.endswith("combination")):
                    self.whole &= all(names)
                    return [(name, COUNTS[found["count"] or "one"]) for name in names if name]
        return []

    def _any(self, count: int, way: str, only_one: str, apart: bool) -> list[Routine]:
        names = [
            attack.name for attack in self.attacks if not way or (attack.melee if way == "melee" else attack.ranged)
        ]
        if apart:
            return [tuple((name, 1) for name in each) for each in islice(combinations(names[:8], count), MAX_CHOICES)]
        if not only_one:
            return _mixes(names, count)
        if not (single := named(only_one, self.attacks)):
            self.whole = False
            return _mixes([name for name in names if not set(_stems(name)) & set(_stems(only_one))], count)
        others = [name for name in names if name != single]
        return [_routine([(name, count - 1), (single, 1)]) for name in others] + _mixes(others, count)

    def _swap(self, new: str, old: str, count: str) -> None:
        """Where what takes an attack's place is no attack roll, it has its own button, and the rest are a choice."""
        name = named(new, self.attacks)
        self.whole &= bool(name)
        olds = {named(each, self.attacks) for each in old.split(" or ")} if old not in ("", "other", "melee") else None
        taken = COUNTS.get(count, 1)
        for _ in range(3 if count == "any" and name else 1):
            self.found += [
                _routine([*routine, (part, -taken), (name, 1 if name else 0)])
                for routine in list(dict.fromkeys(self.found))[:MAX_CHOICES]
                for part, made in routine
                if part != name and made >= taken and (olds is None or part in olds)
            ]
