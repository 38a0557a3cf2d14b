"""What every importer gives back: plain values in a ruleset's own names, not yet saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from combat.rules.errors import RulesError

MAX_BYTES = 10_000_000
MAX_UNPACKED = 50_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 300
MAX_NESTING = 64
MAX_ATTACKS = 40
MAX_ABILITIES = 60

Section: TypeAlias = Literal[
    "Details",
    "Traits",
    "Actions",
    "Bonus actions",
    "Reactions",
    "Legendary actions",
    "Lair actions",
    "Mythic actions",
    "Features",
]


class Unreadable(RulesError):
    """A file, or a part of one, that cannot be imported. The message is for the GM."""


@dataclass
class AttackDraft:
    name: str
    stats: dict[str, Any]
    working: str = ""
    """Where the figure to hit came from."""
    guessed: bool = False
    """The file has no figure to hit."""
    to_hit: int | str | None = None
    """As the ruleset rolls it. None where there is no attack roll."""
    damage: str = ""
    two_handed: str = ""
    save: str = ""
    inferred: tuple[str, ...] = ()
    """The fields that were filled in from its name."""
    folded: bool = False
    """It is the save on another attack's hit. It is listed, but that attack carries it, so it is not saved."""

    @property
    def aim(self) -> str:
        """What decides it, in words."""
        if self.to_hit is None:
            return self.save or "always hits"
        return f"{'' if str(self.to_hit).startswith('-') else '+'}{self.to_hit} to hit"


class Passage(NamedTuple):
    """A part of a stat block, as plain text: a trait, an action, or a line such as Speed."""

    section: Section
    name: str
    """As printed, with any suffix such as "(Recharge 5–6)". Empty for a section's opening words."""
    text: str


@dataclass
class Draft:
    """A creature; or, with the role "weapon", one attack that belongs to nobody."""

    name: str
    role: Literal["pc", "npc", "weapon"]
    sheet: dict[str, Any] = field(default_factory=dict)
    attacks: list[AttackDraft] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was skipped or guessed."""
    workings: dict[str, str] = field(default_factory=dict)
    """How "defense" and "max_hp" were arrived at."""
    challenge: str = ""
    where: str = ""
    passages: list[Passage] = field(default_factory=list)
    """Every word of its stat block, in order, attacks included."""
    abilities: list[AttackDraft] = field(default_factory=list)
    """Its other records, which are no attack: only a name and `stats`. They are saved beside its attacks."""

    @property
    def records(self) -> list[AttackDraft]:
        """Every row that is saved with it."""
        return [*(each for each in self.attacks if not each.folded), *self.abilities]


@dataclass
class Reading:
    format: str
    drafts: list[Draft] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Each names a row or record that could not be read, and why."""
    remarks: list[str] = field(default_factory=list)
    """About the file as a whole."""

    @contextmanager
    def record(self, where: str) -> Iterator[None]:
        """Read one creature. If it is broken, say so and let the others be read."""
        if len(self.drafts) + len(self.problems) >= MAX_ROWS:
            raise too_many_rows()
        first = len(self.drafts)
        try:
            yield
        except RulesError as error:
            self.problems.append(f"{where}: {error}")
        for draft in self.drafts[first:]:
            draft.where = where


def too_many_rows() -> Unreadable:
    return Unreadable(f"The limit is {MAX_ROWS:,} rows or creatures in one import. Split the file.")


@contextmanager
def skipping(what: str, notes: list[str]) -> Iterator[None]:
    """Read a part that the creature can do without."""
    try:
        yield
    except RulesError as error:
        notes.append(f"Skipped {what}: {error}")
