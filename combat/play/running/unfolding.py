"""A card as it is worked out: each step sees what the steps before it did."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...log.entries import Answer, DeclaredWithSaves
from ...log.scene import Scene
from ...rules.abilities.costs import pay
from ...rules.abilities.lasting import effect_of
from ...rules.abilities.owned import Owned
from ...rules.attack import used_up
from ...rules.creature import Note, Ruling, Status, note_on, ruling
from ...rules.dice.throwing import Dice, Die
from ...rules.errors import Refused
from ...rules.resolve import Result, as_save, roll_check
from ...rules.ruleset import Check, SomeAttack, SomeAttempt
from ...rules.terms import Outcome, Throw
from ...rules.tracks import Effect, put
from ...rules.wording import Phrase

CANNOT_USE = Phrase("cannot_use", "cannot use {name} after all.")
NAMELESS = "An unknown effect"


class PrefixedDice(Dice):
    """Dice of their own for one part of a card, such as one beam."""

    def __init__(self, dice: Dice, key: str, name: str) -> None:
        super().__init__()
        self._dice, self._key, self._name = dice, key, name

    def throw(self, dice: Sequence[Die]) -> list[int]:
        return self._dice.throw([Die(self._key + die.key, self._name + die.name, die.sides) for die in dice])


class Unfolding:
    def __init__(self, scene: Scene, declared: DeclaredWithSaves, saves: Dice) -> None:
        """`saves` are everyone's dice but the roller's."""
        self.start, self.rules, self.declared, self.saves = scene, scene.rules, declared, saves
        self.effects: list[Effect] = []
        self.awaiting: list[Die] = []
        self._notes: list[Note] = []
        self._scene, self._folded = scene, 0

    @property
    def scene(self) -> Scene:
        if self._folded < len(self.effects):
            self._scene, self._folded = self._scene.after(self.effects[self._folded :]), len(self.effects)
        return self._scene

    def apply(self, made: Ruling) -> None:
        self.effects += made.effects
        self._notes += made.notes

    def take_notes(self) -> tuple[Note, ...]:
        """Those made since they were last taken."""
        notes, self._notes = tuple(self._notes), []
        return notes

    def pay(self, key: str, ability: Owned, slot: int = 0, amount: int = 0) -> None:
        """Raises Refused."""
        self.apply(pay(self.scene.creature(key), self.scene.table, ability, self.start.clock, slot, amount))

    def ability_of(self, answer: Answer) -> Owned:
        return Owned(answer.key, answer.name, self.rules.weapon.salvage(answer.stats)[0])

    def told(self, key: str, name: str) -> str:
        """What a character's ability is called on the card. One that players do not know gives no names away."""
        declared = self.declared
        is_actor = declared.disguised and key == getattr(declared, "actor", "")
        return NAMELESS if is_actor or any(each.disguised and each.who == key for each in declared.answers) else name

    def pay_for(self, answer: Answer) -> bool:
        """A correction, or a save that came late, can leave an answer impossible. Then it is passed over."""
        try:
            if self.ability_of(answer).stats.reaction and self.scene.creature(answer.who).helpless:
                raise Refused
            self.pay(answer.who, self.ability_of(answer), answer.slot, amount=1)
        except Refused:
            self.apply(ruling(note_on(answer.who, CANNOT_USE, name=self.told(answer.who, answer.name))))
            return False
        return True

    def boosts(self, answers: Iterable[Answer]) -> tuple[Status, ...]:
        """Pays for these answers to a roll, and gives what they add to it."""
        found = []
        for answer in answers:
            if answer.stats and self.pay_for(answer):
                found.append(replace(effect_of(self.ability_of(answer)), name=self.told(answer.who, answer.name)))
            for held in self.scene.creature(answer.who).statuses:
                if not answer.stats and held.key == answer.key:
                    self.apply(ruling(put(answer.who, held.track, None)))
                    found.append(held)
        return tuple(found)

    def save(
        self,
        key: str,
        check: str,
        difficulty: int,
        save_id: str,
        name: str = "",
        facing: SomeAttack | None = None,
        spell: bool = False,
        **options: bool,
    ) -> Result:
        """`save_id` also begins the keys of its dice."""
        rule, declared = self.rules.check[check], self.declared
        asked = Result(Outcome(""), key, saving=rule.label, defense=difficulty, name=name, save_id=save_id)
        chosen = self.rules.options.salvage(declared.save_options.get(save_id, {}))[0].but(**options)
        attempt = replace(self.scene.attempt(key, chosen), in_turn=False, check=check)
        if key in declared.waits_for and save_id not in declared.rolled_saves and _can_succeed(rule, attempt):
            return replace(asked, waiting=True)
        boosts = self.boosts(each for each in declared.answers if each.save_id == save_id)
        attempt = replace(attempt, facing=facing, against_spell=spell, boosts=boosts)
        rolled = forced(roll_check(rule, attempt, difficulty, self.saves, save_id), boosts)
        self.apply(ruling(*used_up(attempt)))
        return replace(asked, outcome=as_save(rolled.outcome), roll=rolled.roll)


def _can_succeed(save: Check, attempt: SomeAttempt) -> bool:
    """Nobody is asked for a save that fails whatever the dice show."""
    plan = save.plan(attempt) if save.plan else None
    return plan is not None and plan.judge(Throw((10,) * len(plan.natural), total=99, defense=0)).lands


def forced(result: Result, boosts: Iterable[Status]) -> Result:
    """A failed save succeeds, if one of these says so."""
    name = next((each.name for each in boosts if "succeeds" in each.grants), "")
    return replace(result, outcome=Outcome("success", name)) if name and not result.outcome.lands else result
