"""Goes through a 5e creature's passages, and hands each to the reader that can run it."""

import re
from collections.abc import Iterator
from typing import Any

from combat.rules.creature import PARTLY
from combat.rules.ruleset import Ruleset

from ..drafts import Draft
from ..prose import BREATHS
from . import actions, details, spells, traits
from .monster import Feature, Monster

MAX_FEATURES = 100
CHOSEN = ("Actions", "Bonus actions")
NEVER_RUN = ("Details", "Lair actions", "Mythic actions")


def read(draft: Draft, ruleset: Ruleset) -> None:
    monster = Monster(draft, ruleset)
    if lines := {name: text[:2000] for section, name, text in reversed(draft.passages) if section == "Details"}:
        details.read(monster, lines)
    named = [each for each in draft.passages if each.name and each.section != "Details"]
    features = list(_with_breaths(map(Feature.of, named[:MAX_FEATURES])))[:MAX_FEATURES]
    # What names other actions is read once they are known.
    features.sort(key=lambda each: (each.section == "Legendary actions", _is_multiattack(each)))
    left = [feature.name for feature in features if not _run(monster, feature)]
    left += [each.name for each in named[MAX_FEATURES:]]
    monster.forget("Left to the GM: ")
    if monster.partly:
        draft.notes.append(f"Partly left to the GM: {', '.join(dict.fromkeys(monster.partly))}.")
        monster.give(
            printed="\n".join((draft.sheet.get("printed", ""), f"## {PARTLY}", *dict.fromkeys(monster.partly)))
        )
    if left:
        draft.notes.append(f"Left to the GM: {', '.join(left)}.")


def _is_multiattack(feature: Feature) -> bool:
    return bool(re.match(r"multi-? ?attack\b", feature.name, re.I))


def _with_breaths(features: Iterator[Feature]) -> Iterator[Feature]:
    """A dragon's two breaths share one recharge. They follow it, in its own paragraph or in theirs."""
    shared = ""
    for feature in features:
        if shared and feature.name.endswith("Breath") and not feature.limit:
            yield feature._replace(limit={"spends": shared})
            continue
        opening, *ways = BREATHS.split(feature.text)
        is_choice = ways or "one of the following breath" in opening
        shared = feature.name if is_choice and feature.limit else ""
        if shared:
            yield feature._replace(text=opening, limit=feature.limit | {"when": "always"})
        elif not ways:
            yield feature
        for name, text in zip(ways[::2], ways[1::2], strict=True):
            yield feature._replace(name=name, text=text, limit={"spends": shared} if shared else {})


def _run(monster: Monster, feature: Feature) -> bool:
    """Whether any of it runs."""
    if feature.section == "Legendary actions":
        if not monster.has_row(actions.LEGENDARY):
            openings = (
                text for section, name, text in monster.draft.passages if section == feature.section and not name
            )
            actions.add_legendary_pool(monster, next(openings, ""))
        return actions.add_legendary(monster, feature)
    price: dict[str, Any] = feature.limit | ({"reaction": True} if feature.section == "Reactions" else {})
    if attack := monster.claim(feature.name):
        actions.extend_attack(monster, feature, attack, price)
        return True
    if feature.section in NEVER_RUN:
        return False
    if _is_multiattack(feature):
        name = feature.name if monster.has_row("Multiattack") else "Multiattack"
        return actions.add_sequences(monster, feature._replace(name=name), price)
    if spells.read(monster, feature) or traits.read(monster, feature):
        return True
    if feature.section in CHOSEN or feature.limit.get("per") == "recharge":
        return actions.add_action(monster, feature, price)
    return False
