"""Whether a row is a player character or a foe."""

import re
from collections.abc import Mapping
from typing import Literal

from combat.rules.fields import quoted

from ..daggerheart import ADVERSARY_TYPES

PLAYERS = ("pc", "player", "player character", "character", "party", "party member", "hero", "heroes", "ally", "allies")
FOES = (
    *("npc", "non player character", "foe", "enemy", "enemies", "monster", "adversary", "villain", "hostile"),
    *("creature", "opponent", "boss", "gm", "dm"),
)
# Headings that a list of foes would not have.
PLAYER_HEADINGS = ("player", "players", "playername", "playedby")
PARTY_HEADINGS = ("class", "classlevel", "subclass", "evasion", "pc", "pcs", "pcname", "hero", "heroes", "partymember")


def side(text: str) -> Literal["pc", "npc", ""]:
    word = re.sub("[- ]+", " ", text.lower().replace(".", ""))
    for spelling in (word, word.removesuffix("s")):
        if spelling in PLAYERS:
            return "pc"
        if spelling in FOES:
            return "npc"
    return ""


def role(stated: str, rated: bool, row: Mapping[str, str], notes: list[str]) -> Literal["pc", "npc"]:
    """`rated` is whether it has a challenge rating or a tier. `row` is its cells, under squeezed headings."""
    if given := side(stated):
        return given
    player = next((row[heading] for heading in PLAYER_HEADINGS if row.get(heading)), "")
    personal = [row[heading] for heading in (*PLAYER_HEADINGS, *PARTY_HEADINGS) if heading in row]
    found: Literal["pc", "npc"] = "npc"
    if player:
        found = "npc" if side(player) == "npc" else "pc"
    elif personal and not rated:
        found = "pc"
    taken = "a player character" if found == "pc" else "a foe"
    if stated and (found == "pc" or stated.lower() not in ADVERSARY_TYPES):
        notes.append(f"Taken for {taken}: its role, {quoted(stated)}, is neither pc nor npc.")
    elif found == "pc":
        notes.append("Taken for a player character. A Role column, with pc or npc, settles it.")
    return found
