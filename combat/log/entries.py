"""What an entry holds. This is stored and exported, so a field may be added, with a default, but never changed."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from ..rules.creature import Note, Role
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Die
from ..rules.resolve import Result
from ..rules.terms import Verdict
from ..rules.tracks import Effect, State, put
from .state import OWES, WITHDRAWN

Stats: TypeAlias = dict[str, object]
"""A sheet, a weapon, options or house rules, as JSON."""

Kind: TypeAlias = Literal["attack", "check", "dice", "adjust", "rest", "note", "event", "turn", "session", "edit"]


class Stored(Struct, frozen=True, omit_defaults=True, kw_only=True):
    pass


class Answer(Stored, frozen=True, kw_only=True):
    """An offer on a card that was taken: an ability, or with no `stats`, a die that an effect held ready."""

    who: str
    key: str
    name: str
    stats: Stats = {}
    slot: int = 0
    place: int = 0
    save_id: str = ""
    """If it answers a save. Otherwise it answers the result at `place`."""
    disguised: bool = False


class Braced(Stored, frozen=True, kw_only=True):
    """One of the ruleset's reactions, taken against damage that is no attack."""

    reaction: str
    who: str
    name: str = ""
    """Of what dealt it, where a card has several."""


class Joiner(Stored, frozen=True, kw_only=True):
    """Someone who took up the invitation to a tag team or a group action, with a roll of their own."""

    who: str
    check: str = ""
    weapon: str = ""
    stats: Stats = {}
    options: Stats = {}


class DeclaredWithSaves(Stored, frozen=True, kw_only=True):
    """Whatever can call for a save."""

    waits_for: tuple[str, ...] = ()
    """Characters whose players roll their own."""
    rolled_saves: tuple[str, ...] = ()
    """The ids of those that have been rolled since."""
    answers: tuple[Answer, ...] = ()
    disguised: bool = False
    """Players did not know who it was, so what it leaves on them goes by no name."""
    braced: tuple[Braced, ...] = ()
    save_options: dict[str, Stats] = {}
    """By the id of a save: what its player chose for it, such as advantage."""


class Part(Stored, frozen=True, kw_only=True):
    """One attack of a Multiattack."""

    name: str
    stats: Stats


class DeclaredRoll(DeclaredWithSaves, frozen=True, kw_only=True):
    """What corrections add to an attack or a check. The numbers are places among its results."""

    actor: str
    options: Stats = {}
    reactions: tuple[tuple[str, int], ...] = ()
    verdicts: dict[int, Verdict] = {}
    joined: tuple[Joiner, ...] = ()
    counting: str = ""
    """In a tag team: whose roll counts, if they have not left it to be the better one."""


class DeclaredAttack(DeclaredRoll, frozen=True, kw_only=True, tag="attack"):
    weapon: str
    stats: Stats
    targets: tuple[str, ...]
    damages: dict[int, int] = {}
    weapon_key: str = ""
    target_options: dict[str, Stats] = {}
    """Those that differ from target to target, such as cover."""
    parts: tuple[Part, ...] = ()
    sustained: bool = False
    """It was a spell that was still going, and cost nothing."""
    spread: tuple[tuple[str, str], ...] = ()
    """Others that it was said to reach: the name of what spreads, and a character's key."""


class DeclaredCheck(DeclaredRoll, frozen=True, kw_only=True, tag="check"):
    check: str
    difficulty: int | None = None
    alike: tuple[str, ...] = ()
    """Others of the actor's kind, who share its initiative."""
    uses_turn: bool = False
    """It is the one that the rules allow in this turn."""


class DeclaredDice(Stored, frozen=True, kw_only=True, tag="dice"):
    actor: str = ""
    notation: str


class DeclaredAdjustment(DeclaredWithSaves, frozen=True, kw_only=True, tag="adjust"):
    how: Literal["damage", "heal", "temporary"]
    notation: str
    targets: tuple[str, ...]


class DeclaredRest(Stored, frozen=True, kw_only=True, tag="rest"):
    rest: str
    notation: str = ""
    targets: tuple[str, ...]
    onlookers: tuple[str, ...] = ()
    """Others at the table whose effects may run out meanwhile."""


class DeclaredTracks(Stored, frozen=True, kw_only=True, tag="tracks"):
    subject: str
    values: dict[str, int]


class DeclaredUpkeep(DeclaredWithSaves, frozen=True, kw_only=True, tag="upkeep"):
    """What happens by itself as a turn starts or ends."""

    actor: str
    moment: Literal["start", "recharge", "end"]


Declared: TypeAlias = (
    DeclaredTracks | DeclaredAttack | DeclaredCheck | DeclaredDice | DeclaredAdjustment | DeclaredRest | DeclaredUpkeep
)
"""What was declared: with the cast, the tracks and the faces, all that is needed to run the rule again."""


class Report(Stored, frozen=True, kw_only=True):
    """What came of it."""

    actor: str = ""
    title: str = ""
    text: str = ""
    """What someone wrote; or, with `phrase` and `values` as in a note, what happened."""
    phrase: str = ""
    values: dict[str, int | str] = {}
    results: tuple[Result, ...] = ()
    shared: bool = False
    """The results have one damage roll between them."""
    notes: tuple[Note, ...] = ()
    effects: tuple[Effect, ...] = ()
    awaiting: tuple[Die, ...] = ()
    """Real damage dice that are still to be typed in."""

    @property
    def waiting(self) -> list[Result]:
        """The saves that players have still to roll."""
        return [each for result in self.results for each in result.with_saves if each.waiting]


class Snapshot(Stored, frozen=True, kw_only=True):
    """A character as it was at the time."""

    name: str
    role: Role
    sheet: Stats = {}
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
    phrase: str = ""
    """With `values`, what it says, as in a note."""
    values: dict[str, int | str] = {}
    detail: str = ""
    """Dice or a number, for those who may see the roll's dice."""
    gm: str = ""
    """Which GM, as on a card."""

    def upgraded(self) -> "Change":
        """Release 0.1.0 had no phrases, and kept the detail in the text, after a colon."""
        if self.phrase:
            return self
        text, _, detail = self.text.rpartition(": ")
        return replace(self, text=text, detail=detail) if text else self


class Body(Stored, frozen=True, kw_only=True):
    kind: Kind
    report: Report
    author: str = ""
    """The key of the player's character, or empty for the GM."""
    gm: str = ""
    """If the campaign then had several GMs: the name that this one went by at the table. Never their login."""
    secrecy: Secrecy = "public"
    ruled_as: Secrecy | None = None
    """How secret it was when its rule last ran, if it has been revealed since its game session closed."""
    was_public: bool = False
    """A correction made it secret, so everyone's screen already has a card for it."""
    revealed: bool = False
    rules: str = ""
    """The fingerprint of the rules that judged it."""
    follows: int = 0
    """The thread of the first card that the same command wrote, if this is not the first."""
    cast: dict[str, Snapshot] = {}

    declared: Declared | None = field(default=None, name="deed")
    tracks: State = {}
    house_rules: Stats = {}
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
    rolled: str = ""
    """Names its weapon, check or dice, for telling when the same is rolled again."""
    withdrawn: int = 0
    """While it stands undone by its player: the thread whose dice the same roll gets, if it is made again."""
    second_hand: bool = False
    """It took the place of such a roll."""
    again_after: int = 0
    """The thread of such a roll, whose dice it could not use because one of the two was secret or real."""
    flagged: bool = False
    """An earlier correction means that the rule would now judge this differently."""

    @property
    def effects(self) -> tuple[Effect, ...]:
        # Release 0.1.0 kept dice by the kind of entry.
        roller = self.report.actor if self.rolled else self.author
        track = WITHDRAWN + (self.rolled or self.kind)
        if self.withdrawn:
            return (put(roller, track, self.withdrawn),)
        if self.undone:
            return (put(roller, track, None),) if self.second_hand else ()
        owed = [put(each.target, OWES + self.card, each.saving) for each in reversed(self.report.waiting)]
        return (*self.report.effects, *owed, *([put(roller, track, None)] if self.second_hand else []))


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
