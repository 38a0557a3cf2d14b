"""A creature in 5e's terms, and how it is put into each ruleset that can take one."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from combat.rules.abilities.record import SIZES
from combat.rules.errors import RulesError
from combat.rules.fields import Choice, Flags, Number, OptionalNumber, Record, quoted
from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import bonus_by_level, modifier
from combat.rules.shared.fifth_sheets import ABILITIES

from .drafts import MAX_ATTACKS, AttackDraft, Draft, Passage, Unreadable
from .preview.trial import Trial
from .saves import Saves
from .values import split_modifier

RULESETS = ("5e", "bg3", "psr")
SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
USUAL_RANGE = 60
HALF = re.compile(r"\bhalf (?:as much|(?:the |that |of the )?(?:initial )?damage)", re.I)

PSR_WORDS = {
    "intelligence": "knowledge",
    "wisdom": "perception",
    "bludgeoning": "bash",
    "piercing": "pierce",
    "slashing": "slash",
}
PSR_SAVES = dict(zip(ABILITIES, ("scuffle", "reflex", "grit", "will", "will", "will"), strict=True))
PSR_MAPPING = (
    "Into PSR: Intelligence becomes Knowledge and Wisdom becomes Perception; bludgeoning, piercing and slashing become "
    "bash, pierce and slash; a Strength save is Scuffle, Dexterity is Reflex, Constitution is Grit, the rest are Will. "
    "A creature's own saves go by its abilities: proficient and printed saves are not kept."
)
MAPPING = "AC, HP, to-hit and damage are the file's own. A foe's level is its challenge rating, rounded up."

FEATS = {
    "archery": "archery",
    "fighting style: archery": "archery",
    "two-weapon fighting": "two_weapon_fighting",
    "fighting style: two-weapon fighting": "two_weapon_fighting",
    "dual wielder": "dual_wielder",
    "halfling luck": "halfling_luck",
    "shield": "shield_spell",
}
# These work differently in each edition, so the GM decides.
UNSURE_FEATS = ("great weapon fighting", "great weapon master", "savage attacker", "sharpshooter")


@dataclass
class PrintedAttack:
    """An attack with every bonus counted in, as a stat block prints it."""

    name: str
    damage: str
    to_hit: str = ""
    kind: str = "melee"
    two_handed: str = ""
    traits: tuple[str, ...] = ()
    reach: int = 5
    range: int = 0
    long_range: int = 0
    resolution: str = "attack"
    save: str = ""
    save_dc: int | None = None
    rolls: int = 1
    magic: int = 0
    proficient: bool = True
    working: str = ""


@dataclass
class PrintedCreature:
    name: str
    role: Literal["pc", "npc"]
    defense: int
    max_hp: int
    scores: dict[str, int] = field(default_factory=dict)
    level: int | None = None
    challenge: Fraction | None = None
    proficiency: int | None = None
    """Where the file prints it, or its level would give another."""
    saves: Saves = field(default_factory=Saves)
    defenses: dict[str, list[str]] = field(default_factory=dict)
    """Damage types, under "resistant", "immune" and "vulnerable"."""
    size: str = ""
    class_: str = ""
    spell_ability: str = ""
    crit_range: int | None = None
    features: list[str] = field(default_factory=list)
    attacks: list[PrintedAttack] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    workings: dict[str, str] = field(default_factory=lambda: {"defense": "As printed", "max_hp": "As printed"})
    passages: list[Passage] = field(default_factory=list)


def scores_line(creature: PrintedCreature) -> list[Passage]:
    """Its table of scores, on one line. Empty if it has none."""
    line = ", ".join(f"{name[:3].upper()} {score} ({modifier(score):+})" for name, score in creature.scores.items())
    return [Passage("Details", "Scores", line)] if line else []


def level_of(challenge: Fraction | None) -> int:
    """The level whose proficiency bonus a creature of this rating has."""
    return max(1, math.ceil(challenge or 0))


def beams(spell: str, level: int) -> int:
    """No export holds how many rolls these spells make."""
    return {"eldritch blast": 1 + (level + 1) // 6, "scorching ray": 3, "magic missile": 3}.get(spell.lower(), 1)


def save_result(level: int, description: str, spell: str, notes: list[str]) -> str:
    """For an export that says only in prose what a save does."""
    if description:
        return "save_half" if HALF.search(description) else "save_none"
    if level:
        notes.append(f"{spell}: the file does not say what a save does. Guessed: half damage.")
    return "save_half" if level else "save_none"


def check_takes_fifth(ruleset: Ruleset) -> None:
    if ruleset.key not in RULESETS:
        raise Unreadable(
            f"This file is written for 5e, and imports into {', '.join(RULESETS)}. For {ruleset.name}, "
            "use a spreadsheet: there is a template for each ruleset."
        )


def mapping(ruleset: Ruleset) -> list[str]:
    return [MAPPING, PSR_MAPPING] if ruleset.key == "psr" else [MAPPING]


def translated(text: str, ruleset: Ruleset) -> str:
    return re.sub("|".join(PSR_WORDS), lambda found: PSR_WORDS[found[0]], text) if ruleset.key == "psr" else text


def save_key(ability: str, ruleset: Ruleset) -> str:
    return f"{PSR_SAVES[ability] if ruleset.key == 'psr' else ability}_save"


def drafted(creature: PrintedCreature, ruleset: Ruleset) -> Draft:
    notes = creature.notes
    given = _sheet(creature, ruleset)
    given["reach"] = reach = _reach(creature, ruleset)
    if "feats" in ruleset.sheet.fields:
        unsure = [name for name in creature.features if name.lower().endswith(UNSURE_FEATS)]
        notes += [f"{name} is not applied. If these rules have it, tick it on the sheet." for name in unsure]
    sheet = kept(ruleset.sheet, given)
    attacks = [attack_draft(attack, ruleset, reach, notes) for attack in creature.attacks]
    if creature.role == "pc":
        trial = Trial(ruleset, "pc", sheet)
        pairs = zip(attacks[:MAX_ATTACKS], creature.attacks, strict=False)
        attacks[:MAX_ATTACKS] = [_worked_out(draft, attack, trial, notes) for draft, attack in pairs]
    rating = "" if creature.challenge is None else f"CR {creature.challenge}"
    return Draft(
        creature.name, creature.role, sheet, attacks, notes, creature.workings, rating, passages=creature.passages
    )


def _sheet(creature: PrintedCreature, ruleset: Ruleset) -> dict[str, object]:
    """Every field that some ruleset may have."""
    level = creature.level or level_of(creature.challenge)
    given: dict[str, object] = {translated(name, ruleset): score for name, score in creature.scores.items()}
    given |= creature.saves.sheet_fields(creature.scores, creature.proficiency or bonus_by_level(level))
    given |= {name: [translated(kind, ruleset) for kind in kinds] for name, kinds in creature.defenses.items()}
    given |= {"size": creature.size, "class": creature.class_}
    given["spell_ability"] = translated(creature.spell_ability, ruleset)
    if creature.size and creature.size not in SIZES:
        creature.notes.append(f"Skipped its size, {quoted(creature.size)}: it is not one of {', '.join(SIZES)}.")
    if creature.crit_range:
        given["crit_range"] = creature.crit_range
    # Empty, it clears the bonus of an earlier import.
    given["proficiency_bonus"] = ""
    given |= levelled(ruleset, level)
    if creature.proficiency:
        given["proficiency_bonus"] = creature.proficiency
    if feats := [FEATS[name] for name in map(str.lower, creature.features) if name in FEATS]:
        given["feats"] = feats
    return given | {"defense": creature.defense, "max_hp": creature.max_hp}


def levelled(ruleset: Ruleset, level: int) -> dict[str, int]:
    """Past a ruleset's top level, the proficiency bonus is written out."""
    rule = ruleset.sheet.fields["level"]
    if isinstance(rule, Number) and level > rule.high:
        return {"level": rule.high, "proficiency_bonus": bonus_by_level(level)}
    return {"level": level}


def kept(record: type[Record], given: dict[str, Any]) -> dict[str, Any]:
    """Without the fields and choices that this ruleset does not have."""
    found = {}
    for name, value in given.items():
        match record.fields.get(name):
            case Flags(choices=choices):
                found[name] = [each for each in value if each in choices]
            case Choice(choices=choices) if value not in choices:
                pass
            case OptionalNumber() if value is None:
                pass
            case rule if rule is not None:
                found[name] = value
    return found


def _reach(creature: PrintedCreature, ruleset: Ruleset) -> int:
    """Where reach is the creature's, and a weapon adds 5 ft or nothing."""
    reaches = {max(5, attack.reach) for attack in creature.attacks if attack.to_hit and "melee" in attack.kind} or {5}
    reach = max(5, max(reaches) - 5, min(reaches) if creature.role == "npc" else 5)
    if "reach" in ruleset.sheet.fields and min(reaches) < reach:
        creature.notes.append(f"Its reach is set to {reach} ft for its longest attack; some reach {min(reaches)} ft.")
    return reach


def attack_draft(attack: PrintedAttack, ruleset: Ruleset, reach: int, notes: list[str]) -> AttackDraft:
    traits = [trait for trait in attack.traits if trait != "reach"]
    if attack.reach > reach:
        traits.append("reach")
    stats = {
        "kind": attack.kind,
        "damage": translated(attack.damage, ruleset),
        "two_handed_damage": translated(attack.two_handed, ruleset),
        "attack_bonus": attack.to_hit,
        "traits": aimed(attack.kind, traits),
        "range": attack.range or None,
        "long_range": attack.long_range if 0 < attack.range < attack.long_range else None,
        "resolution": attack.resolution,
        "save": save_key(attack.save, ruleset) if attack.save else "",
        "save_dc": attack.save_dc or None,
        "rolls": attack.rolls,
    }
    stats = kept(ruleset.weapon, stats)
    give_range(attack.name, stats, ruleset, notes)
    return AttackDraft(attack.name, stats, attack.working)


def aimed(kind: str, traits: list[str]) -> list[str]:
    """PSR has a property for what 5e says by a weapon's kind."""
    return [*traits, "aimed"] if kind == "ranged" and "thrown" not in traits else traits


def give_range(name: str, stats: dict[str, Any], ruleset: Ruleset, notes: list[str]) -> None:
    if str(stats.get("kind")).startswith("ranged") and "range" in ruleset.weapon.fields and not stats.get("range"):
        stats["range"] = USUAL_RANGE
        notes.append(f"{name}: the file gives no range. Guessed: {USUAL_RANGE} ft.")


def _worked_out(fixed: AttackDraft, attack: PrintedAttack, trial: Trial, notes: list[str]) -> AttackDraft:
    """Where the ruleset reaches the file's figures by itself, let it: they then follow the sheet."""
    if not attack.to_hit:
        return fixed
    try:
        wanted = trial.rolled(fixed)
        for stats in _own_stats(fixed.stats, attack):
            got = trial.rolled(AttackDraft(attack.name, kept(trial.ruleset.weapon, stats)))
            if (got.to_hit, got.damage, got.two_handed) == (wanted.to_hit, wanted.damage, wanted.two_handed):
                return got
    except RulesError:
        # Every attack is tried again at the end, where the cause is reported.
        return fixed
    notes.append(f"{attack.name}: its figures are kept as the file has them, and will not follow changes to the sheet.")
    return fixed


def _own_stats(stats: dict[str, Any], attack: PrintedAttack) -> Iterable[dict[str, Any]]:
    own = {**stats, "attack_bonus": "", "proficient": attack.proficient}
    if attack.kind.endswith("spell"):
        return [own]
    bare = {name: split_modifier(stats[name])[0] for name in ("damage", "two_handed_damage")}
    return [own | bare | {"enchantment": attack.magic}]
