"""Hope and Fear: what rolls cost, and what they bring."""

from ...creature import Ruling, ruling
from ...errors import Refused
from ...ruleset import SomeCreature
from ...terms import Outcome, Throw
from ...wording import Phrase
from .sheets import Attempt, rolls_dice

GAINS = Phrase("gains_amount", "gains {amount} {track}.")
SPENDS = Phrase("spends_amount", "spends {amount} {track}.")
FULL = Phrase("track_is_full", "has no room for more {track}.")
CLEARS_STRESS = Phrase("clears_stress", "clears 1 Stress.")
HELPS = Phrase("helps", "spends 1 Hope to Help.")
NO_FEAR = Phrase("has_no_fear", "has no Fear to spend on this.")


def gain(creature: SomeCreature, key: str, amount: int) -> Ruling:
    """The note says what there was room for."""
    track = creature.tracks[key]
    if gained := min(amount, track.most - creature[key]):
        return ruling(creature.add(key, amount), creature.note(GAINS, amount=gained, track=track.label))
    return ruling(creature.add(key, amount), creature.note(FULL, track=track.label))


def clear_stress(creature: SomeCreature) -> Ruling:
    cleared = ruling(creature.add("stress", -1))
    return cleared.plus(ruling(creature.note(CLEARS_STRESS))) if creature["stress"] else cleared


def spend(creature: SomeCreature, track: str, amount: int, purpose: str) -> Ruling:
    paid = creature.spend(track, amount, purpose)
    return ruling(paid, creature.note(SPENDS, amount=amount, track=creature.tracks[track].label))


def costs(attempt: Attempt) -> Ruling:
    """Paid before the roll. Helpers pay even if their dice are cancelled."""
    if not rolls_dice(attempt):
        return Ruling()
    return experience_cost(attempt).plus(*(help_cost(attempt, key) for key in attempt.options.helpers))


def experience_cost(attempt: Attempt) -> Ruling:
    """Each Experience costs a Hope, or for an adversary a Fear."""
    count = len(attempt.options.experiences)
    payer, track = (attempt.actor, "hope") if attempt.actor.is_pc else (attempt.table, "fear")
    return spend(payer, track, count, "Using an Experience") if count else Ruling()


def help_cost(attempt: Attempt, key: str) -> Ruling:
    helper = attempt.allies.get(key)
    if helper is None or key == attempt.actor.key:
        raise Refused("Help must come from another character at the table.")
    if helper.helpless:
        raise Refused(f"{helper.name} is in no state to Help.")
    return ruling(helper.spend("hope", 1, "Helping"), helper.note(HELPS))


def hope_or_fear(attempt: Attempt, outcome: Outcome, throw: Throw | None = None) -> Ruling:
    """A roll with Hope brings a Hope, and a critical also clears a Stress. One with Fear gives the GM a Fear."""
    actor, table = attempt.actor, attempt.table
    if not outcome.tone:
        return Ruling()
    if outcome.tone == "fear":
        return gain(table, "fear", 1).plus(gm_move(table))
    if outcome.critical:
        return gain(actor, "hope", 1).plus(clear_stress(actor))
    if outcome.verdict in ("miss", "failure"):
        return gain(actor, "hope", 1).plus(gm_move(table))
    return gain(actor, "hope", 1)


def gm_move(table: SomeCreature) -> Ruling:
    """Fear or a failure gives the GM a move, so the next adversary is spotlighted for nothing."""
    return ruling(table.add("gm_move", 1))


def seize(table: SomeCreature) -> Ruling:
    """With no free move, spotlighting an adversary costs a Fear."""
    if table["gm_move"]:
        return ruling(table.add("gm_move", -1))
    return spend(table, "fear", 1, "The spotlight") if table["fear"] else ruling(table.note(NO_FEAR))
