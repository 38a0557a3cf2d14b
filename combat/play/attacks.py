"""Attacking, alone or as a group."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..log.entries import DeclaredAttack, Part, Stats
from ..log.scene import Scene
from ..log.sheets import CarriedWeapon
from ..log.sight import Sight
from ..rules.abilities.owned import key_of, means_fists
from ..rules.attack import Options, Weapon
from ..rules.creature import Note, note_on, ruling
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import Refused
from ..rules.resolve import plan_attack
from ..rules.ruleset import SomeAttack
from ..rules.scenery import is_scenery
from ..rules.wording import Phrase
from .cards.saves import roll_for_the_fallen
from .command import Command, Context, check_targets, played
from .options import check_options
from .rolling import USUAL, RollSettings, roll
from .running.attacks import has_fallen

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
        if not sight.viewer.is_gm and (owed := sight.scene.owed(self.actor)):
            raise Refused(f"Roll your {next(iter(owed.values()))} first: it may change what you can do.")
        check_targets(sight, self.targets)
        check_own_blast(self.actor, carried(sight.scene, self.actor, self.weapon).stats, self.targets)
        for options in (self.options, *self.target_options.values()):
            check_options(sight, options)

    def afterwards(self, context: Context) -> None:
        roll_for_the_fallen(context)

    def carry_out(self, context: Context) -> None:
        scene = context.scene
        weapon = carried(scene, self.actor, self.weapon)
        attack = scene.attack(self.actor, weapon.stats, self.options, self.targets[0], weapon.name)
        declared = DeclaredAttack(
            actor=self.actor,
            weapon=weapon.name,
            weapon_key=weapon.key,
            stats=scene.rules.loaded(attack).but(text="").as_json(),
            parts=parts_of(scene, self.actor, weapon),
            sustained=attack.sustained_slot is not None,
            disguised=not weapon.stats.is_plain and (scene.is_hidden(self.actor) or bool(scene.alias(self.actor))),
            options=attack.options.as_json(),
            targets=self.targets,
            target_options={
                key: own for key, each in self.target_options.items() if (own := differing(each, self.options))
            },
        )
        if len(self.targets) > 1:
            check_each_target(context.sight, attack, declared)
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

    def afterwards(self, context: Context) -> None:
        roll_for_the_fallen(context)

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


def check_each_target(sight: Sight, attack: SomeAttack, declared: DeclaredAttack) -> None:
    """Where one target's own options forbid the attack, such as total cover, the refusal names it."""
    rules = sight.scene.rules
    plan_attack(rules, attack)
    for key in (key for key in declared.targets if key in declared.target_options):
        options = attack.options.but(**rules.options.read(declared.target_options[key]).given)
        try:
            plan_attack(rules, replace(attack, target=sight.scene.creature(key), options=options))
        except Refused as reason:
            raise Refused(f"{sight.name(key)}: {reason}") from None


def parts_of(scene: Scene, actor: str, ability: CarriedWeapon) -> tuple[Part, ...]:
    """The attacks of a Multiattack, in order."""
    if not ability.stats.sequence:
        return ()
    own = {key_of(each.name): each for each in scene.weapons(actor) if not each.stats.sequence}
    strikes = (each for each in own.values() if each.key not in scene.implied(actor))
    fists = next((each for each in strikes if each.stats.kind == "unarmed"), scene.fists)
    parts = []
    for name, count in ability.stats.sequence:
        if (found := own.get(key_of(name), fists if means_fists(name) else None)) is None:
            raise Refused(f"{ability.name} uses {name}, which is not on the sheet.")
        loaded = scene.rules.loaded(scene.attack(actor, found.stats, scene.rules.options(), actor, found.name))
        parts += [Part(name=found.name, stats=loaded.but(text="").as_json())] * count
    return tuple(parts)


def carried(scene: Scene, actor: str, key: str) -> CarriedWeapon:
    for weapon in scene.weapons(actor):
        if weapon.key == key:
            return weapon
    raise Refused("That weapon is no longer on the sheet.")


def possible_targets(sight: Sight, actor: str, weapon: Weapon | None) -> list[str]:
    """A caster can be in their own blast. With no weapon, anyone can be chosen."""
    if weapon and weapon.whom == "self":
        return [actor]
    keys = [each.key for each in sight.members if each.key != actor or weapon is None or _reaches_self(weapon)]
    return [*keys, *sight.scene.scenery] if weapon and _reaches_scenery(weapon) else keys


def worth_listing(keys: list[str], chosen: Iterable[str]) -> list[str]:
    """Of objects and places, the first two stand for all, until one is chosen."""
    rest = [] if any(map(is_scenery, chosen)) else list(filter(is_scenery, keys))[2:]
    return [key for key in keys if key not in rest]


def _reaches_scenery(weapon: Weapon) -> bool:
    """Objects and places make no saves, and cannot be helped."""
    return weapon.rolls_to_hit or bool(weapon.sequence)


def _reaches_self(weapon: Weapon) -> bool:
    return weapon.covers_area or weapon.helps


def check_own_blast(actor: str, weapon: Weapon, targets: tuple[str, ...]) -> None:
    if weapon.whom == "self" and targets != (actor,):
        raise Refused("That can be used only on oneself.")
    if any(map(is_scenery, targets)) and not _reaches_scenery(weapon):
        raise Refused("Only an attack roll can be aimed at an object or a place.")
    if actor in targets and not _reaches_self(weapon):
        raise Refused("Only an attack on an area can catch its own attacker.")


def differing(own: Options, usual: Options) -> Stats:
    """One target's options, where they are not the attack's."""
    return {name: own.fields[name].write(value) for name, value in own.given.items() if value != usual[name]}
