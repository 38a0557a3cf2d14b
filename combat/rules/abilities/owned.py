"""The abilities that a sheet lists: names from its ruleset's catalogue, and whole records."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import RulesError
from ..fields import MAX_NAME, UNSTORABLE, Field, quoted

if TYPE_CHECKING:
    from ..attack import Weapon

MAX_ABILITIES = 200

Stats: TypeAlias = Mapping[str, object]
Catalogue: TypeAlias = Mapping[str, Stats | Callable[[Any], Stats]]
"""By name: a record; or where its figures follow a table, a function from the sheet to one."""


@dataclass(frozen=True)
class Owned:
    """A weapon or any other ability, as one character has it."""

    key: str
    name: str
    stats: "Weapon"


@lru_cache(4096)
def key_of(name: str) -> str:
    """What a catalogue entry goes by in forms and in tracks."""
    return re.sub(r"[\W_]+", "_", name.casefold().replace("'", "").replace("’", "")).strip("_") or name


def means_fists(name: str) -> bool:
    """A sequence may name an unarmed strike that the sheet does not list."""
    return key_of(name).startswith("unarmed")


def read_catalogue(path: Path) -> dict[str, Stats]:
    return tomllib.loads(path.read_text("utf-8"))


@dataclass(eq=False)
class Abilities(Field[tuple[str | Stats, ...]]):
    """A name that the catalogue lacks is kept, and does nothing. `Ruleset.check_sheet` finds those."""

    default: tuple[str | Stats, ...] = ()

    def read(self, value: object) -> tuple[str | Stats, ...]:
        items = [each for each in re.split("[,;\n]", value) if each.strip()] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > MAX_ABILITIES:
            raise RulesError(f"{quoted(value)} is not a list of up to {MAX_ABILITIES} abilities.")
        found: dict[str, str | Stats] = {}
        for item in items:
            name = item.get("name") if isinstance(item, Mapping) else item
            if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_NAME or UNSTORABLE.search(name):
                raise RulesError(f"{quoted(item)} needs a name, of up to {MAX_NAME} characters.")
            found[key_of(name)] = item if isinstance(item, Mapping) else " ".join(name.split())
        return tuple(found.values())
