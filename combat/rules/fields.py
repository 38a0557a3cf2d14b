"""The few kinds of field that describe every sheet, weapon, option and house rule.

A record declares fields as class attributes. On an instance, each is a plain, checked value.
"""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from .damage_types import DamageTypes, as_notation, type_named
from .dice.notation import parse
from .errors import RulesError
from .expression import Sum, bounds

MAX_DICE_VALUE = 1_000_000
MAX_LIST = 40
MAX_NAME = 60

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
"""PostgreSQL cannot store a null, and UTF-8 cannot hold half of a surrogate pair."""

T = TypeVar("T")


class Fold(StrEnum):
    """The usual titles, in the order in which forms show them. A ruleset may make up others."""

    TRAINING = "Saves and skills"
    FEATURES = "Features"
    SPELLS = "Spellcasting"
    DEFENSES = "Resistances"
    COUNTERS = "Counters and supplies"
    NOTES = "Notes"
    RARE = "Rarely needed"


class Chip(NamedTuple):
    """One answer that a form offers."""

    value: str
    label: str
    hint: str = ""


@dataclass(eq=False)
class Field(Generic[T]):
    label: str
    default: T
    _: KW_ONLY
    help: str = ""
    role: str = ""
    """On a sheet: only characters of this role have it."""
    rare: bool = False
    """On a sheet: few characters need it, so the admin folds it away, and a player's page has it only if it is set."""
    fold: str = ""
    """On a sheet or a weapon: the title of the fold that forms put it in. With none, it is in view."""
    when: Callable[[Any], object] | None = None
    """For an option: whether it applies to an attack."""
    chips: Callable[[Any], Sequence[Chip]] | None = None
    """For an option: the answers worth offering for an attack."""
    prominent: bool = False
    """For an option: shown beside Roll, not folded away."""
    lasting: bool = False
    """For an option: still set after the roll."""
    priced: bool = False
    """For an option: it costs something, so each answer shows the odds that it buys."""
    gm_only: bool = False
    checks: bool = False
    """For an option: it applies to checks as well as attacks."""
    for_any_ability: bool = False
    """For an option: it applies to healing and help too."""
    group: str = ""
    """For an ability: the part of it that this belongs to. A weapon's form leaves these out."""
    choices_from: str = ""
    """The name of a class attribute or a field of its record, whose choices it takes."""
    per_target: bool = False
    """For an option: each of several targets can have its own answer."""
    typed: bool = False
    """It holds damage types, which are read as its record's `damage_types` name them."""
    types: DamageTypes = DamageTypes()  # noqa: RUF009 (it is immutable)
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name.rstrip("_")

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: "Record", owner: type) -> T: ...
    def __get__(self, record: "Record | None", owner: type) -> "Self | T":
        if record is None:
            return self
        value: T = record.given.get(self.name, self.default)
        return value

    def read(self, value: object) -> T:
        raise NotImplementedError

    def write(self, value: T) -> object:
        """As JSON."""
        return list(value) if isinstance(value, tuple) else value


def whole_number(value: object, low: int, high: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"[-+−–]? ?[0-9]{1,12}", value.strip()):
        value = int(re.sub("[−–]", "-", value.strip().replace(" ", "")))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise RulesError(f"{quoted(value)} is not a whole number.")
    if not low <= value <= high:
        raise RulesError(f"{quoted(value)} is out of range: it runs from {low:,} to {high:,}.")
    return value


def quoted(value: object) -> str:
    text = UNSTORABLE.sub("\ufffd", value if isinstance(value, str) else repr(value))
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def unknown(what: str, name: object, known: Iterable[str]) -> RulesError:
    names = list(known)
    near = get_close_matches(str(name)[:MAX_NAME], names, n=1)
    advice = f"Did you mean “{near[0]}”?" if near else f"Choose from: {', '.join(filter(None, names)) or 'none'}."
    return RulesError(f"Unknown {what} {quoted(name)}. {advice}")


def titled(*keys: str) -> dict[str, str]:
    """Choices whose labels are their keys, capitalised."""
    return {key: key.replace("_", " ").capitalize() for key in keys}


def _items(value: object) -> list[str]:
    items = re.split("[,;\n]", value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise RulesError(f"{quoted(value)} is not a list of names.")
    names = list(dict.fromkeys(" ".join(item.split()) for item in items if item.strip()))
    if len(names) > MAX_LIST or any(len(name) > MAX_NAME for name in names):
        raise RulesError(f"The limit is {MAX_LIST} names of {MAX_NAME} characters each.")
    for name in names:
        if UNSTORABLE.search(name):
            raise RulesError(f"{quoted(name)} holds a character that cannot be printed: remove it.")
    return names


@dataclass(eq=False)
class Number(Field[int]):
    low: int = 0
    high: int = 99
    stacks: bool = True
    """For an option: if not, a second adds nothing to the first, and it is drawn as one toggle."""

    def read(self, value: object) -> int:
        return whole_number(value, self.low, self.high)


@dataclass(eq=False)
class OptionalNumber(Field[int | None]):
    default: None = None
    low: int = 0
    high: int = 99

    def read(self, value: object) -> int | None:
        return None if value == "" else whole_number(value, self.low, self.high)


@dataclass(eq=False)
class Toggle(Field[bool]):
    default: bool = False
    _: KW_ONLY
    suggested: bool = False
    """On a sheet: the form for a new character has it ticked."""

    def read(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise RulesError(f"{quoted(value)} is neither true nor false.")
        return value


@dataclass(eq=False)
class Choice(Field[str]):
    choices: Mapping[str, str]
    foes_default: str = ""
    """On a sheet: what its default is called for a foe, to whom it gives nothing."""

    def read(self, value: object) -> str:
        key = re.sub("[- ]", "_", value.strip().lower()) if isinstance(value, str) else None
        if key is None or key not in self.choices:
            raise unknown("choice", value, self.choices)
        return sys.intern(key)


@dataclass(eq=False, init=False)
class Flags(Field[tuple[str, ...]]):
    choices: Mapping[str, str]

    def __init__(self, label: str, choices: Mapping[str, str], **settings: Any) -> None:
        super().__init__(label, (), **settings)
        self.choices = choices

    def read(self, value: object) -> tuple[str, ...]:
        one = Choice(self.label, "", self.choices)
        chosen = {one.read(item) for item in _items(value)}
        return tuple(key for key in self.choices if key in chosen)


@dataclass(eq=False)
class Words(Field[tuple[str, ...]]):
    """Free names, such as damage types, in lower case."""

    default: tuple[str, ...] = ()

    def read(self, value: object) -> tuple[str, ...]:
        # Checked again in lower case, where two names can become one, and "İ" becomes two characters.
        return tuple(_items([self.types.read(item.lower()) for item in _items(value)]))


@dataclass(eq=False)
class Text(Field[str]):
    default: str = ""
    longest: int = MAX_NAME

    def read(self, value: object) -> str:
        if not isinstance(value, str) or UNSTORABLE.search(value):
            raise RulesError(f"{quoted(value)} is not text that can be printed.")
        text = value.replace("\r\n", "\n").strip()
        if len(text) > self.longest:
            raise RulesError(f"The limit is {self.longest:,} characters, and this has {len(text):,}.")
        return text


@dataclass(eq=False)
class Numbers(Field[tuple[int, ...]]):
    """A short list, such as "4, 3, 2"."""

    default: tuple[int, ...] = ()
    most: int = 9

    def read(self, value: object) -> tuple[int, ...]:
        items = re.findall(r"[^\s,;/]+", value) if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > self.most:
            raise RulesError(f"{quoted(value)} is not a list of up to {self.most} numbers.")
        return tuple(whole_number(item, 0, 99) for item in items)


@dataclass(eq=False)
class Allies(Field[tuple[str, ...]]):
    """The keys of characters who join in. Away from a table, a number stands for that many."""

    default: tuple[str, ...] = ()
    able: Callable[[Any], object] = bool
    """Given an ally: whether they could."""

    def read(self, value: object) -> tuple[str, ...]:
        if isinstance(value, list | tuple):
            return tuple(_items(value))
        return tuple(f"ally {n + 1}" for n in range(whole_number(value, 0, MAX_LIST)))


@dataclass(eq=False)
class NamedNumbers(Field[tuple[tuple[str, int], ...]]):
    """Names, each with a number: "Arrows 20, Rations: 5"."""

    default: tuple[tuple[str, int], ...] = ()

    def read(self, value: object) -> tuple[tuple[str, int], ...]:
        if isinstance(value, Mapping):
            value = [f"{name} {number}" for name, number in value.items()]
        pairs = {}
        for item in _items(value):
            match = re.fullmatch(r"(.*?\S)(?: ?[:=] ?| ?\(? ?\+ ?| \(?)([0-9]+)\)?", item)
            if not match:
                raise RulesError(f"{quoted(item)} needs a name and then a number, as in “Arrows 20”.")
            pairs[match[1]] = whole_number(match[2], 0, 9_999)
        return tuple(pairs.items())

    def write(self, value: tuple[tuple[str, int], ...]) -> object:
        # After only a space, a sign that ends the name would be read as the one before the number.
        return [f"{name}{':' if name[-1] in ':=+' else ' '}{number}" for name, number in value]


@dataclass(eq=False)
class DiceField(Field[Sum]):
    default: Sum = Sum()  # noqa: RUF009 (a Sum is immutable)

    def read(self, value: object) -> Sum:
        if not isinstance(value, str | int) or isinstance(value, bool):
            raise RulesError(f"{quoted(value)} is not dice notation.")
        return _dice_in(as_notation(str(value)), self) if str(value).strip() else Sum()

    def write(self, value: Sum) -> object:
        return str(value)


@lru_cache(512)  # Each roll reads its weapon again. `parse` bounds the size of each.
def _dice_in(text: str, field: DiceField) -> Sum:
    notation = parse(text)
    if notation.secrecy != "public":
        raise RulesError("A command cannot make this roll secret: leave it out, and choose who sees the roll.")
    if max(map(abs, bounds(notation.dice))) > MAX_DICE_VALUE:
        raise RulesError(f"This could pass the limit of {MAX_DICE_VALUE:,}.")
    *rest, last = notation.dice.parts
    # People write "1d8+3 slashing" as often as "1d8+3[slashing]".
    uncommented = re.sub(r"(\[[^\[\]]*\])|#.*", r"\1", text, flags=re.DOTALL)
    words = type_named(parse(uncommented).label)
    if re.search(r"[\[\]\uff3b\uff3d]", words):
        raise RulesError(f"{quoted(words)} is not a damage type. Put # before a comment.")
    if words and last.type:
        raise RulesError(f"{quoted(words)} follows a damage type. Give it dice of its own, or put # before it.")
    dice = Sum((*rest, replace(last, type=last.type or words)))
    return parse(str(field.types.in_dice(dice))).dice


class Record:
    """Checked values for a set of fields. Whatever is left out has its default."""

    fields: ClassVar[dict[str, Field[Any]]] = {}
    damage_types: ClassVar[DamageTypes] = DamageTypes()

    def __init_subclass__(cls) -> None:
        inherited = {name: each for base in cls.__bases__ for name, each in getattr(base, "fields", {}).items()}
        cls.fields = inherited | {each.name: each for each in vars(cls).values() if isinstance(each, Field)}
        for name in [name for name, each in cls.fields.items() if each.typed]:
            cls.fields[name] = own = copy(getattr(cls, name))
            own.types, own.help = cls.damage_types, own.help.replace("{example}", cls.damage_types.example)

        for name in [name for name, each in cls.fields.items() if each.choices_from]:
            cls.fields[name] = own = copy(cls.fields[name])
            source = getattr(cls, own.choices_from)
            assert isinstance(own, Choice | Flags)
            own.choices = getattr(source, "choices", source)

    def __init__(self, given: Mapping[str, Any] | None = None) -> None:
        self.given = given or {}

    @classmethod
    def read(cls, data: object) -> Self:
        if not isinstance(data, Mapping):
            raise RulesError(f"Expected names with values, not {quoted(data)}.")
        given: dict[str, object] = {}
        for name, value in data.items():
            given |= cls._read_field(name, value)
        record = cls(given)
        record.validate()
        return record

    @classmethod
    def _read_field(cls, name: str, value: object) -> dict[str, object]:
        if name not in cls.fields:
            raise unknown("name", name, cls.fields)
        field = cls.fields[name]
        try:
            return {} if value is None else {field.name: field.read(value)}
        except RulesError as error:
            raise RulesError(f"{name}: {error}") from None

    @classmethod
    def salvage(cls, stored: object) -> tuple[Self, list[str]]:
        """As much of a stored record as can still be read, and what is wrong with the rest."""
        if not isinstance(stored, Mapping):
            return cls(), [f"Expected names with values, not {quoted(stored)}."]
        given, problems = dict[str, object](), []
        for name, value in stored.items():
            try:
                given |= cls._read_field(name, value)
            except RulesError as error:
                problems.append(str(error))
        record = cls(given)
        try:
            record.validate()
        except RulesError as error:
            problems.append(str(error))
        return record, problems

    def validate(self) -> None:
        """Raise RulesError if the fields contradict each other."""

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, self.fields[name].default)

    def but(self, **changes: Any) -> Self:
        return type(self)({**self.given, **changes})

    def as_json(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        fields = self.fields
        return {name: fields[name].write(value) for name, value in self.given.items() if value != fields[name].default}
