"""A character as a rule sees it: a frozen sheet, with its tracks and conditions at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, Self, TypeAlias, TypeVar

from .abilities.owned import Abilities, Owned
from .errors import CannotPay, Refused  # noqa: F401 (release 0.1.0 had Refused here)
from .fields import Fold, NamedNumbers, Number, Record, Text, Words
from .tracks import CONCENTRATING, STATUS, Effect, Gauge, Moment, Track, put
from .wording import Phrase

Role: TypeAlias = Literal["pc", "npc"]
Edge: TypeAlias = Literal["advantage", "disadvantage", ""]
MAX_DEFENSE = 99
MAX_NOTES, MAX_PRINTED = 10_000, 40_000
PARTLY = "Partly left to the GM"
"""The heading, in a printed stat block, over the names of what runs only in part."""
ALWAYS_STORED = ("name", "condition", "attack", "save", "check", "damage", "defense", "until")
"""Of a status. The rest are left out while they are empty."""


class Sheet(Record):
    """What every ruleset's sheet has."""

    max_hp = Number("Hit points", 10, 1, 99_999)
    defense = Number("Defense", 10, 0, MAX_DEFENSE)
    resistant = Words("Resistant to", typed=True, fold=Fold.DEFENSES, help="Damage types, with commas between.")
    immune = Words("Immune to", typed=True, fold=Fold.DEFENSES, help="Damage types, with commas between.")
    counters = NamedNumbers(
        "Counters", fold=Fold.COUNTERS, help="Refilled by a long rest. For example: Spell slots 3, Rages 2"
    )
    supplies = NamedNumbers(
        "Supplies", fold=Fold.COUNTERS, help="Counters that no rest refills. For example: Arrows 20"
    )
    notes = Text("Notes", longest=MAX_NOTES, fold=Fold.NOTES, help="For the GM, and the character's own player.")
    printed = Text(
        "Stat block", longest=MAX_PRINTED, role="npc", rare=True, fold=Fold.NOTES, help="One trait or action to a line."
    )
    abilities = Abilities("Abilities", help="From the catalogue, by name.")

    @property
    def spell_slots(self) -> tuple[int, ...]:
        """Of each level, from the first."""
        return ()

    @property
    def slots_return(self) -> Moment:
        return "long"

    @property
    def creature_type(self) -> str:
        """Empty if the sheet does not say."""
        return ""

    @property
    def immune_conditions(self) -> tuple[str, ...]:
        return ()

    @property
    def in_a_line(self) -> str:
        """What tells one player character from another on the join page, such as "Paladin 5"."""
        return f"{self.max_hp} HP"

    @property
    def at_a_glance(self) -> tuple[tuple[str, int], ...]:
        """Labelled figures for the GM's roster, such as passive Perception."""
        return ()

    @property
    def without_text(self) -> Self:
        """What the rules need, and so what a card keeps."""
        return self.but(notes="", printed="") if self.notes or self.printed else self

    def struck_by(self, attack: Any) -> Self:
        """With any resistance that holds against this attack and not against all."""
        return self

    def figure(self, name: str) -> int:
        """One of the numbers that an ability can add."""
        return int(self[name])


@dataclass(frozen=True, slots=True)
class Condition:
    key: str
    label: str
    own: Edge = ""
    """On its own attacks."""
    against: Edge = ""
    """On attacks against it."""
    helpless: bool = False
    """It cannot attack."""
    out: bool = False
    """It takes no more turns."""
    secret: bool = False
    """Only the GM knows of it."""
    once: bool = False
    """It ends with the first attack roll that it changes."""


def names_of(conditions: Iterable[Condition]) -> dict[str, str]:
    return {each.key: each.label for each in sorted(conditions, key=lambda each: each.label) if not each.secret}


@dataclass(frozen=True, slots=True)
class Status:
    """A condition or a named effect on a character, and when it ends."""

    name: str
    condition: str = ""
    attack: str = ""
    save: str = ""
    check: str = ""
    damage: str = ""
    defense: int = 0
    until: tuple[str, ...] = ()
    """Moments, the first of which ends it. With none, it lasts until it is removed."""
    key: str = ""
    """For a named effect that a ruleset brings, so that its name can change. One that the GM names goes by its name."""
    conditions: tuple[str, ...] = ()
    """Those that a named effect brings. The next few are as in an ability's record."""
    grants: tuple[str, ...] = ()
    only_with: str = ""
    only_rolls: tuple[str, ...] = ()
    resists: tuple[str, ...] = ()
    each_turn: str = ""
    source: str = ""
    """The key of whoever brought it about."""
    repeat: str = ""
    """The key of a save that is made as each of the bearer's turns ends, against `dc`."""
    dc: int = 0
    spell: bool = False
    slot: int = 0
    """For one that lets its caster use a spell again: the slot that was paid."""
    since: int = 0
    """The turn in which it began, which is not the next."""
    unseen: bool = False
    """It is only bookkeeping, such as a reaction that has been used."""

    @property
    def track(self) -> str:
        return STATUS + (self.condition or f"~{self.key or self.name.casefold()}")

    @property
    def adds_anything(self) -> bool:
        figures = (self.attack, self.save, self.check, self.damage, self.defense, self.each_turn)
        return any((*figures, self.conditions, self.grants, self.resists))

    @property
    def last_round(self) -> int | None:
        """If it lasts some rounds: the round in which it ends."""
        moments = (moment.split(":") for moment in self.until if moment.startswith("round:"))
        # "round:4" is the start of round 4, and "round:3:key" a turn in round 3.
        return min((int(number) - (not turn) for _, number, *turn in moments), default=None)

    def reach(self, this_round: int) -> tuple[int, float]:
        """Greater for one that lasts longer."""
        if any(moment.startswith(("turn:", "end:")) for moment in self.until):
            return 0, this_round + 0.5
        if self.last_round is not None:
            return 0, self.last_round
        return next((rank for rank, end in enumerate(("fight", "short", "long"), 1) if end in self.until), 4), 0

    def on(self, subject: str) -> Effect:
        values = {name: getattr(self, name) for name in self.__slots__}
        kept = {name: value for name, value in values.items() if value or name in ALWAYS_STORED}
        return put(
            subject, self.track, {name: list(each) if isinstance(each, tuple) else each for name, each in kept.items()}
        )

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Status":
        values: dict[str, Any] = {
            name: tuple(each) if isinstance(each, list) else each for name, each in stored.items()
        }
        return cls(**values)

    def applies_to(self, check: str) -> bool:
        return not self.only_rolls or check in self.only_rolls


def stopped(name: str) -> Status:
    """Keeps an ability from working at the start of its owner's next turn."""
    return Status(name, key=f"stopped {name.casefold()}", unseen=True)


@dataclass(frozen=True, slots=True)
class Note:
    """A remark about a character. Its name is added for each viewer, so `text` reads on from a name."""

    about: str
    text: str
    numbers: bool = False
    """It would tell something of a foe's sheet or exact tracks."""
    phrase: str = ""
    """With `values`, what it says. Then `text` is only for readers that do not know the phrase."""
    values: dict[str, int | str] = field(default_factory=dict)
    private: bool = False
    """It is only for those who know the whole sheet, even where hit points are shown."""


def note_on(about: str, phrase: Phrase, numbers: bool = False, **values: int | str) -> Note:
    """`about` is empty for a remark about nobody."""
    return Note(about, phrase.said(values), numbers, phrase.key, values)


class Ruling(NamedTuple):
    """What follows from a roll or a blow."""

    effects: tuple[Effect, ...] = ()
    notes: tuple[Note, ...] = ()

    def plus(self, *others: "Ruling") -> "Ruling":
        return Ruling(
            sum((other.effects for other in others), self.effects), sum((other.notes for other in others), self.notes)
        )


def ruling(*parts: Effect | Note) -> Ruling:
    return Ruling(
        tuple(part for part in parts if isinstance(part, Effect)),
        tuple(part for part in parts if isinstance(part, Note)),
    )


def statuses_in(values: Mapping[str, Any]) -> tuple[Status, ...]:
    """Its conditions and named effects."""
    found = (
        Status.read(values[track]) for track in sorted(values) if track.startswith(STATUS) and track != CONCENTRATING
    )
    return tuple(each for each in found if not each.unseen)


S_co = TypeVar("S_co", bound=Sheet, covariant=True)


@dataclass(frozen=True)
class Creature(Generic[S_co]):
    key: str
    name: str
    role: Role
    sheet: S_co
    values: Mapping[str, Any] = field(default_factory=dict)
    tracks: Mapping[str, Track] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    abilities: tuple[Owned, ...] = ()
    """All that bear on more than their own roll."""
    passives: tuple[Status, ...] = ()
    """The effects of those that always hold."""

    @property
    def is_pc(self) -> bool:
        return self.role == "pc"

    @property
    def is_down(self) -> bool:
        return self["hp"] == 0

    @property
    def is_out(self) -> bool:
        return (self.is_down and not self.is_pc and not self.can_rise) or self.beyond_healing is not None

    @property
    def can_rise(self) -> bool:
        """It regenerates even at 0 hit points, and nothing has stopped that."""
        return any(each.stats.while_down and stopped(each.name).track not in self.values for each in self.abilities)

    @property
    def beyond_healing(self) -> Condition | None:
        """Death, or whatever else takes it out of the game until the GM says otherwise."""
        return next((condition for condition in self.conditions if condition.out), None)

    @property
    def helpless(self) -> Condition | None:
        """The condition that keeps it from acting, if one does."""
        return next((condition for condition in self.conditions if condition.helpless), None)

    @cached_property
    def statuses(self) -> tuple[Status, ...]:
        return statuses_in(self.values)

    @property
    def effects(self) -> tuple[Status, ...]:
        """All that change its rolls just now. The same spell from two casters counts once, unless it is a mark."""
        found = (each for each in (*self.statuses, *self.passives) if "offered" not in each.grants)
        return tuple(
            {
                each.track.removesuffix("" if "marked" in each.grants else f" {each.source}"): each for each in found
            }.values()
        )

    @property
    def concentrating(self) -> str:
        """The name of the spell, if it is."""
        return str(self.values[CONCENTRATING]["name"]) if CONCENTRATING in self.values else ""

    def track_named(self, name: str) -> str:
        """The key of the track with this key or label. Empty if it has none."""
        wanted = name.casefold()
        return next((key for key, track in self.tracks.items() if wanted in (key, track.label.casefold())), "")

    def has(self, *conditions: Condition) -> bool:
        return any(condition in self.conditions for condition in conditions)

    def __getitem__(self, key: str) -> int:
        """A track's value; 0 for a track that it does not have."""
        track = self.tracks.get(key)
        if track is None:
            return 0
        return track.start if track.idle else max(0, min(int(self.values.get(key, track.start)), track.most))

    def gauge(self, key: str) -> Gauge:
        return Gauge(key, self.tracks[key].start, self.tracks[key].most)

    def add(self, key: str, amount: int) -> Effect:
        return Effect("add", self.key, (self.gauge(key),), amount)

    def drain(self, keys: Iterable[str], amount: int) -> Effect:
        return Effect("drain", self.key, tuple(self.gauge(key) for key in keys if key in self.tracks), amount)

    def spend(self, key: str, amount: int, purpose: str) -> Effect:
        if self[key] < amount:
            label = self.tracks[key].label if key in self.tracks else key.replace("_", " ")
            raise CannotPay(
                f"{purpose} needs more than {self.name} has left ({label}: {self[key]} of {amount}).",
                f"{label}: needs {amount}, has {self[key]}",
            )
        return self.add(key, -amount)

    def reset(self, *moments: Moment) -> list[Effect]:
        return [put(self.key, key, None) for key, track in self.tracks.items() if set(moments) & set(track.resets)]

    def heal(self, amount: int) -> list[Effect]:
        return [self.add("hp", amount), *self.reset("heal")] if amount > 0 else []

    def gain(self, condition: Condition, *until: str) -> Effect:
        return self.take_on(Status(condition.label, condition.key, until=until))

    def take_on(self, status: Status, this_round: int = 0) -> Effect:
        """Having it again never makes it end sooner, and naming it again with no figures keeps those that it had."""
        had = [each for each in self.statuses if each.track == status.track]
        longest = max((status, *had), key=lambda each: each.reach(this_round))
        if had and had[0].adds_anything and not status.adds_anything:
            status = had[0]
        return replace(status, until=longest.until).on(self.key)

    def lose(self, *conditions: Condition) -> list[Effect]:
        return [put(self.key, STATUS + condition.key, None) for condition in conditions if self.has(condition)]

    def note(self, text: Phrase | str, numbers: bool = False, **values: int | str) -> Note:
        return Note(self.key, text, numbers) if isinstance(text, str) else note_on(self.key, text, numbers, **values)

    def private_note(self, phrase: Phrase, **values: int | str) -> Note:
        return replace(note_on(self.key, phrase, True, **values), private=True)
