"""A ruleset's invented party, foes and base weapons, read from the TOML file beside its module."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from .creature import Role
from .ruleset import Ruleset


@dataclass(frozen=True)
class Sample:
    name: str
    role: Role
    sheet: dict[str, Any]
    weapons: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Samples:
    campaign: str
    """The demo's name."""
    party: list[Sample]
    foes: list[Sample]
    fight: dict[str, int]
    """The demo's foes, by name, and how many of each."""
    weapons: dict[str, dict[str, Any]]
    opening: list[object]
    """What has already happened when the demo opens, as the steps of `tohit play`."""


@cache
def samples(ruleset: Ruleset) -> Samples:
    data = tomllib.loads(ruleset.samples.read_text("utf-8")) if ruleset.samples else {}
    base = data.get("weapons", {})

    def read(name: str, role: Role, table: dict[str, Any]) -> Sample:
        """`carries` names base weapons; `attacks` holds the character's own."""
        sheet = {key: value for key, value in table.items() if key not in ("carries", "attacks")}
        return Sample(
            name, role, sheet, {each: base[each] for each in table.get("carries", ())} | table.get("attacks", {})
        )

    return Samples(
        data.get("campaign", ""),
        [read(name, "pc", table) for name, table in data.get("party", {}).items()],
        [read(name, "npc", table) for name, table in data.get("foes", {}).items()],
        data.get("fight", {}),
        base,
        data.get("opening", []),
    )
