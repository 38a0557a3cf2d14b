"""What a prepared fight's page says of how hard it is."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict

from combat.rules.abilities.owned import Owned
from combat.rules.difficulty.routines import Fighter
from combat.rules.difficulty.simulation import MOST_ROUNDS, Estimate, estimate
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset

from ..models import MAX_COPIES, Campaign, Character, Fight

ROW = re.compile(r"(foes-\d{1,4})-character")
ID = re.compile(r"[0-9]{1,18}")


def saved_foes(fight: Fight | None) -> Counter[int]:
    """How many of each, by id."""
    counts: Counter[int] = Counter()
    for character, count in fight.foes.values_list("character", "count") if fight and fight.pk else ():
        counts[character] += count
    return counts


def typed_foes(form: QueryDict) -> Counter[int]:
    """The same, from the page's fields as they stand. Raises RulesError for a count that could not be saved."""
    counts: Counter[int] = Counter()
    for row in (found[1] for found in map(ROW.fullmatch, form) if found):
        character, count = form.get(f"{row}-character", ""), form.get(f"{row}-count", "").strip()
        if ID.fullmatch(character) and not form.get(f"{row}-DELETE"):
            if not ID.fullmatch(count) or not 1 <= int(count) <= MAX_COPIES:
                raise RulesError(f"Give each foe a count from 1 to {MAX_COPIES}.")
            counts[int(character)] += int(count)
    return counts


def difficulty_of(campaign: Campaign, fight: Fight | None, form: QueryDict | None = None) -> dict[str, Any]:
    """For the template. With a form, it is of what is typed there, and otherwise of what is saved."""
    try:
        found = _estimate(campaign, saved_foes(fight) if form is None else typed_foes(form))
    except RulesError as error:
        return {"problem": str(error)}
    rounds = max(1, round(found.rounds))
    return {
        "verdict": _verdict(found),
        "rounds": f"over {MOST_ROUNDS} rounds"
        if found.unfinished > 0.5
        else f"about {rounds} round{'s' * (rounds > 1)}",
        "hp_lost": _roughly(found.hp_lost),
        "hp_lost_badly": _roughly(found.hp_lost_badly),
        "someone_drops": _roughly(found.someone_drops),
        "defeat": _roughly(found.defeat),
        "dangers": [(each, _percent(each.chance)) for each in sorted(found.dangers, key=lambda each: -each.chance)],
        "counted": found.counted,
        "spotlight": campaign.rules.turns.spotlight,
    }


def _estimate(campaign: Campaign, counts: Mapping[int, int]) -> Estimate:
    rules, cast = campaign.rules, campaign.characters.prefetch_related("weapons")
    party = [_fighter(rules, each) for each in cast.filter(role="pc").exclude(starts=Character.Starts.RESERVE)]
    foes = [_fighter(rules, each, counts[each.pk]) for each in cast.filter(role="npc", pk__in=list(counts))]
    return estimate(rules, rules.house_rules.salvage(campaign.house_rules)[0], party, foes)


def _fighter(rules: Ruleset, character: Character, count: int = 1) -> Fighter:
    """A weapon that needs repair is left out."""
    read = ((each, *rules.weapon.salvage(each.stats)) for each in character.weapons.all())
    weapons = [Owned(each.key, each.name, stats) for each, stats, problems in read if not problems]
    sheet = rules.sheet.salvage(character.sheet)[0]
    return Fighter(character.name, "pc" if character.role == "pc" else "npc", sheet, weapons, count)


def _verdict(found: Estimate) -> str:
    if found.unfinished > 0.5:
        return "A stalemate"
    # It goes by the figures as they are shown.
    defeat, hp_lost, drops = (round(20 * each) / 20 for each in (found.defeat, found.hp_lost, found.someone_drops))
    if defeat >= 0.1:
        return "Deadly"
    if hp_lost >= 0.5 or drops >= 0.5:
        return "Hard"
    return "Moderate" if hp_lost >= 0.2 else "Easy"


def _roughly(share: float) -> str:
    """To the nearest 5%, which is as near as it is known."""
    return f"{5 * round(20 * share)}%" if share >= 0.025 else "under 5%"


def _percent(chance: float) -> str:
    return f"{chance:.0%}" if chance >= 0.01 else "under 1%"
