"""Player characters as they are shown on the way to the table."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..models import Campaign, Character
from ..portraits.avatars import Avatar, avatar_for


@dataclass(frozen=True)
class Tile:
    key: str
    name: str
    about: str
    avatar: Avatar


def tiles_of(campaign: Campaign, characters: Iterable[Character]) -> list[Tile]:
    party = list(campaign.characters.filter(role="pc").values_list("key", flat=True))
    return [
        Tile(
            key=each.key,
            name=each.name,
            about=campaign.rules.sheet.salvage(each.sheet)[0].in_a_line,
            avatar=avatar_for(each.key, each.name, "pc", party, each.portrait),
        )
        for each in characters
    ]


def tile_of(character: Character) -> Tile:
    return tiles_of(character.campaign, [character])[0]
