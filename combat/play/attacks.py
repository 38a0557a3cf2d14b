"""Attacking, alone or as a group."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..log.entries import DeclaredAttack, Stats
from ..log.scene import Scene
from ..log.sheets import CarriedWeapon
from ..log.sight import Sight
from ..rules.attack import Options, Weapon
from ..rules.creature import Note, note_on, ruling
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused
from ..rules.wording import Phrase
from .command import Command, Context, check_targets, played
from .options import check_options
from .rolling import USUAL, RollSettings, roll

HOLDS_BACK = Phrase("holds_back", "does not attack: its target has fallen.")
SITS_OUT = Phrase("sits_out", "cannot join the attack.")


@dataclass(frozen=True)
class Attack(Command):
    for_players = True

    actor: str
    weapon: str
    targets: tuple[str, ...]
    options: Options
    target_options: Mapping[str, Options] = field(default_factory=dict)
    settings: RollSettings = USUAL

    def check(self, sight: Sight) -> None:
        played(sight, self.actor)
        check_targets(sight, self.targets)
        check_own_blast(self.actor, carried(sight.scene, self.actor, self.weapon).stats, self.targets)
        for options in (self.options, *self.target_options.values()):
            check_options(sight, options)

    def carry_out(self, context: Context) -> None:
        weapon = carried(context.scene, self.actor, self.weapon)
        declared = DeclaredAttack(
            actor=self.actor,
            weapon=weapon.name,
            weapon_key=weapon.key,
            stats=weapon.stats.as_json(),
            options=self.options.as_json(),
            targets=self.targets,
            target_options={
                key: own for key, each in self.target_options.items() if (own := differing(each, self.options))
            },
        )
        roll(context, "attack", declared, self.settings, rolled=f"attack {weapon.key}")


@dataclass(frozen=True)
class GroupAttack(Command):
    """A card for each attacker. One that cannot attack, or whose target has just fallen, is left out."""

    aims: Mapping[str, str]
    """Each attacker's target."""
    weapon: str
    """By name, since each has its own."""
    options: Options
    settings: RollSettings = USUAL

    def check(self, sight: Sight) -> None:
        if not self.aims:
            raise Refused("Give at least one of them a target.")
        for actor, target in self.aims.items():
            played(sight, actor)
            check_targets(sight, (actor, target))

    def carry_out(self, context: Context) -> None:
        before, left_out, refusals = context.scene, list[Note](), []
        for actor, target in self.aims.items():
            if has_fallen(before, context.scene, target):
                left_out.append(note_on(actor, HOLDS_BACK))
                continue
            try:
                self._roll(context, actor, target)
            except Refused as refusal:
                refusals.append(refusal)
                left_out.append(note_on(actor, SITS_OUT))
        if len(refusals) == len(self.aims):
            raise refusals[0]
        if left_out:
            context.record(ruling(*left_out), secrecy=self.settings.secrecy)

    def _roll(self, context: Context, actor: str, target: str) -> None:
        """Real dice are asked for under their attacker's key and name."""
        weapon = next((each for each in context.scene.weapons(actor) if each.name == self.weapon), None)
        prefix, name = f"{actor}/", context.scene.members[actor].name
        if weapon is None:
            raise Refused(f"{name} has no {self.weapon}.")
        typed = {key.removeprefix(prefix): face for key, face in self.settings.typed.items() if key.startswith(prefix)}
        try:
            Attack(actor, weapon.key, (target,), self.options, {}, replace(self.settings, typed=typed)).carry_out(
                context
            )
        except DiceNeeded as needed:
            raise DiceNeeded(
                replace(die, key=prefix + die.key, name=f"{name}: {die.name}") for die in needed.dice
            ) from None


def has_fallen(before: Scene, after: Scene, key: str) -> bool:
    """Whether it has dropped, or died, in between."""
    was, now = before.creature(key), after.creature(key)
    return (now.is_down and not was.is_down) or (now.is_out and not was.is_out)


def carried(scene: Scene, actor: str, key: str) -> CarriedWeapon:
    for weapon in scene.weapons(actor):
        if weapon.key == key:
            return weapon
    raise Refused("That weapon is no longer on the sheet.")


def possible_targets(sight: Sight, actor: str, weapon: Weapon | None) -> list[str]:
    """A caster can be in their own blast. With no weapon, anyone can be chosen."""
    return [each.key for each in sight.members if each.key != actor or weapon is None or weapon.covers_area]


def check_own_blast(actor: str, weapon: Weapon, targets: tuple[str, ...]) -> None:
    if actor in targets and not weapon.covers_area:
        raise Refused("Only an attack on an area can catch its own attacker.")


def differing(own: Options, usual: Options) -> Stats:
    """One target's options, where they are not the attack's."""
    return {name: own.fields[name].write(value) for name, value in own.given.items() if value != usual[name]}
