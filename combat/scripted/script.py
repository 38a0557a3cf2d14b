"""What a fight's JSON may hold."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct, field

from ..play.statuses import Lasts
from ..rules.documents import check_size
from ..rules.errors import RulesError
from ..rules.fields import quoted, unknown

MAX_STEPS = 1_000

Names: TypeAlias = tuple[str, ...] | str
"""One name needs no list."""
Values: TypeAlias = dict[str, object]
T = TypeVar("T", bound=Struct)


class Script(Struct):
    ruleset: str
    cast: list[Values]
    steps: Annotated[list[object], Meta(max_length=MAX_STEPS)]
    house_rules: Values = {}
    table: Values = {}
    name: object = None
    expect: object = None


class Step(Struct, kw_only=True, tag_field="do", tag=str.lower):
    faces: Values | None = None
    others: Annotated[int, Meta(ge=1)] | None = None
    name: object = None
    expect: object = None


class Start(Step):
    order: Names = ()


class Next(Step):
    pass


class End(Step):
    pass


class Spotlight(Step):
    at: str


class Initiative(Step):
    at: Names
    amount: Annotated[int, Meta(ge=-99, le=999)]


class Use(Step):
    by: str
    what: str
    at: Names = ()
    options: Values = {}
    slot: Annotated[int, Meta(ge=0, le=9)] = 0
    amount: Annotated[int, Meta(ge=0, le=999)] | str = 0
    partners: Names = field(default=(), name="with")


class React(Step):
    by: str
    what: str
    slot: Annotated[int, Meta(ge=0, le=9)] = 0
    at: Names = ()


class Join(Step):
    by: str
    what: str = ""
    options: Values = {}


class Swap(Step):
    pass


class Countdown(Step):
    what: str
    amount: int
    secret: bool = False


class Tick(Step):
    what: str
    amount: Annotated[int, Meta(ge=-99, le=99)] = 1


class Check(Step):
    by: str
    what: str
    difficulty: Annotated[int, Meta(ge=0, le=99)] | None = None
    options: Values = {}
    partners: Names = field(default=(), name="with")


class Damage(Step):
    at: Names
    amount: str | int


class Heal(Damage):
    pass


class Temporary(Damage):
    pass


class Revive(Step):
    at: str


class Set(Step):
    tracks: Values
    at: str = ""
    """Empty for the table."""


class Condition(Step):
    at: Names
    what: str
    lasts: Lasts = ""
    rounds: Annotated[int, Meta(ge=0, le=999)] = 0


class Effect(Condition):
    adds: Values = {}


class Remove(Step):
    what: str
    at: str = ""
    """Empty for a countdown."""


class Rest(Step):
    what: Literal["short", "long"]
    at: Names = ()
    amount: str | int = ""


class Undo(Step):
    step: int


class Rejudge(Step):
    step: int


class Fix(Step):
    step: int
    at: Names | None = None
    options: Values = {}
    amount: str | int | None = None


AnyStep: TypeAlias = (
    Start | Next | End | Spotlight | Initiative | Use | React | Check | Damage | Heal | Temporary | Revive | Set
    | Condition | Effect | Remove | Rest | Undo | Rejudge | Fix | Join | Swap | Countdown | Tick
)  # fmt: skip
STEPS: dict[str, type[AnyStep]] = {kind.__name__.lower(): kind for kind in get_args(AnyStep)}


def read_script(document: object) -> Script:
    check_size(document)
    return _read("A fight", document, Script)


def read_step(value: object) -> AnyStep:
    if not isinstance(value, Mapping) or "do" not in value:
        raise RulesError(f"A step is a JSON object with a “do”, not {quoted(value)}.")
    if not isinstance(value["do"], str) or value["do"] not in STEPS:
        raise unknown("step", value["do"], STEPS)
    rest = {name: each for name, each in value.items() if name != "do"}
    return _read(f"“{value['do']}”", rest, STEPS[value["do"]])


def _read(what: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, Mapping):
        raise RulesError(f"{what} must be a JSON object, not {quoted(value)}.")
    fields = {each.encode_name: each for each in msgspec.structs.fields(kind)}
    for name in value:
        if name not in fields:
            raise unknown("name", name, fields)
    for name, each in fields.items():
        if each.required and name not in value:
            raise RulesError(f"{what} needs “{name}”.")
    try:
        return msgspec.convert(value, kind)
    except UnicodeError:
        raise RulesError(f"{what} holds text that is not valid Unicode.") from None
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$.")
        raise RulesError(f"{where.rstrip('`')}: {cause.replace('`', '')}.") from None
