"""The sheet and the weapon that Baldur's Gate 3 and 5e share."""

from typing import Any, Self

from .. import attack as core
from ..abilities.owned import key_of
from ..creature import Status
from ..fields import Choice, Flags, Fold, Number, Numbers, OptionalNumber, Toggle, Words, titled
from ..ruleset import Reaction
from ..terms import Term
from ..tracks import Moment
from . import classes, d20
from .skills import LABELS, SKILLS, PrintedSkills

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
CASTERS = {
    **dict.fromkeys(("wizard", "arcane_trickster", "eldritch_knight"), "intelligence"),
    **dict.fromkeys(("cleric", "druid", "ranger"), "wisdom"),
    **dict.fromkeys(("bard", "paladin", "sorcerer", "warlock"), "charisma"),
}
NON_CASTERS = {"fighter": "intelligence", "rogue": "intelligence", "monk": "wisdom", "barbarian": "charisma"}
FEATS = (
    "agonising_blast",
    "archery",
    "critical_immunity",
    "great_weapon_fighting",
    "halfling_luck",
    "shield_spell",
    "two_weapon_fighting",
)
TRAITS = ("finesse", "thrown", "light", "two_handed", "magical", "silvered", "adamantine")
SCALING = {
    "none": "Does not grow",
    "cantrip_dice": "A cantrip: more dice with level",
    "cantrip_beams": "A cantrip: more beams with level",
    "slot_dice": "One more die for each slot level",
    "slot_darts": "One more dart for each slot level",
}
SAVE_AGAINST = {"": "Magic, if it is a spell", "magic": "Magic", "no_magic": "No magic, as with a breath"}
SHIELD = Status("Shield", defense=5, key="shield")
CAST_SHIELD = Reaction("shield", "Shield", "hit", lambda each: False, status=SHIELD)
"""Only for cards of release 0.1.0. Shield is now an ability, which the feat brings."""
TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant", "humanoid"),
    *("monstrosity", "ooze", "plant", "undead"),
)


class Sheet(d20.Sheet):
    level = Number("Level", 1, 1, 30)
    class_ = Choice("Class", "fighter", titled(*sorted(CASTERS | NON_CASTERS)), foes_default="None")
    proficiency_bonus = OptionalNumber("Proficiency bonus", high=20, fold=Fold.RARE, help="Leave empty to go by level.")
    strength = Number("Strength", 10, 1, 30)
    dexterity = Number("Dexterity", 10, 1, 30)
    constitution = Number("Constitution", 10, 1, 30)
    intelligence = Number("Intelligence", 10, 1, 30)
    wisdom = Number("Wisdom", 10, 1, 30)
    charisma = Number("Charisma", 10, 1, 30)
    saves = Flags("Proficient saves", titled(*ABILITIES), fold=Fold.TRAINING)
    save_bonus = Number(
        "Bonus to all saves",
        0,
        -20,
        20,
        fold=Fold.TRAINING,
        help="From a ring or a cloak. A printed save already has it.",
    )
    strength_save = OptionalNumber(
        "Printed Strength save", low=-20, rare=True, fold=Fold.TRAINING, help="A printed save replaces the usual one."
    )
    dexterity_save = OptionalNumber("Printed Dexterity save", low=-20, rare=True, fold=Fold.TRAINING)
    constitution_save = OptionalNumber("Printed Constitution save", low=-20, rare=True, fold=Fold.TRAINING)
    intelligence_save = OptionalNumber("Printed Intelligence save", low=-20, rare=True, fold=Fold.TRAINING)
    wisdom_save = OptionalNumber("Printed Wisdom save", low=-20, rare=True, fold=Fold.TRAINING)
    charisma_save = OptionalNumber("Printed Charisma save", low=-20, rare=True, fold=Fold.TRAINING)
    skills = Flags("Proficient skills", LABELS, fold=Fold.TRAINING)
    expertise = Flags("Expertise", LABELS, rare=True, fold=Fold.TRAINING, help="These add twice the proficiency bonus.")
    printed_skills = PrintedSkills(
        "Printed skills", rare=True, fold=Fold.TRAINING, help="For a stat block: Perception +4, Stealth +6"
    )
    crit_range = Number("Lowest critical face", 20, 1, 20, fold=Fold.FEATURES)
    feats = Flags("Feats and features", titled(*FEATS), fold=Fold.FEATURES)

    type_ = Choice("Creature type", "", {"": "Not given", **titled(*TYPES)}, fold=Fold.FEATURES)
    condition_immunities = Words(
        "Immune to conditions", rare=True, fold=Fold.DEFENSES, help="Such as poisoned, charmed."
    )
    resistant_nonmagical = Words("Resistant to, from nonmagical attacks", typed=True, rare=True, fold=Fold.DEFENSES)
    immune_nonmagical = Words("Immune to, from nonmagical attacks", typed=True, rare=True, fold=Fold.DEFENSES)
    bypassed_by = Flags("Except from weapons that are", titled("silvered", "adamantine"), rare=True, fold=Fold.DEFENSES)
    magic_weapons = Toggle("Its weapon attacks are magical", rare=True, fold=Fold.FEATURES)
    counts_hit_dice = Toggle(
        "Count Hit Dice",
        role="pc",
        suggested=True,
        fold=Fold.COUNTERS,
        help="The player spends them after a short rest.",
    )
    slots_by_class = Toggle(
        "Spell slots follow class and level",
        suggested=True,
        fold=Fold.SPELLS,
        help="With no slots, spells cost nothing.",
    )
    slots = Numbers(
        "Spell slots", fold=Fold.SPELLS, help="To type them instead, as for a multiclass. From the first level: 4, 3, 2"
    )
    casting_ability = Choice(
        "Spellcasting ability", "", {"": "By class", **titled(*ABILITIES)}, rare=True, fold=Fold.SPELLS
    )
    spell_dc = OptionalNumber("Printed spell save DC", low=1, rare=True, fold=Fold.SPELLS)
    spell_attack = OptionalNumber("Printed spell attack bonus", low=-20, rare=True, fold=Fold.SPELLS)

    @property
    def in_a_line(self) -> str:
        return f"{self.class_.capitalize()} {self.level}"

    @property
    def spell_slots(self) -> tuple[int, ...]:
        return self.slots or (classes.slots_of(self.class_, self.level) if self.slots_by_class else ())

    @property
    def slots_return(self) -> Moment:
        return "short" if self.class_ == "warlock" else "long"

    @property
    def creature_type(self) -> str:
        return self.type_

    @property
    def immune_conditions(self) -> tuple[str, ...]:
        return self.condition_immunities

    @property
    def at_a_glance(self) -> tuple[tuple[str, int], ...]:
        return (("Passive Perception", 10 + d20.flat(*self.skill_terms("perception"))),)

    def struck_by(self, attack: core.Attack["Sheet", "Weapon", Any, Any]) -> Self:
        if not (self.resistant_nonmagical or self.immune_nonmagical):
            return self
        weapon = attack.weapon
        magical = weapon.is_spell or weapon.enchantment > 0 or attack.sheet.magic_weapons
        if magical or {"magical", *self.bypassed_by} & set(weapon.traits):
            return self
        return self.but(
            resistant=self.resistant + self.resistant_nonmagical, immune=self.immune + self.immune_nonmagical
        )

    def skill_terms(self, skill: str, skilled: bool = False) -> list[Term]:
        """`skilled` is the player's word that they are proficient, where the sheet does not say so."""
        if (printed := dict(self.printed_skills).get(LABELS[skill])) is not None:
            return [Term("Printed skill", printed, key="printed skill")]
        terms = [d20.best(self, [SKILLS[skill]])]
        if skill in self.expertise:
            return [*terms, Term("Expertise", 2 * d20.flat(self.proficiency), key="expertise")]
        return [*terms, self.proficiency] if skilled or skill in self.skills else terms

    def lists(self, *names: str) -> bool:
        """Whether it has any of these from the catalogue."""
        return any(isinstance(each, str) and key_of(each) in map(key_of, names) for each in self.abilities)

    def figure(self, name: str) -> int:
        if name == "level":
            return self.level
        return (
            d20.flat(self.proficiency)
            if name == "proficiency"
            else d20.modifier(self[self.spell_ability if name == "spell" else name])
        )

    @property
    def proficiency(self) -> Term:
        given = self.proficiency_bonus
        return Term("Proficiency", d20.bonus_by_level(self.level) if given is None else given, key="proficiency")

    @property
    def spell_ability(self) -> str:
        return self.casting_ability or (CASTERS | NON_CASTERS)[self.class_]


class Weapon(d20.Weapon):
    figure_names = {"": "Nothing", "spell": "Spellcasting modifier", **titled("level", "proficiency", *ABILITIES)}  # noqa: RUF012
    traits = Flags("Properties", titled(*TRAITS))
    proficient = Toggle("Proficient", True, fold=Fold.RARE)
    save = Choice("Save", "", d20.save_choices(dict.fromkeys(ABILITIES)))
    scaling = Choice("Spell scaling", "none", SCALING, fold=Fold.RARE)
    stopped_by_shield = Toggle("Shield stops it", group="does")
    save_against = Choice("Its save is against", "", SAVE_AGAINST, fold=Fold.RARE, help="For Magic Resistance.")

    @property
    def is_magical(self) -> bool:
        return self.save_against == "magic" if self.save_against else self.is_spell

    @property
    def can_be_warded(self) -> bool:
        return self.rolls_to_hit or self.is_magic_missile

    @property
    def is_magic_missile(self) -> bool:
        """Release 0.1.0 had no field for it."""
        return self.stopped_by_shield or (
            self.scaling == "slot_darts" and self.resolution == "automatic" and self.is_plain
        )
