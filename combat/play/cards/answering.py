"""Which abilities a card offers, and to whom: a smite after a hit, Shield when hit, a die after a failed roll."""

from collections.abc import Iterator
from functools import cached_property

from ...log.entries import Answer, Body, DeclaredAttack, DeclaredCheck, DeclaredWithSaves
from ...log.scene import Scene
from ...log.state import read_fight
from ...rules.abilities.costs import can_pay, slot_levels
from ...rules.abilities.lasting import effect_of
from ...rules.abilities.owned import Owned
from ...rules.attack import Weapon, names_a_save
from ...rules.creature import Status
from ...rules.errors import Refused
from ...rules.resolve import Result
from ...rules.ruleset import SomeAttack, SomeCreature
from ...rules.tracks import TABLE

AFTER_A_FAILURE = ("after_my_roll", "after_failed_save")
OFFERED = (*AFTER_A_FAILURE, "after_my_hit", "when_hit", "when_friend_hit")


class Moment:
    """One result on a card, as an occasion for abilities. `place` is that of the result that set it off."""

    def __init__(self, scene: Scene, body: Body, declared: DeclaredWithSaves, place: int, result: Result) -> None:
        self.scene, self.body, self.declared, self.place, self.result = scene, body, declared, place, result
        self.is_own = body.report.results[place] is result
        self.roller = result.target if result.saving else body.report.actor

    def answers(self, who: str) -> Iterator[Answer]:
        """A spell comes once for each slot that could pay for it, lowest first."""
        if who not in self.scene.members or self.result.waiting:
            return
        now = self.scene.creature(who)
        for ability in now.abilities:
            if self._is_occasion(ability, who) and self._is_new(who, ability.key):
                for slot in self._slots(now, ability):
                    yield self._answer(who, ability.key, ability.name, ability.stats.but(text="").as_json(), slot)
        for held in (each for each in now.statuses if "offered" in each.grants):
            had_it = held.track in self.body.tracks.get(who, {})
            if had_it and self._is_for("after_my_roll", who) and self._helps(held) and self._is_new(who, held.key):
                yield self._answer(who, held.key, held.name, {}, 0)

    def _answer(self, who: str, key: str, name: str, stats: dict[str, object], slot: int) -> Answer:
        save_id = "" if stats.get("when") == "when_hit" else self.result.save_id
        return Answer(
            who=who,
            key=key,
            name=name,
            stats=stats,
            slot=slot,
            place=self.place,
            save_id=save_id,
            disguised=self.scene.is_hidden(who) or bool(self.scene.alias(who)),
        )

    def _is_occasion(self, ability: Owned, who: str) -> bool:
        result, stats = self.result, ability.stats
        if stats.when == "when_hit" and stats.is_hostile:
            # What strikes back answers any damage that another has done.
            hurt = self.is_own and who == result.target and bool(result.damage and result.damage.dealt)
            fits = hurt and isinstance(self.declared, DeclaredAttack) and who != self.declared.actor
            return fits and (not stats.only_with or self._fits(stats.only_with))
        return self._is_for(stats.when, who) and self._suits(ability)

    def _is_for(self, when: str, who: str) -> bool:
        result, declared = self.result, self.declared
        if when in AFTER_A_FAILURE:
            can_answer = bool(result.saving) or (self.is_own and isinstance(declared, DeclaredAttack | DeclaredCheck))
            overruled = self.is_own and self.place in getattr(declared, "verdicts", ())
            failed = result.roll is not None and not result.outcome.lands and not overruled
            return who == self.roller and can_answer and failed and (when == "after_my_roll" or self._kind == "save")
        if not (self.is_own and isinstance(declared, DeclaredAttack) and result.outcome.lands and not result.saving):
            return False
        if when == "when_friend_hit":
            side = self.body.cast[result.target].role
            return who not in (result.target, declared.actor) and self.scene.members[who].role == side
        return (when, who) in (("after_my_hit", declared.actor), ("when_hit", result.target))

    @property
    def _kind(self) -> str:
        """Of roll: "attack", "save" or "check"."""
        if isinstance(self.declared, DeclaredCheck):
            return "save" if names_a_save(self.declared.check) else "check"
        return "save" if self.result.saving else "attack"

    def _helps(self, effect: Status) -> bool:
        edge = f"advantage_{self._kind}s" in effect.grants
        return bool(getattr(effect, self._kind)) or edge or (self._kind == "save" and "succeeds" in effect.grants)

    def _suits(self, ability: Owned) -> bool:
        stats = ability.stats
        if stats.when in AFTER_A_FAILURE:
            return self._helps(effect_of(ability))
        if stats.when != "after_my_hit" and stats.to_defense:
            return self._weapon.can_be_warded and self._is_first_hit
        fits = self._weapon.rolls_to_hit and (not stats.only_with or self._fits(stats.only_with))
        return fits and (stats.when != "after_my_hit" or self._may_follow(stats))

    def _may_follow(self, ability: Weapon) -> bool:
        """Sunder, for one, needs a target that can be seen."""
        assert isinstance(self.declared, DeclaredAttack)
        scene, declared = self.scene, self.declared
        if not scene.rules.scenery:
            return True
        then, options = scene.as_recorded(self.body, self.body.tracks), scene.rules.options.salvage(declared.options)[0]
        try:
            scene.rules.diverts(then.attack(declared.actor, self._weapon, options, self.result.target), ability)
        except Refused:
            return False
        return True

    @property
    def _is_first_hit(self) -> bool:
        """What raises a defense is offered once on a card: at the first hit that is not critical, if there is one."""
        results = self.body.report.results
        hits = [each for each in results if each.target == self.result.target and each.outcome.lands]
        return min(hits, key=lambda each: each.outcome.critical) is self.result

    @cached_property
    def _weapon(self) -> Weapon:
        assert isinstance(self.declared, DeclaredAttack)
        parts = self.declared.parts
        return self.scene.rules.weapon.salvage(parts[self.place].stats if parts else self.declared.stats)[0]

    def _fits(self, only_with: str) -> bool:
        assert isinstance(self.declared, DeclaredAttack)
        actor, options = self.declared.actor, self.scene.rules.options.salvage(self.declared.options)[0]
        if actor not in self.scene.members:
            return False
        attack: SomeAttack = self.scene.attack(actor, self._weapon, options, actor)
        return attack.fits(only_with)

    def _is_new(self, who: str, key: str) -> bool:
        here = (each for each in self.declared.answers if (each.who, each.key) == (who, key))
        if any(each.save_id == self.result.save_id if each.save_id else each.place == self.place for each in here):
            return False
        # Release 0.1.0 kept Shield among a card's reactions.
        return all(key != taken for taken, _ in getattr(self.declared, "reactions", ()))

    def _slots(self, now: SomeCreature, ability: Owned) -> list[int]:
        """It is judged by how they were just before the roll, and must not have been spent since."""
        scene, stats, tracks = self.scene, ability.stats, self.body.tracks
        before = scene.creature_with(now.key, tracks) if now.key in self.body.cast else now
        if before.is_out or (before.helpless and (stats.reaction or stats.when != "after_failed_save")):
            return []
        if stats.has_end and stats.helps and stats.when == "when_hit" and self._has_had(before, ability):
            return []
        clock = scene.clock_of(read_fight(tracks.get(TABLE, {})))
        levels = slot_levels(now, ability) if stats.level and any(now.sheet.spell_slots) else [stats.level]
        return [each for each in levels if all(can_pay(by, scene.table, ability, clock, each) for by in (before, now))]

    def _has_had(self, before: SomeCreature, ability: Owned) -> bool:
        taken = any((each.who, each.key) == (before.key, ability.key) for each in self.declared.answers)
        return taken or effect_of(ability, before.key).track in before.values
