"""A player character's skills, slots, spells and class features, matched to a ruleset's catalogue."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple

from combat.rules.abilities.owned import MAX_ABILITIES, key_of
from combat.rules.errors import RulesError
from combat.rules.ruleset import Ruleset
from combat.rules.shared.classes import slots_of
from combat.rules.shared.features import FEATURES, SPELLS

from . import fifth
from .drafts import MAX_ATTACKS, AttackDraft, Draft
from .preview.trial import Trial

KI = ("Ki", "Flurry of Blows", "Patient Defense")
FEATURE_NAMES = {
    **{key_of(name): (name,) for name in FEATURES},
    **dict.fromkeys(("ki", "monks_focus"), KI),
    "radiant_strikes": ("Improved Divine Smite",),
    "paladins_smite": ("Divine Smite",),
}
"""What each feature of a file brings from the catalogue."""
BY_CLASS_LEVEL = (
    *(*KI, "Stunning Strike", "Martial Arts"),
    *("Bardic Inspiration", "Lay on Hands", "Rage", "Second Wind", "Sneak Attack"),
)
"""The catalogue works these out from the whole level, which is wrong for a multiclass."""
WIZARDS = ("melfs_", "tashas_", "evards_", "bigbys_", "mordenkainens_")
"""The SRD leaves these out of spells' names."""


def _spell_key(name: str) -> str:
    key = key_of(name.partition(" (")[0]).replace("bigbys_hand", "arcane_hand")
    return next((key.removeprefix(each) for each in WIZARDS if key.startswith(each)), key)


FORMS = {
    key: [name for name in (*SPELLS, "Divine Smite") if _spell_key(name) == key]
    for key in map(_spell_key, (*SPELLS, "Divine Smite"))
}
"""A spell that offers a choice is in the catalogue once for each."""


class Spell(NamedTuple):
    name: str
    level: int
    prepared: bool
    """Or known, for a class that does not prepare."""
    pays_slot: bool = True
    uses: int = 0
    """For each long rest, of one that pays no slot. 0 if the file gives no such limit."""


class Caster(NamedTuple):
    """One class that has spell slots, other than a warlock's."""

    level: int
    pace: int
    """How many of its levels go to one of a full caster's."""
    rounds_up: bool = False


@dataclass
class Training:
    skills: dict[str, int] = field(default_factory=dict)
    """How many times the proficiency bonus is added."""
    slots: Sequence[int] = ()
    spells: list[Spell] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    casting_ability: str = ""
    is_multiclass: bool = False


def spell_slots(casters: Sequence[Caster], warlock_level: int, notes: list[str]) -> list[int]:
    casters = [each for each in casters if each.rounds_up or each.level >= each.pace]
    level = sum(
        math.ceil(each.level / each.pace) if each.rounds_up or len(casters) == 1 else each.level // each.pace
        for each in casters
    )
    usual, pact = slots_of("wizard", level), slots_of("warlock", warlock_level) if warlock_level > 0 else ()
    if usual and pact:
        notes.append("Its Pact Magic slots are counted with the others, and all return at the same rest.")
    return [sum(pair) for pair in zip_longest(usual, pact, fillvalue=0)]


def spells_called(name: str, ruleset: Ruleset) -> list[str]:
    return [each for each in FORMS.get(_spell_key(name), ()) if each in ruleset.catalogue]


def record_of(name: str, ruleset: Ruleset) -> dict[str, Any]:
    return ruleset.ability(name, ruleset.sheet()).stats.as_json()


def add_training(draft: Draft, training: Training, ruleset: Ruleset) -> Draft:
    """A ruleset whose sheets have no spell slots takes none of it."""
    if "slots" not in ruleset.sheet.fields:
        return draft
    before = Trial(ruleset, "pc", draft.sheet)
    slots = list(training.slots)
    while slots and not slots[-1]:
        slots.pop()
    given: dict[str, object] = {
        "skills": sorted(name for name, times in training.skills.items() if times >= 1),
        "expertise": sorted(name for name, times in training.skills.items() if times >= 2),
        "slots": slots,
        "abilities": _listed(training, ruleset, draft.notes),
    }
    if training.spells and training.casting_ability not in ("", before.wielder.actor.sheet.spell_ability):
        given["casting_ability"] = training.casting_ability
    draft.sheet |= fifth.kept(ruleset.sheet, given)
    after = Trial(ruleset, "pc", draft.sheet)
    # Of a spell that is had both ways, the one that pays a slot stands.
    spells = {each.name: each for each in sorted(training.spells, key=lambda each: each.pays_slot)}
    for place, attack in enumerate(draft.attacks[:MAX_ATTACKS]):
        # Every attack is tried again at the end, where a fault is reported.
        with suppress(RulesError):
            if attack.name in spells:
                draft.attacks[place] = _as_spell(before.rolled(attack), spells[attack.name], after)
    return draft


def _listed(training: Training, ruleset: Ruleset, notes: list[str]) -> list[str]:
    keys = (key_of(name.rpartition(":")[2].partition(" (")[0]) for name in training.features)
    features = [name for key in keys for name in FEATURE_NAMES.get(key, ()) if name in ruleset.catalogue]
    if unsure := [name for name in dict.fromkeys(features) if training.is_multiclass and name in BY_CLASS_LEVEL]:
        notes.append(f"Not ticked, as they would go by its whole level, not the class's: {', '.join(unsure)}.")
    ready = [each for each in training.spells if each.prepared and (each.pays_slot or not each.level)]
    spells = [name for each in ready for name in spells_called(each.name, ruleset)]
    listed = list(dict.fromkeys(name for name in (*features, *spells) if name not in unsure))[:MAX_ABILITIES]
    if listed:
        notes.append(f"From the catalogue, which follows the 2014 rules: {', '.join(listed)}.")
    if others := [each.name for each in ready if not spells_called(each.name, ruleset)]:
        notes.append(f"Spells that the catalogue lacks: {', '.join(dict.fromkeys(others))}.")
    return listed


def _as_spell(printed: AttackDraft, spell: Spell, trial: Trial) -> AttackDraft:
    """A row takes the place of the catalogue's entry. So it is given all of that entry that fits the file's figures."""
    for stats in _records(printed, spell, trial.ruleset):
        with suppress(RulesError):
            got = trial.rolled(replace(printed, stats=dict(stats), to_hit=None, save=""))
            if (got.to_hit, got.damage, got.save) == (printed.to_hit, printed.damage, printed.save):
                return got
    return printed


def _records(printed: AttackDraft, spell: Spell, ruleset: Ruleset) -> Iterator[Mapping[str, Any]]:
    """The fullest first."""
    own, level = printed.stats, spell.level if spell.pays_slot else 0
    aim = {"attack_bonus": "" if printed.to_hit is None else str(printed.to_hit), "save_dc": own.get("save_dc")}
    for name in spells_called(spell.name, ruleset) if level == spell.level else ():
        record = record_of(name, ruleset)
        yield record
        yield record | aim
        if spell.level:
            yield record | aim | {"damage": own.get("damage", ""), "plus": ""}
    price = {"level": level, "uses": 0 if spell.pays_slot else spell.uses}
    yield own | price
    yield own | aim | price
