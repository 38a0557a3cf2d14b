"""Runs an attack against each of its targets, and works out its effects."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from ..log.entries import DeclaredAttack, DeclaredRoll, Report
from ..log.scene import Scene
from ..rules.creature import MAX_DEFENSE, Note, Ruling, ruling
from ..rules.damage import Damage, Portion
from ..rules.dice.throwing import Dice, DiceNeeded, Die
from ..rules.errors import Refused
from ..rules.resolve import Result, blow_of, defense_bonus, plan_attack, roll_damage, roll_to_hit
from ..rules.ruleset import SomeAttack, SomeBlow
from ..rules.terms import Outcome, Verdict
from ..rules.tracks import Effect, Gauge, put

OVERRULED = "overruled by the GM"


class Shot(Dice):
    """The dice of one beam or dart. The first has the keys of a single attack, so adding a beam keeps its faces."""

    def __init__(self, dice: Dice, place: int) -> None:
        super().__init__()
        self._dice = dice
        self._name = f"Shot {place + 1}: "
        self._key = self._name if place else ""

    def throw(self, dice: Sequence[Die]) -> list[int]:
        return self._dice.throw([Die(self._key + die.key, self._name + die.name, die.sides) for die in dice])


def run_attack(scene: Scene, declared: DeclaredAttack, dice: Dice, saves: Dice, public: bool) -> Report:
    rules = scene.rules
    options = rules.options.read(declared.options).but(**reaction_options(scene, declared, "own_roll"))
    opening = scene.attack(declared.actor, rules.weapon.read(declared.stats), options, declared.targets[0])
    plan_attack(rules, opening)
    made = rules.costs(opening)
    if scene.shown_turn and not opening.in_turn:
        made = made.plus(ruling(opening.actor.note("acts out of turn.")))
    volley, targets = _spread(opening, declared, rules.volley(opening))
    made = made.plus(_wards(scene, declared, targets))
    scene = scene.after(made.effects)

    results, effects = [], list(made.effects)
    needed, awaiting = list[Die](), list[Die]()
    for place, key in enumerate(targets):
        defending = reaction_options(scene, declared, "hit", place) | reaction_options(scene, declared, "damage", place)
        attack = replace(opening, target=scene.creature(key), options=options.but(**defending))
        # Dice with the same keys show the same faces, which is how several targets share one roll.
        own, theirs = (Shot(dice, place), Shot(saves, place)) if volley else (dice, saves)
        try:
            if attack.weapon.allows_save:
                saving = reaction_options(scene, declared, "failed_save", place)
                result = roll_to_hit(rules, attack, theirs, f"{key} ", **saving)
            else:
                result = roll_to_hit(rules, attack, own)
        except DiceNeeded as more:
            needed += more.dice
            continue
        learned = _learned(scene, attack, result) if public and place not in declared.verdicts else []
        result = overruled(result, declared.verdicts.get(place))
        try:
            result = _with_damage(scene, attack, result, own, declared.damages.get(place))
        except DiceNeeded as more:
            awaiting += more.dice
        harm = wounds(scene, blow_of(attack, result)) if result.damage else Ruling()
        results.append(replace(result, notes=harm.notes))
        effects += [*learned, *harm.effects]
        scene = scene.after(harm.effects) if place + 1 < len(targets) else scene
    if needed:
        raise DiceNeeded(needed)

    best = max((result.outcome for result in results), key=lambda outcome: (outcome.critical, outcome.lands))
    after = rules.aftermath(opening, best)
    return Report(
        actor=declared.actor,
        title=declared.weapon,
        results=tuple(results),
        shared=not volley,
        notes=made.notes + after.notes,
        effects=(*effects, *after.effects),
        awaiting=DiceNeeded(awaiting).dice,
    )


def _spread(attack: SomeAttack, declared: DeclaredAttack, shots: int) -> tuple[bool, list[str]]:
    """Whether each result has dice of its own, and its target. Beams and darts go round the targets in turn."""
    several = attack.weapon.area or attack.weapon.allows_save
    if len(declared.targets) > shots and (shots > 1 or not several):
        raise Refused(f"This attack has {'one target' if shots == 1 else f'at most {shots} targets'}.")
    if shots == 1:
        return False, list(declared.targets)
    return True, [declared.targets[shot % len(declared.targets)] for shot in range(shots)]


def reaction_options(scene: Scene, declared: DeclaredRoll, to: str, place: int = 0) -> dict[str, bool]:
    taken = (each for each in scene.rules.reactions if (each.key, place) in declared.reactions)
    return {each.option: True for each in taken if each.to == to and each.option}


def _wards(scene: Scene, declared: DeclaredAttack, targets: list[str]) -> Ruling:
    """Reactions such as Shield, which stay on the defender until their next turn."""
    return ruling(
        *(
            replace(reaction.status, until=(f"turn:{key}", "fight", "short")).on(key)
            for reaction in scene.rules.reactions
            for place, key in enumerate(targets)
            if reaction.status and (reaction.key, place) in declared.reactions
        )
    )


def overruled(result: Result, verdict: Verdict | None) -> Result:
    return replace(result, outcome=Outcome(verdict, OVERRULED, tone=result.outcome.tone)) if verdict else result


def _with_damage(scene: Scene, attack: SomeAttack, result: Result, dice: Dice, ruled: int | None) -> Result:
    if ruled is None:
        return roll_damage(scene.rules, attack, result, dice)
    kind = next((term.type for term in scene.rules.damage(attack, Outcome("hit"))), "")
    return replace(result, damage=Damage((), (Portion(kind, ruled, ruled),)))


def wounds(scene: Scene, blow: SomeBlow) -> Ruling:
    target, harm = blow.target, scene.rules.wound(blow)
    falls = not target.is_down and scene.after(harm.effects).creature(target.key).is_down
    return harm.plus(ruling(Note(target.key, "is down."))) if falls else harm


def _learned(scene: Scene, attack: SomeAttack, result: Result) -> list[Effect]:
    """Narrows the range in which the table knows a foe's defense to lie: those that give the same verdict."""
    if not result.roll or result.saving or attack.target.is_pc or not attack.actor.is_pc:
        return []
    plan = plan_attack(scene.rules, attack)
    if not plan.telling:
        return []
    key, roll, bonus = attack.target.key, result.roll, defense_bonus(plan)
    throw, real = roll.against(0), attack.target.sheet.defense

    def agrees(defense: int) -> bool:
        return plan.judge(throw._replace(defense=defense + bonus)) == result.outcome

    # Verdicts change at most a few times as the defense rises, and never change back.
    low = bisect_left(range(real), True, key=agrees)
    high = real + bisect_left(range(real + 1, MAX_DEFENSE + 1), True, key=lambda defense: not agrees(defense))
    # Once the GM has changed the defense, what was known of the old one would only mislead.
    outdated = not scene.value(key, "seen_low", 0) <= real <= scene.value(key, "seen_high", MAX_DEFENSE)
    return [
        *(put(key, track, None) for track in ("seen_low", "seen_high") if outdated),
        Effect("raise", key, (Gauge("seen_low", 0, MAX_DEFENSE),), low),
        Effect("lower", key, (Gauge("seen_high", MAX_DEFENSE, MAX_DEFENSE),), high),
    ]
