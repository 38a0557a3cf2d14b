"""The fields that every ruleset's weapons share."""

from functools import cached_property

from ..abilities.record import Ability
from ..errors import RulesError
from ..fields import Choice, DiceField, Fold, Number, OptionalNumber, Toggle, titled

MAX_VOLLEY = 20
HEALING = "healing"
"""As a damage type, it heals."""


class Weapon(Ability):
    """A weapon, a spell, or any other ability."""

    kind = Choice("Kind", "melee", titled("melee", "ranged", "melee_spell", "ranged_spell", "unarmed"))
    damage = DiceField(
        "Damage",
        typed=True,
        help="Such as {example}. Leave out any ability modifier, unless the attack bonus is printed.",
    )
    attack_bonus = DiceField(
        "Printed attack bonus",
        help="For a stat block. It replaces ability, proficiency, enchantment and feats; damage stays as typed.",
    )
    resolution = Choice(
        "Decided by",
        "attack",
        {
            "attack": "An attack roll",
            "automatic": "Nothing: it always hits",
            "save_half": "A save, for half damage",
            "save_none": "A save, for no damage",
        },
    )
    save = Choice("Save", "", {"": "None"})
    save_dc = OptionalNumber("Printed save DC", low=1, help="Leave empty to work it out from the sheet.")
    rolls = Number(
        "Beams or darts", 1, 1, MAX_VOLLEY, fold=Fold.RARE, help="Each is rolled by itself, at any of the targets."
    )
    area = Toggle(
        "Several targets", fold=Fold.RARE, help="One roll for all of them. Whatever allows a save always can."
    )

    def validate(self) -> None:
        super().validate()
        if not self.damage and self.kind != "unarmed" and self.is_plain:
            example = self.damage_types.example
            raise RulesError(f"damage: Give the damage, such as {example}. Only an unarmed attack needs none.")
        if self.allows_save and not self.save:
            raise RulesError("save: Choose which save the target makes.")

    @property
    def is_spell(self) -> bool:
        return self.kind.endswith("spell")

    @property
    def is_magical(self) -> bool:
        """Whether its saves are against magic."""
        return self.is_spell

    @property
    def is_ranged(self) -> bool:
        return self.kind.startswith("ranged")

    @property
    def rolls_to_hit(self) -> bool:
        return self.resolution == "attack" and self.is_hostile and not self.sequence

    @property
    def can_be_warded(self) -> bool:
        """What raises the target's defense can answer it."""
        return self.rolls_to_hit

    @property
    def is_hostile(self) -> bool:
        return not self.helps

    @property
    def always_lands(self) -> bool:
        return not self.rolls_to_hit and not self.allows_save

    @cached_property
    def gives(self) -> str:
        """What its dice are: "damage", "healing", "temporary" or "nothing"."""
        if self.does == "damage" and {part.type for part in self.damage.parts} - {""} == {HEALING}:
            return "healing"
        has_amount = self.damage or self.pool or self.plus or (self.kind == "unarmed" and not self.sequence)
        return self.does if has_amount else "nothing"

    @property
    def helps(self) -> bool:
        return self.whom != "foe" or self.gives in ("healing", "temporary")

    @property
    def covers_area(self) -> bool:
        """One roll is for several targets."""
        return (
            self.area
            or self.targets > 1
            or bool(self.higher_targets and self.rolls == 1)
            or (self.allows_save and not self.targets)
        )

    @property
    def allows_save(self) -> bool:
        return self.resolution.startswith("save") and not self.sequence
