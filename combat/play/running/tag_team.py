"""Runs a tag team's attack: two rolls, of which one counts, and the damage of both as one blow."""

from dataclasses import replace

from ...log.entries import DeclaredAttack, Joiner, Report
from ...log.scene import Scene
from ...rules import reactions
from ...rules.attack import used_up
from ...rules.creature import Status, ruling
from ...rules.dice.throwing import Dice, DiceNeeded
from ...rules.expression import Part, Sum
from ...rules.resolve import roll_to_hit
from ...rules.ruleset import SomeAttack
from ...rules.terms import Outcome
from ...rules.wording import Phrase
from .attacks import learned, opening_of, pay_for_attack, taken
from .leaving import begin_spell, keep_up, leave
from .spreading import spread_out
from .strikes import Strike, overruled
from .teamwork import choose, dice_of
from .unfolding import Unfolding

JOINS = Phrase("joins_tag_team", "joins in with {weapon}.")


def run_tag_team(
    scene: Scene, declared: DeclaredAttack, partner: Joiner, dice: Dice, saves: Dice, public: bool
) -> Report:
    card, first = Unfolding(scene, declared, saves), opening_of(scene, declared)
    pay_for_attack(card, first, declared)
    begin_spell(card, first.ability, declared.actor, declared.sustained)
    second = _joining(card, declared, partner)
    notes, options = card.take_notes(), reactions.switched_on(taken(scene, declared, 0), "hit", "damage")
    answers = [each for each in declared.answers if not each.save_id]
    strike = Strike(card, replace(first, options=first.options.but(**options)), dice, answers=answers)
    rolls = {declared.actor: strike.roll()}
    second = replace(second, target=strike.attack.target)
    rolls[partner.who] = roll_to_hit(scene.rules, second, dice_of(scene, partner, dice))
    card.apply(ruling(*used_up(second)))
    result, unused = choose(card, declared, rolls)
    if public and not declared.verdicts:
        card.apply(ruling(*learned(scene, strike.attack if result is rolls[declared.actor] else second, result)))
    strike.attack = replace(strike.attack, boosts=(*strike.attack.boosts, _damage_of(scene, second)))
    result = strike.finish(overruled(result, declared.verdicts.get(0)), declared.damages.get(0))
    if result.outcome.lands and not (second.weapon.then_save or second.weapon.concentration):
        leave(card, second.ability, partner.who, second.target.key)
    spread_out(card, declared, [result])
    keep_up(card, first.ability, declared.actor, first.options.slot, declared.sustained)
    for attack in (first, second):
        card.apply(scene.rules.aftermath(replace(attack, table=card.scene.table), result.outcome))
    return Report(
        actor=declared.actor,
        title=declared.weapon,
        results=(replace(result, saves=(unused, *result.saves)),),
        shared=True,
        notes=notes + card.take_notes(),
        effects=tuple(card.effects),
        awaiting=DiceNeeded(card.awaiting).dice,
    )


def _joining(card: Unfolding, declared: DeclaredAttack, partner: Joiner) -> SomeAttack:
    """The partner's attack, paid for. What goes with their own hits is left out."""
    theirs = DeclaredAttack(
        actor=partner.who, weapon=partner.weapon, stats=partner.stats, options=partner.options, targets=declared.targets
    )
    attack = opening_of(card.scene, theirs)
    card.apply(ruling(attack.actor.note(JOINS, weapon=partner.weapon)))
    pay_for_attack(card, attack, theirs)
    return replace(attack, actor=replace(attack.actor, abilities=()))


def _damage_of(scene: Scene, attack: SomeAttack) -> Status:
    """As an effect on the other's blow, so that a critical counts its dice too."""
    terms = (each for each in scene.rules.damage(attack, Outcome("hit")) if each.counted)
    dice = Sum(tuple(Part(each.amount, each.sign, each.type) for each in terms if each.amount is not None))
    return Status(attack.name, damage=str(dice), key=f"{attack.actor.key} joins")
