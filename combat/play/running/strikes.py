"""One ability on one target: its roll, its damage, its further saves, and what it leaves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...log.entries import Answer
from ...rules.abilities.lasting import effect_of
from ...rules.abilities.owned import Owned
from ...rules.attack import Rider, used_up
from ...rules.creature import ruling
from ...rules.damage import Damage, Portion, halved, land, own_terms
from ...rules.dice.throwing import Dice, DiceNeeded
from ...rules.further import UNAFFECTED, causes_of, further_save, is_exempt, is_unaffected
from ...rules.resolve import Result, blow_of, plan_attack, roll_damage, roll_to_hit, save_difficulty, share_taken
from ...rules.ruleset import SomeAttack
from ...rules.terms import Outcome, Verdict, roll_terms
from .blows import after_blow, wounds
from .leaving import begin_spell, benefit, keep_up, leave
from .unfolding import PrefixedDice, Unfolding

OVERRULED = "overruled by the GM"


def overruled(result: Result, verdict: Verdict | None) -> Result:
    if not verdict:
        return result
    return replace(result, outcome=Outcome(verdict, OVERRULED, tone=result.outcome.tone), waiting=False)


@dataclass
class Strike:
    card: Unfolding
    attack: SomeAttack
    dice: Dice
    """The roller's."""
    prefix: str = ""
    """Begins the id of each save that it calls for."""
    answers: Sequence[Answer] = ()
    save_options: Mapping[str, bool] = field(default_factory=dict)
    _defenses: list[Answer] = field(default_factory=list)

    @property
    def actor(self) -> str:
        return self.attack.actor.key

    @property
    def target(self) -> str:
        return self.attack.target.key

    def _answers(self, *moments: str) -> list[Answer]:
        return [each for each in self.answers if each.stats.get("when", "after_my_roll") in moments]

    def _reactions(self, before_roll: bool) -> list[Answer]:
        """Those that leave an effect may turn the blow. The rest are paid for only if it lands."""
        found = ((each, self.card.ability_of(each).stats) for each in self._answers("when_hit", "when_friend_hit"))
        return [
            each
            for each, stats in found
            if before_roll == (stats.helps and stats.but(grants=tuple({*stats.grants} - {"halves"})).has_effect)
        ]

    def roll(self) -> Result:
        """Whether it lands. Raises DiceNeeded."""
        card, weapon = self.card, self.attack.weapon
        self._defend()
        unaffected = is_unaffected(card.rules, self.attack)
        if unaffected or weapon.allows_save:
            plan_attack(card.rules, self.attack)  # For its refusals, which `roll_to_hit` has too.
        if unaffected:
            return Result(UNAFFECTED, self.target)
        if weapon.allows_save:
            difficulty, save_id = save_difficulty(card.rules, self.attack), f"{self.prefix}{self.target} "
            options = self.save_options
            return card.save(
                self.target, weapon.save, difficulty, save_id, "", self.attack, weapon.is_magical, **options
            )
        self.attack = replace(self.attack, boosts=card.boosts(self._answers("after_my_roll")))
        result = roll_to_hit(card.rules, self.attack, self.dice)
        if weapon.rolls_to_hit:
            card.apply(ruling(*used_up(self.attack)))
        return result

    def _defend(self) -> None:
        """A reaction's effect is there before the roll is judged. With no end of its own, it is for this blow only."""
        card, passing = self.card, []
        self._defenses = [each for each in self._reactions(before_roll=True) if card.pay_for(each)]
        for answer in self._defenses:
            ability = card.ability_of(answer)
            if ability.stats.helps and ability.stats.has_end:
                leave(card, ability, answer.who, self.target)
            elif ability.stats.helps:
                passing.append(replace(effect_of(ability), name=card.told(answer.who, answer.name)).on(self.target))
        if self._defenses:
            self.attack = replace(self.attack, target=card.scene.after(passing).creature(self.target))

    def finish(self, result: Result, ruled: int | None = None) -> Result:
        """All that follows from the roll. `ruled` is the damage, if the GM has overruled it."""
        card = self.card
        if result.waiting or (result.outcome == UNAFFECTED and ruled is None):
            return replace(result, notes=card.take_notes())
        holds = result.outcome.lands != bool(result.saving)
        if holds and self.attack.weapon.rolls_to_hit:
            self._pay_for_riders()
        if holds or share_taken(self.attack, result.outcome) != "none":
            self._defenses += [each for each in self._reactions(before_roll=False) if card.pay_for(each)]
        result = self._with_dice(result, holds, ruled)
        causes = causes_of(self.attack) if holds else []
        further = {place: save for place, cause in enumerate(causes) if (save := self._further_save(cause, place))}
        result, amount = self._wound(result, list(further.values()))
        gifts = [gift for each in causes[1:] if (gift := self._gift(each, self.actor))]
        for place, cause in enumerate(causes):
            self._leave(cause, further.get(place), result if not place else None)
        # Its difficulty depends on the whole blow.
        amount = 0 if any(each.waiting for each in further.values()) else amount
        kept_up = after_blow(card, self.target, amount, self.prefix)
        notes = card.take_notes()
        return replace(result, notes=notes, saves=(*further.values(), *gifts, *kept_up, *self._replies()))

    def _pay_for_riders(self) -> None:
        """They are paid for only if the blow lands."""
        card = self.card
        taken = [
            Rider(card.ability_of(each), each.slot) for each in self._answers("after_my_hit") if card.pay_for(each)
        ]
        self.attack = replace(self.attack, taken=tuple(taken))
        for ability, slot in self.attack.automatic:
            card.pay(self.actor, ability, slot, amount=1)

    def _with_dice(self, result: Result, holds: bool, ruled: int | None) -> Result:
        card, attack = self.card, self.attack
        if attack.weapon.gives in ("healing", "temporary"):
            if attack.target.beyond_healing and attack.weapon.covers_area:
                return replace(result, outcome=UNAFFECTED)
            terms = own_terms(attack.ability, attack.actor, attack.target, attack.options.slot, attack.options.amount)
            given = benefit(card, attack.weapon.gives, terms, self.target, self.dice) if holds else None
            return replace(result, healing=given)
        if ruled is not None:
            kind = next((term.type for term in card.rules.damage(attack, Outcome("hit"))), "")
            return replace(result, damage=Damage((), (Portion(kind, ruled, ruled),)))
        try:
            result = roll_damage(card.rules, attack, result, self.dice)
        except DiceNeeded as more:
            card.awaiting += more.dice
        for answer in self._defenses:
            if result.damage and "halves" in card.ability_of(answer).stats.grants:
                result = replace(result, damage=halved(result.damage, card.told(answer.who, answer.name)))
        return result

    def _further_save(self, cause: Rider, place: int) -> Result | None:
        card, rules = self.card, self.card.rules
        further = None if self.attack.target.is_out else further_save(rules, self.attack, cause, is_rider=bool(place))
        if further is None:
            return None
        (attack, terms), tag = further, f"{cause.ability.key or 'then'} "
        weapon, name = attack.weapon, cause.ability.name if place else ""
        save_id = f"{self.prefix}{self.target} {tag}"
        save = card.save(self.target, weapon.save, weapon.save_dc, save_id, name, attack, weapon.is_magical)
        if save.waiting or (share := share_taken(attack, save.outcome)) == "none":
            return save
        try:
            rolled = roll_terms(terms, PrefixedDice(self.dice, tag, "After the save: "))
        except DiceNeeded as more:
            card.awaiting += more.dice
            return save
        return replace(
            save, damage=land(rolled, self.attack.struck, rules.resist, rules.halve if share == "half" else int)
        )

    def _wound(self, result: Result, further: list[Result]) -> tuple[Result, int]:
        """It is all one blow."""
        card, by_type = self.card, Counter[str]()
        if not any(each.damage for each in (result, *further)):
            return result, 0
        for each in (result, *further):
            by_type.update(blow_of(self.attack, each).by_type)
        blow = replace(blow_of(self.attack, result), by_type=dict(by_type))
        card.apply(wounds(card.scene, blow))
        if card.rules.marks and result.hp_marked is not None:
            result = replace(result, hp_marked=card.rules.marks(blow))
        return result, blow.amount

    def _gift(self, rider: Rider, key: str) -> Result | None:
        """The healing or temporary hit points that an ability gives its user in passing."""
        ability, user = rider.ability, self.card.scene.creature(key)
        if ability.stats.gives not in ("healing", "temporary") or user.is_out:
            return None
        dice = PrefixedDice(self.card.saves, f"{self.prefix}{ability.key} ", "")
        given = benefit(self.card, ability.stats.gives, own_terms(ability, user, user, rider.slot), key, dice)
        return Result(Outcome("hit"), key, name=self.card.told(key, ability.name), healing=given)

    def _leave(self, cause: Rider, further: Result | None, own: Result | None) -> None:
        """`own` is the result of the ability's own roll. A rider has none."""
        card, (ability, slot) = self.card, cause
        stats, key = ability.stats, self.actor if own is None and ability.stats.helps else self.target
        needs_save = stats.then_save or (own is None and stats.allows_save)
        if needs_save and (further is None or further.waiting or further.outcome.lands):
            return
        if is_exempt(stats, card.scene.creature(key)):
            return
        failed = further or own
        if own is None:
            begin_spell(card, ability, self.actor)
        leave(card, ability, self.actor, key, (stats.then_save or stats.save, (failed and failed.defense) or 0))
        if own is None:
            keep_up(card, ability, self.actor, slot)

    def _replies(self) -> list[Result]:
        """Reactions that strike back at the attacker, or that heal."""
        card, replies = self.card, list[Result]()
        for answer in self._defenses:
            ability = card.ability_of(answer)
            if gift := self._gift(Rider(ability, answer.slot), self.target):
                replies.append(gift)
            elif ability.stats.is_hostile:
                replies += _flattened(self._strike_back(answer, ability))
        return replies

    def _strike_back(self, answer: Answer, ability: Owned) -> Result:
        card, prefix = self.card, f"{self.prefix}{answer.who} {answer.key} "
        options = card.rules.options({"slot": answer.slot})
        attack = card.scene.attack(answer.who, ability.stats, options, self.actor, ability.name)
        # They are as they were before the blow, which may have dropped them.
        attack = replace(attack, actor=card.start.creature(answer.who))
        reply = Strike(card, attack, PrefixedDice(card.saves, prefix, ""), prefix)
        return replace(reply.finish(reply.roll()), name=card.told(answer.who, answer.name))


def _flattened(result: Result) -> tuple[Result, ...]:
    return (replace(result, saves=()), *result.saves)
