"""A D&D Beyond character's weapons, natural attacks and spells."""

import re
from collections.abc import Iterator

from .. import fifth, values
from ..damage_types import DAMAGE_TYPES
from ..drafts import Unreadable, skipping
from ..fifth import PrintedAttack
from ..syntax.tree import Node
from .character import Character, ability_of, granted

# The `typeId` of what a player has typed over on an item or a spell.
NAME, DAMAGE_BONUS, HIT_BONUS, HIT_OVERRIDE, DC_OVERRIDE, PACT_WEAPON, HEX_WEAPON = 8, 10, 12, 13, 15, 28, 29
TYPE_IDS = (
    *("", "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire"),
    *("lightning", "thunder", "poison", "psychic", "radiant", "force"),
)


def read(character: Character) -> list[PrintedAttack]:
    found: list[PrintedAttack] = []
    martial = _martial_arts(character)
    weapons = filter(_as_weapon, character.inventory)
    for item in sorted(weapons, key=lambda each: not each["equipped"].flag):
        with skipping(item["definition.name"].text, character.notes):
            found.append(_weapon(character, item, martial))
    if martial:
        ability = max(("strength", "dexterity"), key=character.mod)
        hurt = values.damage([(f"1d{martial}{character.mod(ability):+}", "bludgeoning")])
        terms = [(ability.capitalize(), character.mod(ability)), ("Proficiency", character.proficiency)]
        found.append(
            _aimed(PrintedAttack("Unarmed Strike", hurt), [*terms, ("Features", character.bonus("unarmed-attacks"))])
        )
    for action in (each for source in character.data["actions"] for each in source):
        if action["attackTypeRange"].number() and action["dice.diceString"] and not action["isMartialArts"].flag:
            with skipping(action["name"].text, character.notes):
                found.append(_action(character, action))
    for spell, ability in spells(character):
        with skipping(spell["definition.name"].text, character.notes):
            found += _spell(character, spell, ability)
    if custom := [each["name"].text for each in character.data["customActions"] if each["diceType"]]:
        character.notes.append(f"Skipped custom actions: {', '.join(custom)}.")
    return found


def _as_weapon(item: Node) -> Node:
    """A magic staff is no weapon, but behaves as one."""
    definition = item["definition"]
    return (
        definition if definition["filterType"].text == "Weapon" else next(iter(definition["weaponBehaviors"]), Node())
    )


def _martial_arts(character: Character) -> int:
    """The sides of a monk's die."""
    features = (each for each in character.features() if each["definition.name"].text == "Martial Arts")
    return next((each["levelScale.dice.diceValue"].number(4) for each in features), 0)


def _aimed(printed: PrintedAttack, terms: list[tuple[str, int]]) -> PrintedAttack:
    printed.to_hit, printed.working = str(sum(value for _, value in terms)), values.explained(terms)
    return printed


def _dice(dice: Node) -> str:
    return dice["diceString"].text or dice["fixedValue"].text


def _weapon(character: Character, item: Node, martial: int) -> PrintedAttack:
    definition = _as_weapon(item)

    def typed(kind: int) -> Node:
        return character.typed.get((kind, item["id"].text), Node())

    name, ranged = typed(NAME).text or item["definition.name"].text, definition["attackType"].number() == 2
    properties = {each["name"].text.lower().replace("-", "_"): each["notes"].text for each in definition["properties"]}
    one, two = _dice(definition["damage"]) or definition["fixedDamage"].text, properties.get("versatile", "")
    if not one:
        raise Unreadable("it deals no damage.")
    abilities = ["strength", "dexterity"] if "finesse" in properties else ["dexterity" if ranged else "strength"]
    base = re.sub("[^a-z]+", "-", definition["type"].text.lower())
    if martial and (definition["isMonkWeapon"].flag or character.find("monk-weapon", base)):
        abilities.append("dexterity")
        one, two = (dice and max(dice, f"1d{martial}", key=_top) for dice in (one, two))
    if typed(HEX_WEAPON).flag or (typed(PACT_WEAPON).flag and character.find("enable-feature", "enable-hex-weapon")):
        abilities.append("charisma")
    own = granted(item)
    magic = sum(
        each["value"].number() for each in own if (each["type"].text, each["subType"].text) == ("bonus", "magic")
    )
    swaps = [each for each in own if each["type"].text == "replace-weapon-ability"]
    swaps += [
        each for (kind, _), found in character.modifiers.items() if kind == "replace-weapon-ability" for each in found
    ]
    if swaps and (magic or definition["magic"].flag or typed(PACT_WEAPON).flag):
        character.notes.append(f"{name}: a feature may let it use another ability, which is not applied.")
    ability, way = max(abilities, key=character.mod), "ranged" if ranged else "melee"
    group = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}.get(definition["categoryId"].number(), "")
    proficient = bool(character.find("proficiency", group, base)) or typed(PACT_WEAPON).flag
    kinds = ("weapon-attacks", f"{way}-attacks", f"{way}-weapon-attacks")
    flat = character.mod(ability) + magic + typed(DAMAGE_BONUS).number()
    flat += sum(map(character.amount, character.find("damage", *kinds)))
    one_handed = not ranged and "two_handed" not in properties
    dueling = sum(map(character.amount, character.find("damage", "one-handed-melee-attacks"))) if one_handed else 0
    kind, extras = definition["damageType"].text, list(_extra_damage(name, own, character.notes))
    printed = PrintedAttack(name, values.damage([(f"{one}{flat + dueling:+}", kind), *extras]), kind=way)
    printed.two_handed = values.damage([(f"{two}{flat:+}", kind), *extras]) if two else ""
    printed.traits, printed.magic, printed.proficient = tuple(properties), magic, proficient
    printed.reach = 10 if "reach" in properties else 5
    if ranged or "thrown" in properties:
        printed.range, printed.long_range = definition["range"].number(), definition["longRange"].number()
    if typed(HIT_OVERRIDE).given:
        return _aimed(printed, [("Typed in on D&D Beyond:", typed(HIT_OVERRIDE).number())])
    terms = [
        (ability.capitalize(), character.mod(ability)),
        ("Proficiency", character.proficiency if proficient else 0),
    ]
    terms += [("Magic", magic), ("Features", character.bonus(*kinds)), ("Typed bonus", typed(HIT_BONUS).number())]
    return _aimed(printed, terms)


def _top(dice: str) -> int:
    return values.average(f"{dice}+{dice}")


def _extra_damage(name: str, own: list[Node], notes: list[str]) -> Iterator[tuple[str, str]]:
    for each in (each for each in own if each["type"].text == "damage"):
        amount, kind = _dice(each["dice"] or each["die"]) or each["value"].text, each["subType"].text
        if amount and (each["restriction"].text or kind not in DAMAGE_TYPES):
            notes.append(f"{name}: not rolled: {amount} {kind} ({each['restriction'].text[:120]}).")
        elif amount:
            yield amount, kind


def _action(character: Character, action: Node) -> PrintedAttack:
    ranged = action["attackTypeRange"].number() == 2
    ability = ability_of(action["abilityModifierStatId"]) or ("dexterity" if ranged else "strength")
    kind = dict(enumerate(TYPE_IDS)).get(action["damageTypeId"].number(), "")
    hurt = values.damage([(f"{_dice(action['dice'])}{character.mod(ability):+}", kind)])
    printed = PrintedAttack(
        action["name"].text, hurt, kind="ranged" if ranged else "melee", range=action["range.range"].number()
    )
    if action["fixedToHit"].given:
        return _aimed(printed, [("Fixed", action["fixedToHit"].number())])
    proficiency = character.proficiency if action["isProficient"].flag else 0
    return _aimed(printed, [(ability.capitalize(), character.mod(ability)), ("Proficiency", proficiency)])


def casting_ability(owner: Node) -> str:
    return ability_of(owner["definition.spellCastingAbilityId"] or owner["subclassDefinition.spellCastingAbilityId"])


def spells(character: Character) -> Iterator[tuple[Node, str]]:
    """Each spell, with the ability that casts it, if the file gives one."""
    abilities = {each["id"].text: casting_ability(each) for each in character.classes}
    usual = next(filter(None, abilities.values()), "")
    for listed in character.data["classSpells"]:
        yield from ((spell, abilities.get(listed["characterClassId"].text) or usual) for spell in listed["spells"])
    for spell in (each for source in character.data["spells"] for each in source):
        yield spell, ability_of(spell["spellCastingAbilityId"]) or usual


def _spell(character: Character, spell: Node, ability: str) -> list[PrintedAttack]:
    definition, notes = spell["definition"], character.notes
    name, level = definition["name"].text, definition["level"].number()
    parts = [each for each in definition["modifiers"] if each["type"].text == "damage" and _dice(each["die"])]
    attack, save = definition["requiresAttackRoll"].flag, ability_of(definition["saveDcAbilityId"])
    if not parts or definition["asPartOfWeaponAttack"].flag or not (attack or save or name == "Magic Missile"):
        return []
    if not ability and (attack or not spell["overrideSaveDc"]):
        raise Unreadable("the file does not say which ability casts it.")
    first, rolls, mod = parts[0], fifth.beams(name, character.level), character.mod(ability) if ability else 0
    dice = _dice(first["die"])
    for step in sorted(first["atHigherLevels.higherLevelDefinitions"], key=lambda each: each["level"].number()):
        if not level and rolls == 1 and step["level"].number() <= character.level:
            dice = _dice(step["dice"]) or dice
    flat = mod if first["usePrimaryStat"].flag else 0
    if name == "Eldritch Blast":
        flat += sum(map(character.amount, character.find("eldritch-blast", "bonus-damage")))
    if any(character.typed.get((kind, spell["id"].text)) for kind in range(DAMAGE_BONUS, DC_OVERRIDE + 1)):
        notes.append(f"{name}: the figures typed over it on D&D Beyond are not applied.")
    if limit := first["restriction"].text:
        notes.append(f"{name}: the file adds “{limit[:120]}”.")
    notes += [f"{name}: not rolled: {_dice(each['die'])} {each['subType'].text}." for each in parts[1:]]
    printed = PrintedAttack(
        name, values.damage([(f"{dice}{flat:+}", first["subType"].text)]), kind="melee_spell", rolls=rolls
    )
    if attack:
        if definition["attackType"].number() != 1:
            printed.kind, printed.range = "ranged_spell", definition["range.rangeValue"].number()
        terms = [(ability.capitalize(), mod), ("Proficiency", character.proficiency)]
        return [_aimed(printed, [*terms, ("Features", _for_spells(character, "spell-attacks"))])]
    printed.resolution = fifth.save_result(level, definition["description"].text, name, notes) if save else "automatic"
    if save:
        usual = 8 + character.proficiency + mod + _for_spells(character, "spell-save-dc")
        printed.save, printed.save_dc = save, spell["overrideSaveDc"].number() or usual
    return [printed]


def _for_spells(character: Character, subtype: str) -> int:
    classes = (each["definition.name"].text.lower() for each in character.classes)
    return character.bonus(subtype, *(f"{name}-{subtype}" for name in classes))
