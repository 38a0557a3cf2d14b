"""Runs an attack, or any other ability: pays for it, and strikes each of its targets in turn."""

from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from ...log.entries import DeclaredAttack, DeclaredRoll, Report, Stats
from ...log.scene import Scene
from ...log.state import set_standing
from ...rules import reactions
from ...rules.abilities.costs import can_pay, usual_slot
from ...rules.abilities.lasting import sustaining
from ...rules.abilities.owned import Owned
from ...rules.creature import MAX_DEFENSE, ruling
from ...rules.dice.throwing import Dice, DiceNeeded, Die
from ...rules.errors import Refused, RulesError
from ...rules.resolve import Result, defense_bonus, most_targets, plan_attack, shots_of
from ...rules.ruleset import Reaction, SomeAttack, SomeCreature
from ...rules.terms import Outcome
from ...rules.tracks import Effect, Gauge
from ...rules.wording import Phrase
from .blows import settled, unknown_types
from .leaving import begin_spell, keep_up
from .scenery import AmongScenery, as_aimed, diverted
from .spreading import spread_out
from .strikes import Strike, overruled
from .unfolding import PrefixedDice, Unfolding

SHOT_KEY = "Shot {}: "
"""Released logs hold dice under this, so it stays whatever a shot comes to be called."""

OUT_OF_TURN = Phrase("out_of_turn", "acts out of turn.")
HAS_FALLEN = Phrase("has_fallen", "has fallen, so this is not rolled.")


class Shot(NamedTuple):
    ability: Owned
    target: str
    number: int = 0
    """Among beams, darts or the attacks of a Multiattack, which have dice of their own. 0 where dice are shared."""

    @property
    def prefix(self) -> str:
        """The first has the keys of a single attack, so adding a beam keeps its faces."""
        return SHOT_KEY.format(self.number) if self.number > 1 else ""


def run_attack(scene: Scene, declared: DeclaredAttack, dice: Dice, saves: Dice, public: bool) -> Report:
    card, opening = AmongScenery(scene, declared, saves), opening_of(scene, declared)
    shots = _shots(scene, opening, declared)
    pay_for_attack(card, opening, declared)
    card.apply(ruling(*unknown_types(scene, (part.type for part in opening.options.extra_damage.parts))))
    is_legendary = opening.weapon.spends.casefold().startswith("legendary")
    if scene.fight.shown_turn and not opening.in_turn and not is_legendary:
        card.apply(ruling(opening.actor.note(OUT_OF_TURN)))
    for place, shot in enumerate(shots):
        card.apply(reactions.raised(taken(scene, declared, place), shot.target))
    begin_spell(card, opening.ability, declared.actor, declared.sustained)
    notes, results, needed = card.take_notes(), [], list[Die]()
    for place, shot in enumerate(shots):
        try:
            results.append(_shoot(card, declared, opening, shot, place, dice, public))
        except DiceNeeded as more:
            needed += more.dice
    if needed:
        raise DiceNeeded(needed)
    spread_out(card, declared, results)
    keep_up(card, opening.ability, declared.actor, opening.options.slot, declared.sustained)
    if opening.weapon.concentration:
        card.apply(settled(card.scene.creature(declared.actor)))
    if not declared.parts:
        best = max((result.outcome for result in results), key=lambda outcome: (outcome.critical, outcome.lands))
        card.apply(scene.rules.aftermath(opening, best))
    return Report(
        actor=declared.actor,
        title=declared.weapon,
        results=tuple(results),
        shared=not shots[0].number,
        notes=notes + card.take_notes(),
        effects=tuple(card.effects),
        awaiting=DiceNeeded(card.awaiting).dice,
    )


def opening_of(scene: Scene, declared: DeclaredAttack) -> SomeAttack:
    """The attack as it was declared, on its first target. Raises Refused if the rules forbid it."""
    rerolling = reactions.switched_on(taken(scene, declared, 0), "own_roll")
    options = scene.rules.options.read(declared.options).but(**rerolling)
    ability = _ability(scene, declared.weapon, declared.stats)
    weapon, going = ability.stats, scene.state.get(declared.actor, {}).get(sustaining(ability).track)
    if declared.sustained and (going is None or going.get("slot", 0) != options.slot):
        raise Refused(f"{declared.weapon} was not still going, at that slot.")
    attack = scene.attack(declared.actor, weapon.but(sustained=False), options, declared.targets[0], declared.weapon)
    attack = replace(attack, weapon=weapon, sustained_slot=options.slot if declared.sustained else None)
    plan_attack(scene.rules, attack)
    return attack


def _ability(scene: Scene, name: str, stats: Stats) -> Owned:
    """As much of it as today's rules can read."""
    weapon = scene.rules.weapon.salvage(stats)[0]
    try:
        weapon.validate()
    except RulesError as error:
        raise Refused(f"{name} can no longer be rolled as it was ({error})") from None
    return Owned("", name, weapon)


def pay_for_attack(card: Unfolding, opening: SomeAttack, declared: DeclaredAttack) -> None:
    card.apply(card.rules.costs(opening))
    if not declared.sustained:
        card.pay(declared.actor, opening.ability, opening.options.slot, opening.options.amount)
    for ability in () if declared.parts else opening.chosen:
        card.pay(declared.actor, ability, usual_slot(opening.actor, ability), amount=1)


def _shots(scene: Scene, attack: SomeAttack, declared: DeclaredAttack) -> list[Shot]:
    """Beams, darts and a Multiattack's attacks go round the targets in turn."""
    targets, most = declared.targets, most_targets(scene.rules, attack)
    if most is not None and len(targets) > most:
        raise Refused(f"This attack has {'one target' if most == 1 else f'at most {most} targets'}.")
    parts = [_ability(scene, each.name, each.stats) for each in declared.parts]
    if not parts and shots_of(scene.rules, attack) == 1:
        return [Shot(attack.ability, key) for key in targets]
    parts = parts or [attack.ability] * shots_of(scene.rules, attack)
    return [Shot(each, targets[place % len(targets)], place + 1) for place, each in enumerate(parts)]


def _shoot(
    card: Unfolding, declared: DeclaredAttack, opening: SomeAttack, shot: Shot, place: int, dice: Dice, public: bool
) -> Result:
    scene, name = card.start, shot.ability.name if declared.parts else ""
    for key in (shot.target, declared.actor) if declared.parts else (declared.actor,) if shot.number else ():
        if has_fallen(scene, card.scene, key):
            return Result(Outcome(""), shot.target, name=name, notes=(scene.creature(key).note(HAS_FALLEN),))
    if declared.parts:
        card.pay(declared.actor, shot.ability, usual_slot(opening.actor, shot.ability), amount=1)
    reacted = taken(scene, declared, place)
    own_options = scene.rules.options.read(declared.target_options.get(shot.target, {})).given
    attack = replace(
        opening,
        actor=_attacker(card, opening) if place or opening.weapon.concentration else opening.actor,
        weapon=as_aimed(shot.ability.stats, shot.target),
        name=shot.ability.name,
        target=card.scene.creature(shot.target),
        options=opening.options.but(**{**own_options, **reactions.switched_on(reacted, "hit", "damage")}),
    )
    if declared.parts:
        attack = _with_options_paid(card, attack)
    # Dice with the same keys show the same faces, which is how several targets share one roll.
    own = PrefixedDice(dice, shot.prefix, f"{name or 'Shot'} {shot.number}: ") if shot.number else dice
    answers = [each for each in declared.answers if each.place == place and not each.save_id]
    strike = Strike(card, attack, own, shot.prefix, answers, reactions.switched_on(reacted, "failed_save"))
    result = strike.roll()
    if public and place not in declared.verdicts:
        card.apply(ruling(*learned(scene, strike.attack, result)))
    result, ruled = overruled(result, declared.verdicts.get(place)), declared.damages.get(place)
    result = diverted(strike, result, ruled) or strike.finish(result, ruled)
    if declared.parts:
        card.apply(scene.rules.aftermath(attack, result.outcome))
    return replace(result, name=name)


def _with_options_paid(card: Unfolding, attack: SomeAttack) -> SomeAttack:
    """Each attack of a Multiattack pays for the options that fit it, for as long as it can."""
    key, paid = attack.actor.key, []
    for ability in attack.chosen:
        if can_pay(card.scene.creature(key), card.scene.table, ability, card.start.clock):
            card.pay(key, ability, usual_slot(card.scene.creature(key), ability), amount=1)
            paid.append(ability.key)
    return replace(attack, options=attack.options.but(using=tuple(paid)))


def _attacker(card: Unfolding, opening: SomeAttack) -> SomeCreature:
    """With the ruleset's own tracks as they were before it paid, and all else as it now is."""
    key, before = opening.actor.key, opening.actor.values
    now = card.scene.state.get(key, {})
    values = {track: value for track, value in before.items() if ":" not in track}
    values |= {track: value for track, value in now.items() if ":" in track}
    return opening.actor if values == before else card.start.creature_with(key, {key: values})


def has_fallen(before: Scene, after: Scene, key: str) -> bool:
    """Whether it has dropped, or died, in between."""
    was, now = before.creature(key), after.creature(key)
    return (now.is_down and not was.is_down) or (now.is_out and not was.is_out)


def taken(scene: Scene, declared: DeclaredRoll, place: int) -> list[Reaction]:
    """The reactions to one of a card's results."""
    return [each for each in scene.rules.reactions if (each.key, place) in declared.reactions]


def learned(scene: Scene, attack: SomeAttack, result: Result) -> list[Effect]:
    """Narrows the range in which the table knows a foe's defense to lie: those that give the same verdict."""
    if not result.roll or result.saving or attack.target.is_pc or not attack.actor.is_pc:
        return []
    plan = plan_attack(scene.rules, attack)
    if not plan.telling:
        return []
    key, roll, bonus = attack.target.key, result.roll, defense_bonus(plan)
    throw, real, standing = roll.against(0), attack.target.sheet.defense, scene.standing(key)

    def agrees(defense: int) -> bool:
        return plan.judge(throw._replace(defense=defense + bonus)) == result.outcome

    # Verdicts change at most a few times as the defense rises, and never change back.
    low = bisect_left(range(real), True, key=agrees)
    high = real + bisect_left(range(real + 1, MAX_DEFENSE + 1), True, key=lambda defense: not agrees(defense))
    # Once the GM has changed the defense, what was known of the old one would only mislead.
    still_true = standing.seen_low <= real <= standing.seen_high
    return [
        *([] if still_true else set_standing(key, seen_low=None, seen_high=None)),
        Effect("raise", key, (Gauge("seen_low", 0, MAX_DEFENSE),), low),
        Effect("lower", key, (Gauge("seen_high", MAX_DEFENSE, MAX_DEFENSE),), high),
    ]
