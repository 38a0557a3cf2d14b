"""Runs an attack against each of its targets, and works out its effects."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...log.entries import DeclaredAttack, DeclaredRoll, Report
from ...log.scene import Scene
from ...log.state import set_standing
from ...rules import reactions
from ...rules.attack import Weapon
from ...rules.creature import MAX_DEFENSE, Note, Ruling, note_on, ruling
from ...rules.damage import Damage, Portion
from ...rules.dice.throwing import Dice, DiceNeeded, Die
from ...rules.errors import Refused, RulesError
from ...rules.resolve import Result, blow_of, defense_bonus, plan_attack, roll_damage, roll_to_hit
from ...rules.ruleset import Reaction, SomeAttack, SomeBlow
from ...rules.terms import Outcome, Verdict
from ...rules.tracks import Effect, Gauge
from ...rules.wording import Phrase

SHOT_KEY = "Shot {}: "
"""Released logs hold dice under this, so it stays whatever a shot comes to be called."""

OVERRULED = "overruled by the GM"
OUT_OF_TURN = Phrase("out_of_turn", "acts out of turn.")
IS_DOWN = Phrase("is_down", "is down.")
NO_SUCH_TYPE = Phrase("no_such_type", "“{type}” is not a damage type in these rules.")


class ShotDice(Dice):
    """The dice of one beam or dart. The first has the keys of a single attack, so adding a beam keeps its faces."""

    def __init__(self, dice: Dice, place: int) -> None:
        super().__init__()
        self._dice = dice
        self._name = f"Shot {place + 1}: "
        self._key = SHOT_KEY.format(place + 1) if place else ""

    def throw(self, dice: Sequence[Die]) -> list[int]:
        return self._dice.throw([Die(self._key + die.key, self._name + die.name, die.sides) for die in dice])


def run_attack(scene: Scene, declared: DeclaredAttack, dice: Dice, saves: Dice, public: bool) -> Report:
    rules = scene.rules
    options = rules.options.read(declared.options).but(**reactions.switched_on(taken(scene, declared, 0), "own_roll"))
    opening = scene.attack(declared.actor, _weapon(scene, declared), options, declared.targets[0])
    plan_attack(rules, opening)
    made = rules.costs(opening).plus(ruling(*unknown_types(scene, (part.type for part in options.extra_damage.parts))))
    if scene.fight.shown_turn and not opening.in_turn:
        made = made.plus(ruling(opening.actor.note(OUT_OF_TURN)))
    volley, targets = _spread(opening, declared, rules.volley(opening))
    made = made.plus(*(reactions.raised(taken(scene, declared, place), key) for place, key in enumerate(targets)))
    scene = scene.after(made.effects)

    results, effects = [], list(made.effects)
    needed, awaiting = list[Die](), list[Die]()
    for place, key in enumerate(targets):
        answered = taken(scene, declared, place)
        own_options = rules.options.read(declared.target_options.get(key, {})).given
        defending = reactions.switched_on(answered, "hit", "damage")
        attack = replace(opening, target=scene.creature(key), options=options.but(**{**own_options, **defending}))
        # Dice with the same keys show the same faces, which is how several targets share one roll.
        own, theirs = (ShotDice(dice, place), ShotDice(saves, place)) if volley else (dice, saves)
        try:
            if attack.weapon.allows_save:
                result = roll_to_hit(rules, attack, theirs, f"{key} ", **reactions.switched_on(answered, "failed_save"))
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


def _weapon(scene: Scene, declared: DeclaredAttack) -> Weapon:
    """As much of it as today's rules can read."""
    weapon = scene.rules.weapon.salvage(declared.stats)[0]
    try:
        weapon.validate()
    except RulesError as error:
        raise Refused(f"{declared.weapon} can no longer be rolled as it was ({error})") from None
    return weapon


def _spread(attack: SomeAttack, declared: DeclaredAttack, shots: int) -> tuple[bool, list[str]]:
    """Whether each result has dice of its own, and its target. Beams and darts go round the targets in turn."""
    if len(declared.targets) > shots and (shots > 1 or not attack.weapon.covers_area):
        raise Refused(f"This attack has {'one target' if shots == 1 else f'at most {shots} targets'}.")
    if shots == 1:
        return False, list(declared.targets)
    return True, [declared.targets[shot % len(declared.targets)] for shot in range(shots)]


def taken(scene: Scene, declared: DeclaredRoll, place: int) -> list[Reaction]:
    """The reactions to one of a card's results."""
    return [each for each in scene.rules.reactions if (each.key, place) in declared.reactions]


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
    return harm.plus(ruling(target.note(IS_DOWN))) if falls else harm


def unknown_types(scene: Scene, typed: Iterable[str]) -> list[Note]:
    """A slip of the finger would otherwise switch a resistance off unnoticed."""
    unknown = (word for words in typed for word in scene.rules.damage_types.unknown_in(words))
    return [note_on("", NO_SUCH_TYPE, type=word) for word in dict.fromkeys(unknown)]


def _learned(scene: Scene, attack: SomeAttack, result: Result) -> list[Effect]:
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
