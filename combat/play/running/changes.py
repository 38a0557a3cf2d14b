"""Runs what changes tracks without an attack: damage, healing, rests, and tracks set by hand."""

from collections.abc import Iterable
from dataclasses import replace

from ...log.entries import DeclaredAdjustment, DeclaredRest, DeclaredTracks, Report
from ...log.scene import Scene
from ...rules.attack import Blow
from ...rules.creature import Note, Ruling, note_on, ruling
from ...rules.damage import DAMAGE, land, typed_terms
from ...rules.damage_types import as_notation, typed_damage
from ...rules.dice.notation import parse
from ...rules.dice.throwing import Dice
from ...rules.errors import Refused
from ...rules.resolve import Result
from ...rules.ruleset import SomeBlow, SomeCreature
from ...rules.terms import Outcome, Tally, Term, roll_terms, total_of
from ...rules.tracks import TABLE, Effect, expire, put
from ...rules.wording import Phrase
from .answered import answered
from .blows import LOSES, after_blow, grant_temporary, heal, settled, unknown_types, wounds
from .checks import tally_of
from .unfolding import Unfolding

ADJUSTMENTS = {"damage": "Damage", "heal": "Healing", "temporary": "Temporary HP"}

PARTY_RESTS = Phrase("party_rests", "The party rests.")
NOW_HAS = Phrase("now_has", ": {track} {was} → {value}.")


def run_adjustment(scene: Scene, declared: DeclaredAdjustment, dice: Dice, saves: Dice) -> Report:
    card, results, notes = Unfolding(scene, declared, saves), [], list[Note]()
    for key in declared.targets:
        target = card.scene.creature(key)
        if declared.how == "damage":
            terms = typed_terms(DAMAGE, typed_damage(declared.notation, scene.rules.damage_types), key="dice")
            damage = land(roll_terms(terms, dice), target, scene.rules.resist)
            by_type = {portion.type: portion.dealt for portion in damage.portions}
            blow: SomeBlow = Blow(target=target, by_type=by_type, house=scene.house, answered=answered(declared, key))
            card.apply(wounds(card.scene, blow))
            result = Result(Outcome(""), key, damage=damage, saves=after_blow(card, key, damage.dealt))
            notes = unknown_types(scene, by_type)
        else:
            tally = tally_of(as_notation(declared.notation), dice)
            card.apply((heal if declared.how == "heal" else grant_temporary)(target, max(0, tally.total)))
            result = Result(Outcome(""), key, tally)
        results.append(replace(result, notes=card.take_notes()))
    title = ADJUSTMENTS[declared.how]
    return Report(title=title, results=tuple(results), shared=True, notes=tuple(notes), effects=tuple(card.effects))


def run_tracks(scene: Scene, declared: DeclaredTracks) -> Report:
    """Hit points go first, since falling or rising clears other tracks."""
    creature, made = scene.creature(declared.subject), Ruling()
    for track, value in sorted(declared.values.items(), key=lambda each: each[0] != "hp"):
        if track not in creature.tracks:
            raise Refused("That track is no longer on the sheet.")
        now = scene.after(made.effects).creature(creature.key)
        # A track that has stopped counting, or that is posted back unchanged, is no reason to refuse the rest.
        if not now.tracks[track].idle or (len(declared.values) == 1 and value != now[track]):
            made = made.plus(change_track(now, track, value))
    if creature.key != TABLE:
        made = made.plus(settled(scene.after(made.effects).creature(creature.key)))
    return Report(notes=made.notes, effects=made.effects)


def change_track(creature: SomeCreature, track: str, value: int) -> Ruling:
    """By the difference, so that a correction to an earlier card still shows in it."""
    declared, was = creature.tracks[track], creature[track]
    if declared.idle:
        raise Refused(f"{declared.label} does not count for {creature.name} just now.")
    note = creature.note(NOW_HAS, numbers=True, track=declared.label, value=value, was=was)
    falls_or_rises = track == "hp" and (was == 0) != (value == 0)
    return ruling(creature.add(track, value - was), *(creature.reset("heal") if falls_or_rises else ()), note)


def run_rest(scene: Scene, declared: DeclaredRest, dice: Dice) -> Report:
    rest = scene.rules.rest[declared.rest]
    rolled = roll_terms(rest.dice, dice)
    made = rest.then(scene.table, total_of(rolled), len(declared.targets)).plus(ruling(*_slept_off(scene, declared)))
    results = [Result(Outcome(""), roll=Tally(total_of(rolled), rolled))] if rolled else []
    for key in declared.targets:
        creature = scene.creature(key)
        if creature.is_out:
            continue
        made = made.plus(ruling(*creature.reset("short"), *creature.reset(rest.key)), rest.each(creature))
        if declared.notation:
            term = Term("", parse(declared.notation).dice, key=key)
            (healing,) = roll_terms([term], dice, prefix=f"{creature.name}: ")
            made = made.plus(ruling(*creature.heal(total_of([healing]))))
            results.append(
                Result(Outcome(""), key, Tally(total_of([healing]), (replace(healing, note="HP regained"),)))
            )
    notes = (note_on("", PARTY_RESTS), *made.notes, *endings(scene, made, (*declared.targets, *declared.onlookers)))
    return Report(title=rest.label, results=tuple(results), notes=notes, effects=made.effects)


def _slept_off(scene: Scene, declared: DeclaredRest) -> list[Effect]:
    """When the whole party rests, time passes for foes as well. Otherwise only for those who rest."""
    moments = ("short", "long") if declared.rest == "long" else ("short",)
    if len(declared.targets) >= scene.party:
        return [expire(*moments)]
    statuses = ((key, status) for key in declared.targets for status in scene.creature(key).statuses)
    return [put(key, status.track, None) for key, status in statuses if set(moments) & set(status.until)]


def endings(scene: Scene, made: Ruling, keys: Iterable[str]) -> list[Note]:
    """Says which of these characters' effects have run out, so that nobody wonders."""
    after = scene.after(made.effects)
    secret = {each.key for each in scene.rules.conditions if each.secret}
    return [
        note_on(key, LOSES, name=status.name)
        for key in keys
        for status in scene.creature(key).statuses
        if status.condition not in secret and status not in after.creature(key).statuses
    ]
