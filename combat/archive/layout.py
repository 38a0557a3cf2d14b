"""What an exported campaign holds. Seats and links are left out: they are keys to one server."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from characters.models import MAX_COPIES

from ..rules.creature import Role
from ..rules.fields import MAX_NAME

FORMAT, VERSION = "tohit-campaign", 1
SETTINGS = ("show_defense", "show_hp", "show_totals", "real_dice", "players_correct", "players_edit", "players_save")
BEFORE_THEY_EXISTED = {"players_save": False}
"""How a campaign played before these were settings."""

Name = Annotated[str, Meta(max_length=MAX_NAME)]
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,16}\Z")]


class ExportedWeapon(Struct):
    key: Key
    name: Name
    stats: dict[str, Any]


class ExportedCharacter(Struct):
    key: Key
    name: Name
    role: Role
    starts: Literal["table", "hidden", "reserve", ""]
    alias: Name
    group: Name
    sheet: dict[str, Any]
    weapons: list[ExportedWeapon]
    portrait: Annotated[str, Meta(max_length=16)] = ""
    """The key of one of the file's portraits."""


class ExportedPortrait(Struct):
    key: Key
    picture: bytes
    """In the file, this is Base64."""


CHARACTER_COLUMNS = tuple(name for name in ExportedCharacter.__struct_fields__ if name != "weapons")


class ExportedFight(Struct):
    name: Name
    foes: list[tuple[Key, Annotated[int, Meta(ge=1, le=MAX_COPIES)], bool]]


class ExportedCampaign(Struct):
    """In the file, two long lists stand beside these: `log`, of LogEntry, and `portraits`, of ExportedPortrait."""

    format: str
    version: int
    name: Name
    ruleset: str
    house_rules: dict[str, Any]
    settings: dict[str, bool | str]
    characters: list[ExportedCharacter]
    fights: list[ExportedFight]
