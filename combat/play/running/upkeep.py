"""What happens by itself as a turn starts or ends: damage and healing, recharges, and repeated saves."""

from collections.abc import Iterator
from dataclasses import replace

from ...log.entries import DeclaredUpkeep, Report
from ...log.scene import Scene
from ...rules.abilities.costs import can_pay, usual_slot
from ...rules.abilities.owned import Owned
from ...rules.attack import HEALING, Blow
from ...rules.creature import Status, ruling, stopped
from ...rules.damage import DAMAGE, land, own_terms, typed_terms
from ...rules.dice.notation import parse
from ...rules.dice.throwing import Dice
from ...rules.resolve import Result
from ...rules.ruleset import SomeBlow, SomeCreature
from ...rules.terms import Outcome, Tally, Term, roll_terms, total_of
from ...rules.tracks import USES, put
from ...rules.wording import Phrase
from .answered import answered
from .blows import LOSES, after_blow, wounds
from .leaving import benefit, leave
from .unfolding import PrefixedDice, Unfolding

SKIPS = Phrase("skips_ability", "goes without {name} this turn.")
TITLES = {"start": "as the turn starts", "recharge": "recharge", "end": "as the turn ends"}


def is_due(scene: Scene, declared: DeclaredUpkeep) -> bool:
    creature = scene.creature(declared.actor)
    if creature.is_out:
        return False
    if declared.moment == "start":
        return bool(_ticking(creature) or _starting(scene, creature))
    return bool(_spent(creature) if declared.moment == "recharge" else _repeated(scene, creature))


def _ticking(creature: SomeCreature) -> list[Status]:
    return [each for each in creature.effects if each.each_turn]


def _starting(scene: Scene, creature: SomeCreature) -> list[Owned]:
    """Healing is left out while there is nothing to heal."""
    found = (each for each in creature.abilities if each.stats.when == "turn_start")
    unhurt = creature["hp"] == creature.tracks["hp"].most
    return [
        each
        for each in found
        if (each.stats.while_down or not creature.is_down)
        and (stopped(each.name).track in creature.values or not (unhurt and each.stats.gives == "healing"))
        and can_pay(creature, scene.table, each, scene.clock)
    ]


def _spent(creature: SomeCreature) -> list[Owned]:
    return [each for each in creature.abilities if each.stats.per == "recharge" and not creature[USES + each.name]]


def _repeated(scene: Scene, creature: SomeCreature) -> list[Status]:
    return [each for each in creature.statuses if each.repeat in scene.rules.check]


def run_upkeep(scene: Scene, declared: DeclaredUpkeep, dice: Dice) -> Report:
    card = Unfolding(scene, declared, dice)
    step = {"start": _start, "recharge": _recharge, "end": _end}[declared.moment]
    results = tuple(replace(each, notes=card.take_notes()) for each in step(card, scene.creature(declared.actor)))
    return Report(
        actor=declared.actor,
        title=TITLES[declared.moment],
        results=results,
        notes=card.take_notes(),
        effects=tuple(card.effects),
    )


def _start(card: Unfolding, creature: SomeCreature) -> Iterator[Result]:
    for ability in _starting(card.start, creature):
        if (mark := stopped(ability.name).track) in creature.values:
            card.apply(ruling(put(creature.key, mark, None), creature.private_note(SKIPS, name=ability.name)))
            continue
        slot = usual_slot(creature, ability)
        card.pay(creature.key, ability, slot, amount=1)
        leave(card, ability, creature.key, creature.key)
        yield _tick(card, creature.key, ability.name, ability.stats.gives, own_terms(ability, creature, creature, slot))
    for status in _ticking(creature):
        terms = typed_terms(DAMAGE, parse(status.each_turn).dice)
        yield _tick(card, creature.key, status.name, "healing" if terms[0].type == HEALING else "damage", terms)


def _tick(card: Unfolding, key: str, name: str, gives: str, terms: list[Term]) -> Result:
    creature, prefix = card.scene.creature(key), f"{name.casefold()} "
    result, dice = Result(Outcome(""), key, name=name), PrefixedDice(card.saves, prefix, "")
    if gives == "nothing" or creature.is_out:
        return result
    if gives != "damage":
        return replace(result, healing=benefit(card, gives, terms, key, dice))
    damage = land(roll_terms(terms, dice), creature, card.rules.resist)
    by_type = {portion.type: portion.dealt for portion in damage.portions}
    blow: SomeBlow = Blow(
        target=creature, by_type=by_type, house=card.start.house, answered=answered(card.declared, key, name)
    )
    card.apply(wounds(card.scene, blow))
    return replace(result, damage=damage, saves=after_blow(card, key, damage.dealt, prefix))


def _recharge(card: Unfolding, creature: SomeCreature) -> Iterator[Result]:
    for ability in _spent(creature):
        rolled = roll_terms([Term("", parse("1d6").dice, key=ability.key)], card.saves)
        total, needed = total_of(rolled), ability.stats.recharge
        if total >= needed:
            card.apply(ruling(put(creature.key, USES + ability.name, None)))
        outcome = Outcome("success" if total >= needed else "failure")
        yield Result(outcome, roll=Tally(total, rolled), defense=needed, name=ability.name)


def _end(card: Unfolding, creature: SomeCreature) -> Iterator[Result]:
    key = creature.key
    for status in _repeated(card.start, creature):
        save = card.save(key, status.repeat, status.dc, f"{key} {status.key} ", status.name, spell=status.spell)
        if save.outcome.lands:
            card.apply(ruling(put(key, status.track, None), creature.note(LOSES, name=status.name)))
        yield save
