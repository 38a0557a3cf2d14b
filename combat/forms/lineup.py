"""Who attacks whom, and with what: as chosen on the form, or else the likeliest."""

from dataclasses import dataclass

from django.http import QueryDict

from ..display.turns import acting
from ..log.scene import Scene
from ..log.sheets import CarriedWeapon, Member
from ..log.sight import Sight
from ..play.attacks import possible_targets, worth_listing
from ..rules.attack import Weapon
from ..rules.ruleset import SomeAttack, SomeCreature
from ..rules.teamwork import is_group_attack
from .options import readable_options

TOGETHER = "all-"
"""Before a key: that character and the rest of its group."""
NOBODY = "none"
ALL_AT = "all_at"
"""A field that gives a whole group the same target."""


@dataclass(frozen=True)
class Lineup:
    choices: dict[str, list[Member]]
    """Everyone that this viewer could attack with, alone or together."""
    choice: str
    weapons: tuple[CarriedWeapon, ...]
    weapon: CarriedWeapon
    targets: list[str]
    """Everyone who could be attacked, likeliest first."""
    likely: list[str]
    """Those on the other side who still stand; or if there are none, everyone."""
    aims: dict[str, list[str]]
    """The targets chosen, by the name of their field. A group has a field for each of its members."""
    attack: SomeAttack
    """The first attacker's attack on the first target, which the options and the odds are for."""
    extras: frozenset[str] = frozenset()
    """The keys of weapons and targets that everyone has, and seldom wants. They come last."""

    @property
    def attackers(self) -> list[Member]:
        return self.choices[self.choice][: 1 if is_group_attack(self.weapon.stats) else None]

    @property
    def together(self) -> bool:
        return len(self.attackers) > 1


def lineup_of(sight: Sight, data: QueryDict) -> Lineup | None:
    """None if there is nobody to attack with, or nobody to attack."""
    scene, choices = sight.scene, _attacker_choices(sight, data.get("actor", ""))
    if not choices:
        return None
    choice = data.get("actor", "") if data.get("actor") in choices else _likeliest(sight, choices)
    attackers = choices[choice]
    actor = attackers[0]
    together = [each.key for each in attackers] if len(attackers) > 1 else []
    weapons = tuple(each for each in scene.weapons(actor.key) if not (together and each.stats.whom == "self"))
    if actor.role == "npc":
        # It is what a monster does on most turns.
        weapons = tuple(sorted(weapons, key=lambda each: not each.stats.sequence))
    weapon = next((each for each in weapons if each.key == data.get("weapon")), weapons[0])
    if is_group_attack(weapon.stats):
        # It is one roll, which the others join.
        attackers, together = attackers[:1], []

    possible = [key for key in possible_targets(sight, actor.key, weapon.stats) if key not in together]
    others = (scene.creature(key) for key in possible if key not in scene.scenery)
    unlikely = {each.key: _unlikely(scene, actor, weapon.stats, each) for each in others}
    targets = sorted(unlikely, key=unlikely.__getitem__)
    if not targets or (targets == [actor.key] and not weapon.stats.helps):
        return None
    likely = [key for key in targets if not any(unlikely[key])] or targets
    scenery = (
        [] if together else [key for key in worth_listing(possible, data.getlist("target")) if key in scene.scenery]
    )
    targets = [*targets, *scenery]
    aims = _group_aims(attackers, targets, likely, data) if len(attackers) > 1 else _aims(targets, likely, data)
    first = next((keys[0] for keys in aims.values() if keys not in ([], [NOBODY])), likely[0])
    attack = scene.attack(actor.key, weapon.stats, readable_options(scene.rules.options, data), first, weapon.name)
    return Lineup(
        choices, choice, weapons, weapon, targets, likely, aims, attack, scene.implied(actor.key) | {*scenery}
    )


def _unlikely(scene: Scene, actor: Member, weapon: Weapon, target: SomeCreature) -> tuple[bool, ...]:
    """Friends come first for healing and help."""
    if weapon.helps:
        return target.role != actor.role, target.is_out
    is_unknown = actor.role == "pc" and scene.is_hidden(target.key)
    return target.key == actor.key, target.role == actor.role, target.is_down, is_unknown


def _attacker_choices(sight: Sight, chosen: str) -> dict[str, list[Member]]:
    """Each character that this viewer plays; and before the first of a group, all of it that can still act."""
    scene, choices = sight.scene, {}
    mine = sorted((each for each in sight.members if sight.viewer.plays(each.key)), key=lambda each: each.role == "pc")
    groups: dict[str, list[Member]] = {}
    for member in mine:
        creature = scene.creature(member.key) if member.group else None
        # A form that was drawn before its group's first member was stunned still goes by that one's key.
        able = creature and not creature.is_out and (not creature.helpless or chosen == TOGETHER + member.key)
        if able and not scene.is_hidden(member.key):
            groups.setdefault(member.group, []).append(member)
    for member in mine:
        group = groups.get(member.group, [])
        if len(group) > 1 and group[0] is member:
            choices[TOGETHER + member.key] = group
        choices[member.key] = [member]
    return choices


def _likeliest(sight: Sight, choices: dict[str, list[Member]]) -> str:
    turn = set(acting(sight)[0])
    first = {key: sight.scene.creature(members[0].key) for key, members in choices.items()}
    # One who cannot act comes after those of its kind who can.
    standing = sorted(
        (key for key, each in first.items() if not each.is_out), key=lambda key: bool(first[key].helpless)
    )
    in_turn = [key for key in standing if {each.key for each in choices[key]} <= turn]
    alone = [key for key in standing if not key.startswith(TOGETHER)]
    return (in_turn or alone or list(choices))[0]


def _still_meant(key: str, likely: list[str], data: QueryDict) -> bool:
    # `aimed` holds those that were likely when the form was drawn. One of them that has since fallen gives way
    # to the next; one that was picked while down, or an ally, was picked on purpose.
    return key in likely or key not in data.get("aimed", "")


def _aims(targets: list[str], likely: list[str], data: QueryDict) -> dict[str, list[str]]:
    still = (key for key in data.getlist("target") if _still_meant(key, likely, data))
    # Where targets are ticked, all can be unticked on the way to choosing others.
    unticked = "target" not in data and data.get("ticks_for") == data.get("weapon") is not None
    return {"target": [key for key in still if key in targets] or ([] if unticked else likely[:1])}


def _group_aims(group: list[Member], targets: list[str], likely: list[str], data: QueryDict) -> dict[str, list[str]]:
    chosen = {name: data.get(ALL_AT) or data.get(name, "") for name in (f"target-{each.key}" for each in group)}
    meant = [key for key in targets if _still_meant(key, likely, data)]
    return {
        name: [key if key in (*meant, NOBODY) else likely[place % len(likely)]]
        for place, (name, key) in enumerate(chosen.items())
    }
