"""What damage and healing do to a creature, and to what it is keeping up."""

from collections.abc import Iterable
from dataclasses import replace

from ...log.scene import Scene
from ...rules.abilities.costs import can_pay, pay
from ...rules.abilities.owned import Owned
from ...rules.creature import Note, Ruling, Status, note_on, ruling, stopped
from ...rules.errors import Refused
from ...rules.resolve import Result
from ...rules.ruleset import TEMPORARY_HP, SomeBlow, SomeCreature
from ...rules.tracks import Effect, concentration_of, expire, put
from ...rules.wording import Phrase
from .unfolding import Unfolding

IS_DOWN = Phrase("is_down", "is down.")
IS_UP = Phrase("is_up", "is up again.")
STAYS_UP = Phrase("stays_up", "has used {name}.")
STANDS = Phrase("stands", "does not fall, and has 1 HP.")
NOT_HEALED = Phrase("not_healed", "cannot be healed just now.")
LOSES = Phrase("loses_status", "loses {name}.")
STOPS_CONCENTRATING = Phrase("stops_concentrating", "is no longer concentrating on {name}.")
NO_SUCH_TYPE = Phrase("no_such_type", "“{type}” is not a damage type in these rules.")

CONCENTRATION = "Concentration"
MAY_STAND = Status("", key="may stand", unseen=True)


def wounds(scene: Scene, blow: SomeBlow) -> Ruling:
    target, harm = blow.target, scene.rules.wound(blow)
    after = scene.after(harm.effects).creature(target.key)
    if after.is_down and not target.is_down:
        last_stand = None if after.beyond_healing else _last_stand(scene, blow, harm)
        harm = last_stand or harm.plus(ruling(target.note(IS_DOWN)))
    interrupted = (each for each in target.abilities if each.stats.when == "turn_start" and _stops(blow, each))
    harm = harm.plus(ruling(*(stopped(each.name).on(target.key) for each in interrupted)))
    return harm.plus(_ending(target, "hurt")) if blow.amount else harm


def _stops(blow: SomeBlow, ability: Owned) -> bool:
    return any(blow.by_type.get(kind) for kind in ability.stats.stopped_by)


def _last_stand(scene: Scene, blow: SomeBlow, harm: Ruling) -> Ruling | None:
    """One that needs a save is left for `after_blow`, and never answers a critical."""
    target = blow.target
    for ability in (each for each in target.abilities if each.stats.when == "at_zero" and not _stops(blow, each)):
        if not can_pay(target, scene.table, ability, scene.clock) or (ability.stats.then_save and blow.critical):
            continue
        paid = pay(target, scene.table, ability, scene.clock, amount=1)
        if ability.stats.then_save:
            difficulty = (ability.stats.then_dc or 0) + blow.amount
            due = replace(MAY_STAND, name=ability.name, repeat=ability.stats.then_save, dc=difficulty)
            return harm.plus(paid, ruling(due.on(target.key)))
        loss = target.drain(("temp_hp", "hp"), target["temp_hp"] + target["hp"] - 1)
        return ruling(loss, target.note(STANDS), target.private_note(STAYS_UP, name=ability.name)).plus(paid)
    return None


def _save_to_stand(card: Unfolding, key: str, prefix: str) -> tuple[Result, ...]:
    creature = card.scene.creature(key)
    if MAY_STAND.track not in creature.values:
        return ()
    due = Status.read(creature.values[MAY_STAND.track])
    save = card.save(key, due.repeat, due.dc, f"{prefix}{key} stand ")
    card.apply(ruling(put(key, due.track, None), *creature.heal(int(save.outcome.lands))))
    return (replace(save, notes=(creature.note(STANDS if save.outcome.lands else IS_DOWN),)),)


def _ending(creature: SomeCreature, when: str) -> Ruling:
    ended = [each for each in creature.statuses if f"{when}:{creature.key}" in each.until]
    effects = (put(creature.key, each.track, None) for each in ended)
    return ruling(*effects, *(creature.note(LOSES, name=each.name) for each in ended))


def settled(creature: SomeCreature) -> Ruling:
    """Ends what a creature can no longer keep up, and what others need no longer keep up on it."""
    senseless = creature.is_down or any(each.key == "unconscious" for each in creature.conditions)
    made = _ending(creature, "down") if senseless else Ruling()
    held = (each for each in creature.statuses if concentration_of(each.source) in each.until and creature.is_out)
    made = made.plus(ruling(*(put(creature.key, each.track, None) for each in held)))
    return made.plus(stop_concentrating(creature)) if creature.is_down or creature.helpless else made


def stop_concentrating(creature: SomeCreature) -> Ruling:
    """Even if it is not: a late save or a correction can still make an earlier spell take hold."""
    notes = [creature.note(STOPS_CONCENTRATING, name=creature.concentrating)] if creature.concentrating else []
    return ruling(expire(concentration_of(creature.key)), *notes)


def after_blow(card: Unfolding, key: str, amount: int, prefix: str = "") -> tuple[Result, ...]:
    """Once a blow has done all that it does. Gives the saves that it forces."""
    return (*_save_to_stand(card, key, prefix), *_keep_concentrating(card, key, amount, prefix))


def _keep_concentrating(card: Unfolding, key: str, amount: int, prefix: str) -> tuple[Result, ...]:
    card.apply(settled(card.scene.creature(key)))
    creature, rule = card.scene.creature(key), card.rules.concentration
    if not (amount and rule and creature.concentrating):
        return ()
    save = card.save(key, *rule(amount), f"{prefix}{key} concentration ", CONCENTRATION)
    if save.waiting or save.outcome.lands:
        return (save,)
    lost = stop_concentrating(creature)
    card.apply(ruling(*lost.effects))
    return (replace(save, notes=lost.notes),)


def refuse_if_beyond_healing(creature: SomeCreature) -> None:
    if fate := creature.beyond_healing:
        raise Refused(f"{creature.name} is {fate.label}. Only the GM can change that, with Bring back on their sheet.")


def heal(target: SomeCreature, amount: int) -> Ruling:
    refuse_if_beyond_healing(target)
    healed = ruling(*target.heal(amount))
    return healed.plus(ruling(target.note(IS_UP))) if target.is_down and amount > 0 else healed


def is_kept_from_healing(target: SomeCreature) -> bool:
    return any("no_healing" in each.grants for each in target.effects)


def grant_temporary(target: SomeCreature, amount: int) -> Ruling:
    """They never add up: the larger grant stands."""
    if TEMPORARY_HP.key not in target.tracks:
        raise Refused("These rules have no temporary hit points.")
    return ruling(Effect("raise", target.key, (target.gauge(TEMPORARY_HP.key),), amount))


def unknown_types(scene: Scene, typed: Iterable[str]) -> list[Note]:
    """A slip of the finger would otherwise switch a resistance off unnoticed."""
    unknown = (word for words in typed for word in scene.rules.damage_types.unknown_in(words))
    return [note_on("", NO_SUCH_TYPE, type=word) for word in dict.fromkeys(unknown)]
