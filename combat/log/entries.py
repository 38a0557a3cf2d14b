"""What an entry holds. This is stored and exported, so a field may be added, with a default, but never changed."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from msgspec import Struct, field

from ..rules.creature import Note, Role
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Die
from ..rules.resolve import Result
from ..rules.terms import Verdict
from ..rules.tracks import Effect, State, put

WITHDRAWN = "withdrawn:"
"""With a kind of entry, the track that names the roll whose dice a player must use next."""

Kind: TypeAlias = Literal["attack", "check", "dice", "adjust", "rest", "note", "event", "turn", "session", "edit"]


class Stored(Struct, frozen=True, omit_defaults=True, kw_only=True):
    pass


class DeclaredRoll(Stored, frozen=True, kw_only=True):
    """What corrections add to an attack or a check. The numbers are places among its results."""

    actor: str
    options: dict[str, Any] = {}
    reactions: tuple[tuple[str, int], ...] = ()
    verdicts: dict[int, Verdict] = {}


class DeclaredAttack(DeclaredRoll, frozen=True, kw_only=True, tag="attack"):
    weapon: str
    stats: dict[str, Any]
    targets: tuple[str, ...]
    damages: dict[int, int] = {}


class DeclaredCheck(DeclaredRoll, frozen=True, kw_only=True, tag="check"):
    check: str
    difficulty: int | None = None
    alike: tuple[str, ...] = ()
    """Others of the actor's kind, who share its initiative."""


class DeclaredDice(Stored, frozen=True, kw_only=True, tag="dice"):
    actor: str = ""
    notation: str


class DeclaredAdjustment(Stored, frozen=True, kw_only=True, tag="adjust"):
    how: Literal["damage", "heal", "temporary"]
    notation: str
    targets: tuple[str, ...]


class DeclaredRest(Stored, frozen=True, kw_only=True, tag="rest"):
    rest: str
    notation: str = ""
    targets: tuple[str, ...]


Declared: TypeAlias = DeclaredAttack | DeclaredCheck | DeclaredDice | DeclaredAdjustment | DeclaredRest
"""What was declared: with the cast, the tracks and the faces, all that is needed to run the rule again."""


class Report(Stored, frozen=True, kw_only=True):
    """What came of it."""

    actor: str = ""
    title: str = ""
    text: str = ""
    results: tuple[Result, ...] = ()
    shared: bool = False
    """The results have one damage roll between them."""
    notes: tuple[Note, ...] = ()
    effects: tuple[Effect, ...] = ()
    awaiting: tuple[Die, ...] = ()
    """Real damage dice that are still to be typed in."""


class Snapshot(Stored, frozen=True, kw_only=True):
    """A character as it was at the time."""

    name: str
    role: Role
    sheet: dict[str, Any] = {}
    alias: str = ""
    """Set if players then knew it by this name."""
    hidden: bool = False


class Change(Stored, frozen=True, kw_only=True):
    who: str
    """A character's key, or empty for the GM."""
    text: str
    about: tuple[str, ...] = ()
    """Characters whose names follow the text."""
    secret: bool = False


class Body(Stored, frozen=True, kw_only=True):
    kind: Kind
    report: Report
    author: str = ""
    """The key of the player's character, or empty for the GM."""
    secrecy: Secrecy = "public"
    ruled_as: Secrecy | None = None
    """How secret it was when its rule last ran, if it has been revealed since its game session closed."""
    cast: dict[str, Snapshot] = {}

    declared: Declared | None = field(default=None, name="deed")
    tracks: State = {}
    house_rules: dict[str, Any] = {}
    party: int = 0
    faces: dict[str, int] = {}
    """Every face ever thrown for this card, used or not, so that no correction throws a die twice."""
    typists: tuple[str, ...] = ()
    """Who typed in real dice."""

    card: str = ""
    began: datetime | None = None
    version: str = ""
    """The ref of the latest entry that did more than flag the card."""
    history: tuple[Change, ...] = ()
    undone: bool = False
    withdrawn: int = 0
    """Its own thread, while it stands undone by its player. Their next roll gets its dice."""
    second_hand: bool = False
    """It got the dice of such a roll."""
    flagged: bool = False
    """An earlier correction means that the rule would now judge this differently."""

    @property
    def effects(self) -> tuple[Effect, ...]:
        if self.withdrawn:
            return (put(self.author, WITHDRAWN + self.kind, self.withdrawn),)
        used_up = (put(self.author, WITHDRAWN + self.kind, None),) if self.second_hand else ()
        return used_up if self.undone else self.report.effects + used_up


class LogEntry(Stored, frozen=True, kw_only=True):
    """An entry, read from the database."""

    seq: int
    thread: int
    session: int
    ref: str
    at: datetime
    body: Body

    @property
    def only_flags(self) -> bool:
        return self.body.version != self.ref
