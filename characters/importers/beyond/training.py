"""A D&D Beyond character's skills, spell slots, prepared spells and class features."""

from collections.abc import Iterator

from combat.rules.shared.skills import SKILLS

from ..catalogue import Caster, Spell, Training, spell_slots
from ..syntax.tree import Node
from .character import HALVES, Character

SKILL_PROFICIENCY = 26
"""The `typeId` of a proficiency that a player has typed over."""
SKILL_IDS = (
    *("", "", "athletics", "acrobatics", "sleight_of_hand", "stealth", "arcana", "history", "investigation", "nature"),
    *("religion", "animal_handling", "insight", "medicine", "perception", "survival", "deception", "intimidation"),
    *("performance", "persuasion"),
)
ROUNDS_UP = 2
LONG_REST = 2


def read(character: Character, casting_ability: str) -> Training:
    return Training(
        skills={name: _times(character, name) for name in SKILLS},
        slots=_slots(character),
        spells=list(_spells(character)),
        features=[each["definition.name"].text for each in character.features()],
        casting_ability=casting_ability,
        is_multiclass=len(character.classes) > 1,
    )


def _times(character: Character, skill: str) -> int:
    typed = character.typed.get((SKILL_PROFICIENCY, str(SKILL_IDS.index(skill))), Node()).number()
    if typed in HALVES:
        return HALVES[typed] // 2
    name = skill.replace("_", "-")
    return 2 if character.find("expertise", name) else 1 if character.find("proficiency", name) else 0


def _slots(character: Character) -> list[int]:
    casters, warlock = [], 0
    for each in character.classes:
        rules, level = each["definition.spellRules"], each["level"].number()
        if each["definition.name"].text == "Warlock":
            warlock += level
        elif each["definition.canCastSpells"].flag or each["subclassDefinition.canCastSpells"].flag:
            table = list(rules["levelSpellSlots"])
            if len(character.classes) == 1 and 0 < level < len(table):
                return [count.number() for count in table[level]][:9]
            pace = max(1, rules["multiClassSpellSlotDivisor"].number(1))
            casters.append(Caster(level, pace, rules["multiClassSpellSlotRounding"].number() == ROUNDS_UP))
    return spell_slots(casters, warlock, character.notes)


def _spells(character: Character) -> Iterator[Spell]:
    preparing = {each["id"].text for each in character.classes if each["definition.spellPrepareType"]}
    for listed in character.data["classSpells"]:
        for spell in listed["spells"]:
            chosen = spell["prepared"].flag or spell["alwaysPrepared"].flag or not spell["definition.level"].number()
            yield _spell(spell, chosen or listed["characterClassId"].text not in preparing)
    for source in character.data["spells"]:
        yield from (_spell(spell, True) for spell in source)


def _spell(spell: Node, prepared: bool) -> Spell:
    pays = spell["usesSpellSlot"].raw is not False
    uses = spell["limitedUse.maxUses"].number() if spell["limitedUse.resetType"].text == str(LONG_REST) else 0
    return Spell(spell["definition.name"].text, spell["definition.level"].number(), prepared, pays, uses)
