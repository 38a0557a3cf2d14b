"""What an ability is. A weapon is one with an attack roll, so `attack.Weapon` adds the test and the damage."""

from collections.abc import Mapping
from typing import ClassVar

from ..errors import RulesError
from ..fields import Choice, DiceField, Flags, NamedNumbers, Number, OptionalNumber, Record, Text, Toggle, Words, titled

MAX_TEXT = 6_000
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")

WHEN = {
    "action": "I choose it",
    "after_my_hit": "A button, after I hit",
    "after_my_roll": "A button, after I miss or fail a roll",
    "after_failed_save": "A button, after I fail a save",
    "when_hit": "A button, when I am hit",
    "when_friend_hit": "A button, when a friend is hit",
    "option": "An option, before I roll",
    "always": "Always",
    "turn_start": "By itself, when my turn starts",
    "on_my_hit": "By itself, when I hit",
    "at_zero": "By itself, when I would drop: I stay at 1 HP",
}
ONLY_WITH = {
    "": "Any attack",
    "weapon": "A weapon or a fist",
    "melee_weapon": "A melee weapon or a fist",
    "strength_melee": "A melee attack made with Strength",
    "finesse_or_ranged": "A finesse or ranged weapon",
    "spell": "A spell",
}
PER = {
    "long": "Long rest",
    "short": "Rest of any kind",
    "round": "Round",
    "turn": "Turn, anyone's",
    "recharge": "Recharge, on a d6",
}
GRANTS = {
    "advantage_attacks": "Advantage on attacks",
    "disadvantage_attacks": "Disadvantage on attacks",
    "advantage_against": "Attackers have advantage",
    "disadvantage_against": "Attackers have disadvantage",
    "advantage_saves": "Advantage on saves",
    "disadvantage_saves": "Disadvantage on saves",
    "advantage_checks": "Advantage on checks",
    "disadvantage_checks": "Disadvantage on checks",
    "advantage_against_spells": "Advantage on saves against spells and other magic",
    "evasion": "A save for half takes none, and failing it half",
    "no_healing": "Cannot be healed",
    "marked": "Its damage is added to my hits on the bearer",
    "offered": "Its dice are offered after a failed roll",
    "halves": "Halves the blow that it answers",
    "succeeds": "The save that it answers succeeds",
}
ENDS = {
    "": "When removed",
    "my_turn_start": "When my next turn starts",
    "my_turn_end": "When my next turn ends",
    "their_turn_start": "When the bearer's next turn starts",
    "their_turn_end": "When the bearer's next turn ends",
    "fight": "With the fight",
    "short": "At any rest",
    "long": "At a long rest",
}
ENDS_EARLY = {
    "saved": "On a save, repeated as each of the bearer's turns ends",
    "used": "Once it has been used",
    "hurt": "When the bearer takes damage",
    "down": "When the bearer drops",
}
EFFECT = (
    "conditions",
    "to_attacks",
    "to_saves",
    "to_checks",
    "to_damage",
    "to_defense",
    "grants",
    "resists",
    "each_turn",
)
"""The fields of which a lasting effect is made."""


class Ability(Record):
    condition_names: ClassVar[Mapping[str, str]] = {}
    figure_names: ClassVar[Mapping[str, str]] = {"": "Nothing"}
    """The numbers on a sheet that can be added. `Sheet.figure` gives them."""
    save = Choice("Save", "", {"": "None"})

    when = Choice("When", "action", WHEN, group="when")
    only_with = Choice("Only with", "", ONLY_WITH, group="when")
    only_for = Text("Only for the attack", group="when", help="For an option, such as a charge.")
    stopped_by = Words(
        "Not after damage of these types", typed=True, group="when", help="Such as a troll's acid, fire."
    )
    while_down = Toggle("Even at 0 HP", group="when", help="For what happens when my turn starts.")

    level = Number("Spell slot level", 0, 0, 9, group="cost", help="0 for a cantrip, or for what is no spell.")
    higher_damage = DiceField("A higher slot adds", typed=True, group="cost", help="Damage or healing, such as 1d6.")
    higher_targets = Number("A higher slot adds targets or rolls", 0, 0, 9, group="cost")
    higher_every = Number("Slot levels for each addition", 1, 1, 8, group="cost")
    higher_most = Number("Additions, at most", 8, 1, 8, group="cost")
    uses = Number("Uses", 0, 0, 999, group="cost", help="0 for no limit.")
    uses_plus = Choice("Uses, plus", "", {}, choices_from="figure_names", group="cost")
    per = Choice("For each", "long", PER, group="cost")
    recharge = Number("Recharges on", 5, 2, 6, group="cost", help="This or more.")
    pool = Toggle("Its uses are spent by amount", group="cost", help="And that amount is added to what it does.")
    spends = Text("Spends", help="A counter or a track on the sheet, such as Arrows, or another ability's uses.")
    cost = Number("How many it spends", 1, 1, 99, group="cost")
    reaction = Toggle("Takes my reaction", group="cost")

    whom = Choice("On whom", "foe", {"foe": "Foes", "ally": "Friends, or myself", "self": "Myself"}, group="whom")
    targets = Number("Targets", 0, 0, 20, group="whom", help="At most. Leave 0 for the usual.")
    only_types = Words("Only affects", group="whom", help="Creature types, such as humanoid.")
    not_types = Words("Does not affect", group="whom")
    up_to_size = Choice("Only up to this size", "", {"": "Any", **titled(*SIZES[:-1])}, group="whom")

    does = Choice(
        "Its dice are",
        "damage",
        {"damage": "Damage", "healing": "Healing", "temporary": "Temporary HP", "nothing": "Not rolled"},
        group="does",
    )
    plus = Choice("Plus", "", {}, choices_from="figure_names", group="does")
    more_against = Words("More against", group="does", help="Creature types, such as undead, fiend.")
    more_damage = DiceField("How much more", typed=True, group="does")
    changes = Text("Changes the track", group="does", help="Of its target, by name.")
    change = Number("By", 0, -99, 99, group="does")
    inflicts = Flags("Leaves, until removed", {}, choices_from="condition_names", group="does")
    sequence = NamedNumbers("Uses these in turn", group="does", help="Other attacks by name, such as Bite 1, Claw 2")

    conditions = Flags("Conditions", {}, choices_from="condition_names", group="effect")
    to_attacks = DiceField("To attacks", group="effect", help="Such as 1d4, or -2.")
    to_saves = DiceField("To saves", group="effect")
    to_checks = DiceField("To checks", group="effect")
    to_damage = DiceField("To damage", typed=True, group="effect")
    to_defense = Number("To defense", 0, -30, 30, group="effect")
    grants = Flags("Also", GRANTS, group="effect")
    only_rolls = Words("Only for these checks and saves", group="effect", help="By key, such as dexterity_save.")
    resists = Words("Resistant to", typed=True, group="effect")
    each_turn = DiceField("As each turn starts", typed=True, group="effect", help="Such as 1d6[fire], or 5[healing].")
    on_myself = Toggle("The effect is on me, not the target", group="effect")

    ends = Choice("Ends", "", ENDS, group="duration")
    rounds = Number("Or after rounds", 0, 0, 999, group="duration")
    ends_early = Flags("Ends early", ENDS_EARLY, group="duration")
    concentration = Toggle("Needs concentration", group="duration")
    sustained = Toggle("While it lasts, I can use it again for nothing", group="duration")

    then_save = Choice("Then a save", "", {}, choices_from="save", group="then", help="The lasting effect waits on it.")
    then_dc = OptionalNumber("Its printed DC", low=1, group="then")
    then_damage = DiceField("Its damage", typed=True, group="then")
    then_half = Toggle("Half on a success", group="then")

    text = Text("Text", longest=MAX_TEXT, group="text")

    def validate(self) -> None:
        if self.then_damage and not self.then_save:
            raise RulesError("then_save: Choose the save that this damage allows.")
        if "saved" in self.ends_early and not (self.save or self.then_save):
            raise RulesError("ends_early: Choose the save that is to be repeated.")
        if self.while_down and self.when != "turn_start":
            raise RulesError("while_down: This is only for what happens when my turn starts.")
        if self.pool and not self.is_limited:
            raise RulesError("uses: Give the size of the pool.")
        if self.change and not self.changes:
            raise RulesError("changes: Name the track that changes.")
        if self.per == "turn" and (self.uses > 1 or self.uses_plus):
            raise RulesError("uses: For each turn, there can be one use.")
        if sum(count for _, count in self.sequence) > 20:
            raise RulesError("sequence: The limit is 20 attacks.")

    @property
    def is_limited(self) -> bool:
        return bool(self.uses or self.uses_plus) or self.per in ("recharge", "turn")

    @property
    def has_effect(self) -> bool:
        return any(self[name] for name in EFFECT)

    @property
    def has_end(self) -> bool:
        return bool(self.ends or self.rounds or self.ends_early or self.concentration)

    @property
    def grows_with_slot(self) -> bool:
        return bool(self.level and (self.higher_damage or self.higher_targets))

    @property
    def is_plain(self) -> bool:
        """It is a weapon, or a spell that only deals damage."""
        return not any(
            self.fields[name].group and value != self.fields[name].default for name, value in self.given.items()
        )

    def steps_above(self, slot: int) -> int:
        """How many times a slot of this level adds what a higher one does."""
        return min(max(0, slot - self.level) // self.higher_every, self.higher_most) if self.level else 0
