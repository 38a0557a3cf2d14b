"""What is written down: sheets, weapons, options, house rules, conditions and tracks."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from ... import attack as core
from ... import creature
from ...creature import Condition, Creature, names_of
from ...damage_types import DamageTypes
from ...errors import RulesError
from ...expression import Pool
from ...fields import (
    Allies,
    Chip,
    Choice,
    DiceField,
    Flags,
    Fold,
    NamedNumbers,
    Number,
    OptionalNumber,
    Record,
    Toggle,
    Words,
    titled,
)
from ...teamwork import Kin, suits_tag_team
from ...terms import Term
from ...tracks import Track

TRAITS = ("agility", "strength", "finesse", "instinct", "presence", "knowledge")
RESTS: tuple[Literal["short", "long"], ...] = ("short", "long")
DAMAGE_TYPES = DamageTypes(
    ("physical", "magic"),
    "d8+3[physical] (a die with no number before it is rolled Proficiency times)",
    dict.fromkeys(("phy", "phys", "slashing", "piercing", "bludgeoning", "slash", "pierce", "bash"), "physical")
    | dict.fromkeys(("mag", "magical"), "magic"),
)
FIGURES = {"": "Nothing", **titled("level", "tier", "proficiency", *TRAITS)}
TAG_TEAM_HOPE = 3
DUALITY = (Term("Hope", Pool(1, 12), key="Hope"), Term("Fear", Pool(1, 12), key="Fear"))

HIDDEN = Condition("hidden", "Hidden", against="disadvantage")
VULNERABLE = Condition("vulnerable", "Vulnerable", against="advantage")
RESTRAINED = Condition("restrained", "Restrained")
CONDITIONS = (HIDDEN, RESTRAINED, VULNERABLE)
DYING = Condition("dying", "Owing a death move", helpless=True)
BLAZING = Condition("blazing", "In a Blaze of Glory")
UNCONSCIOUS = Condition("unconscious", "Unconscious", helpless=True)
DEAD = Condition("dead", "Dead", helpless=True, out=True)
FATES = (DYING, BLAZING, UNCONSCIOUS, DEAD)
"""At 0 HP, by the value of the `fate` track."""


class Sheet(creature.Sheet):
    damage_types = DAMAGE_TYPES
    max_hp = Number("Hit Points", 6, 1, 99_999)
    defense = Number("Evasion or Difficulty", 10)
    major = OptionalNumber("Major threshold", low=1, high=9_999, help="With level included. Empty for a minion.")
    severe = OptionalNumber("Severe threshold", low=1, high=9_999)
    stress = Number("Stress slots", 6, 0, 99)
    armor_score = Number("Armor Score", 0, 0, 12, role="pc")
    level = Number("Level", 1, 1, 10, role="pc")
    proficiency = Number("Proficiency", 1, 1, 20, role="pc")
    agility = Number("Agility", 0, -10, 20, role="pc")
    strength = Number("Strength", 0, -10, 20, role="pc")
    finesse = Number("Finesse", 0, -10, 20, role="pc")
    instinct = Number("Instinct", 0, -10, 20, role="pc")
    presence = Number("Presence", 0, -10, 20, role="pc")
    knowledge = Number("Knowledge", 0, -10, 20, role="pc")
    experiences = NamedNumbers("Experiences", help="For example: Tracker +2, Sailor +2")
    minion = Number(
        "Minion", 0, 0, 999, role="npc", fold=Fold.FEATURES, help="Each time this much damage defeats one more Minion."
    )
    horde = DiceField(
        "Horde", role="npc", fold=Fold.FEATURES, help="Its standard attack's damage once half its HP are marked."
    )
    relentless = Number("Relentless", 0, 0, 20, role="npc", fold=Fold.FEATURES, help="Spotlights in one GM turn.")
    momentum = Toggle("Momentum", role="npc", fold=Fold.FEATURES, help="A hit on a player character gains a Fear.")
    terrifying = Toggle(
        "Terrifying", role="npc", fold=Fold.FEATURES, help="A hit gains a Fear, and those in range lose a Hope."
    )

    @property
    def in_a_line(self) -> str:
        return f"Level {self.level}"

    @property
    def tier(self) -> int:
        return 1 + sum(self.level >= first for first in (2, 5, 8))

    def figure(self, name: str) -> int:
        return self.tier if name == "tier" else super().figure(name)

    def validate(self) -> None:
        if self.major and self.severe and self.severe < self.major:
            raise RulesError("severe: The Severe threshold cannot be below the Major one.")


class Weapon(core.Weapon):
    damage_types = DAMAGE_TYPES
    condition_names = names_of(CONDITIONS)
    figure_names = FIGURES
    trait = Choice("Trait", "", {"": "The better of Strength and Finesse", **titled(*TRAITS)})
    traits = Flags("Features", titled("reliable", "powerful", "massive", "brutal", "deadly", "direct"))
    save = Choice("Reaction roll", "", {"": "None"} | {f"{name}_reaction": name.capitalize() for name in TRAITS})
    group_attack = Toggle("Group Attack", group="does", help="Foes of my kind join in, and each adds this damage.")
    hit_costs = Choice("A hit costs", "", {"": "Nothing", "stress": "1 Stress", "fear": "1 Fear"}, group="cost")
    standard = Toggle("It is my standard attack", group="does", help="So a Horde's weakens. A plain weapon always is.")


def can_help(ally: Creature[Sheet]) -> bool:
    return bool(ally["hope"]) and not ally.helpless


def could_tag_team(attempt: "Attempt") -> bool:
    suits = not isinstance(attempt, core.Attack) or suits_tag_team(attempt.weapon)
    return suits and bool(attempt.actor["tag_team"]) and attempt.actor["hope"] >= TAG_TEAM_HOPE


class Options(core.Options):
    damage_types = DAMAGE_TYPES
    advantage = Number("Advantage", 0, checks=True, prominent=True)
    disadvantage = Number("Disadvantage", 0, checks=True, prominent=True)
    experiences = Words(
        "Experiences",
        checks=True,
        priced=True,
        when=lambda attempt: attempt.sheet.experiences and rolls_dice(attempt),
        chips=lambda attempt: [Chip(name.lower(), f"{name} +{bonus}") for name, bonus in attempt.sheet.experiences],
    )
    helpers = Allies(
        "Help an Ally, for 1 Hope each",
        checks=True,
        priced=True,
        able=can_help,
        when=lambda attempt: attempt.actor.is_pc and rolls_dice(attempt),
    )
    partner = Allies("Tag team, for 3 Hope", checks=True, able=lambda ally: not ally.helpless, when=could_tag_team)
    group = Toggle(
        "Lead a group action",
        checks=True,
        when=lambda attempt: attempt.actor.is_pc and not isinstance(attempt, core.Attack),
    )
    minions = Kin("Joining in", prominent=True, gm_only=True, when=lambda attack: attack.weapon.group_attack)
    armor_slot = Toggle("Target marks an Armor Slot", gm_only=True, when=lambda attack: attack.target["armor"])


class HouseRules(Record):
    help_stacks = Toggle("Help stacks", help="The best Help die is added on top of advantage, and is never cancelled.")
    massive_damage = Toggle("Massive damage", help="Twice the Severe threshold marks 4 Hit Points.")


Attempt: TypeAlias = core.Attempt[Sheet, Options, HouseRules]
Attack: TypeAlias = core.Attack[Sheet, Weapon, Options, HouseRules]
Blow: TypeAlias = core.Blow[Sheet, Weapon, Options, HouseRules]


def rolls_dice(attempt: Attempt) -> bool:
    """False for a spell that always hits, or that leaves the roll to its target."""
    return not isinstance(attempt, core.Attack) or attempt.weapon.rolls_to_hit


def tracks(each: Creature[Sheet]) -> Iterator[Track]:
    sheet = each.sheet
    yield Track("hp", "HP", sheet.max_hp, sheet.max_hp, "bar")
    look: Literal["pips", "none"] = "pips" if sheet.stress else "none"
    yield Track("stress", "Stress", 0, sheet.stress, look, quiet=not each.is_pc, overflow="hp", fills=True)
    if sheet.relentless and not each.is_pc:
        yield Track("relentless", "Spotlights left", sheet.relentless, sheet.relentless, "pips", ("fight",), quiet=True)
    if each.is_pc:
        yield Track("hope", "Hope", 2, max(0, 6 - each.values.get("scars", 0)), "pips")
        yield Track("armor", "Armor", sheet.armor_score, sheet.armor_score, "pips", quiet=not sheet.armor_score)
        yield Track("scars", "Scars", 0, 6, quiet=True)
        yield Track("tag_team", "Tag team", 1, 1, "pips", resets=("session",), quiet=True)
        yield Track("fate", "Fate", 0, len(FATES) - 1, "none", resets=("heal",))
        for rest in RESTS:
            yield Track(f"{rest}_moves", f"{rest.title()} rest moves", 0, 2, resets=("turn", "fight"), quiet=True)


def implied(each: Creature[Sheet]) -> Iterator[Condition]:
    if each.sheet.stress and each["stress"] == each.sheet.stress:
        yield VULNERABLE
    if each.is_pc and each.is_down:
        yield FATES[each["fate"]]
