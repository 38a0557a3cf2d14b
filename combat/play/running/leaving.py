"""What an ability leaves behind, besides damage: healing, lasting effects, conditions and changed tracks."""

from dataclasses import replace
from hashlib import blake2s

from ...rules.abilities.lasting import concentrating_on, effect_of, moved_on, sustaining, timed
from ...rules.abilities.owned import Owned
from ...rules.attack import HEALING, Weapon
from ...rules.creature import Status, ruling
from ...rules.damage import DAMAGE, Damage, Portion
from ...rules.dice.throwing import Dice
from ...rules.further import would_leave_anything
from ...rules.ruleset import SomeCreature
from ...rules.terms import Term, roll_terms, total_of
from ...rules.tracks import Effect, concentration_of, expire
from ...rules.wording import Phrase
from .blows import NOT_HEALED, grant_temporary, heal, is_kept_from_healing, stop_concentrating
from .unfolding import Unfolding

GIFTS = {"healing": "Healing", "temporary": "Temporary HP"}

GAINS = Phrase("gains_status", "gains {name}.")
IS_NOW = Phrase("is_now", "is {conditions}.")
TRACK_UP = Phrase("track_up", "gains {amount} {track}.")
TRACK_DOWN = Phrase("track_down", "loses {amount} {track}.")
OVERFLOWS = Phrase("overflows", "has no room for more {track}, and marks 1 {other}.")


def benefit(card: Unfolding, gives: str, terms: list[Term], key: str, dice: Dice) -> Damage:
    """Rolls healing or temporary hit points, and gives them. Raises Refused for the dead."""
    named = [replace(each, label=GIFTS[gives]) if each.label == DAMAGE else each for each in terms]
    target, rolled = card.scene.creature(key), roll_terms(named, dice)
    amount = max(0, total_of(rolled))
    if gives == "temporary":
        card.apply(grant_temporary(target, amount))
        return Damage(rolled, (Portion("temporary HP", amount, amount),))
    blocked = is_kept_from_healing(target)
    card.apply(ruling(target.note(NOT_HEALED)) if blocked else heal(target, amount))
    return Damage(rolled, (Portion(HEALING, amount, 0 if blocked else amount),))


def leave(card: Unfolding, ability: Owned, source: str, key: str, save: tuple[str, int] = ("", 0)) -> None:
    """On a target that it has taken hold of. `save` is the one that was failed, with its difficulty."""
    stats = ability.stats
    bearer = card.scene.creature(source if stats.on_myself else key)
    if stats.change:
        _change_track(card, stats, bearer)
    if bearer.is_out or not would_leave_anything(stats.but(change=0), bearer):
        return
    immune = bearer.sheet.immune_conditions
    for condition in (card.rules.condition[each] for each in stats.inflicts if each not in immune):
        card.apply(ruling(bearer.gain(condition), bearer.note(IS_NOW, conditions=condition.label)))
    # What an option adds is for its own roll.
    if stats.when != "option" and would_leave_anything(stats.but(change=0, inflicts=()), bearer):
        status = replace(effect_of(ability, source), conditions=tuple(c for c in stats.conditions if c not in immune))
        if "saved" in stats.ends_early:
            status = replace(status, repeat=save[0], dc=save[1], spell=stats.is_magical)
        _put_on(card, bearer, timed(status, ability, bearer.key, card.start.clock))


def _put_on(card: Unfolding, bearer: SomeCreature, status: Status) -> None:
    conditions = " and ".join(card.rules.condition[each].label for each in status.conditions)
    status = _as_told(card, status, bearer.key, conditions)
    note = bearer.note(IS_NOW, conditions=conditions) if conditions else bearer.note(GAINS, name=status.name)
    card.apply(ruling(status.on(bearer.key), note))


def _as_told(card: Unfolding, status: Status, bearer: str, conditions: str) -> Status:
    """A key is the name in small letters, and reaches its bearer's screen."""
    if (name := card.told(status.source, status.name)) == status.name:
        return status
    key = status.key if bearer == status.source else blake2s(status.key.encode(), digest_size=4).hexdigest()
    return replace(status, name=conditions or name, key=key)


def _change_track(card: Unfolding, stats: Weapon, bearer: SomeCreature) -> None:
    """The bearer's, or else the table's."""
    holder = bearer if bearer.track_named(stats.changes) else card.scene.table
    if not (key := holder.track_named(stats.changes)):
        return
    track, wanted = holder.tracks[key], holder[key] + stats.change
    card.apply(ruling(holder.add(key, stats.change)))
    if fitted := max(0, min(wanted, track.most)) - holder[key]:
        card.apply(
            ruling(holder.private_note(TRACK_UP if fitted > 0 else TRACK_DOWN, amount=abs(fitted), track=track.label))
        )
    if wanted > track.most and track.overflow:
        other = holder.tracks[track.overflow].label
        card.apply(
            ruling(holder.add(track.overflow, -1), holder.private_note(OVERFLOWS, track=track.label, other=other))
        )


def begin_spell(card: Unfolding, ability: Owned, caster: str, again: bool = False) -> None:
    if ability.stats.concentration and not again:
        card.apply(stop_concentrating(card.scene.creature(caster)))
    if "marked" in ability.stats.grants:
        card.apply(ruling(expire(moved_on(caster, ability))))


def keep_up(card: Unfolding, ability: Owned, caster: str, slot: int, again: bool = False) -> None:
    """Once it has been used: the caster concentrates, if anything lasts by it."""
    stats, effects = ability.stats, list[Effect]()
    name = card.told(caster, ability.name)
    if stats.sustained and not again:
        lasting = replace(ability, stats=stats.but(grants=(), ends_early=(), ends="" if stats.rounds else stats.ends))
        status = timed(replace(sustaining(ability, caster, slot), name=name), lasting, caster, card.start.clock)
        effects.append(status.on(caster))
    given = (each.value for each in (*card.effects, *effects) if each.op == "set" and isinstance(each.value, dict))
    if stats.concentration and any(concentration_of(caster) in each.get("until", ()) for each in given):
        effects.append(concentrating_on(name, caster).on(caster))
    card.apply(ruling(*effects))
