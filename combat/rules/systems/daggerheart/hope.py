"""Hope and Fear: what rolls cost, and what they bring."""

from dataclasses import replace

from ...attack import Attack
from ...creature import Ruling, ruling
from ...errors import Refused
from ...ruleset import SomeCreature
from ...teamwork import suits_tag_team
from ...terms import Outcome, Throw
from ...wording import Phrase
from .sheets import TAG_TEAM_HOPE, Attempt, rolls_dice

GAINS = Phrase("gains_amount", "gains {amount} {track}.")
SPENDS = Phrase("spends_amount", "spends {amount} {track}.")
FULL = Phrase("track_is_full", "has no room for more {track}.")
CLEARS_STRESS = Phrase("clears_stress", "clears 1 Stress.")
HELPS = Phrase("helps", "spends 1 Hope to Help.")
INVITES = Phrase("invites_to_tag_team", "spends 3 Hope on a tag team with {name}.")
LEADS = Phrase("leads_group", "leads a group action.")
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
    together = tag_team_cost(attempt).plus(group_action(attempt))
    if not rolls_dice(attempt):
        return together
    return together.plus(experience_cost(attempt), *(help_cost(attempt, key) for key in attempt.options.helpers))


def tag_team_cost(attempt: Attempt) -> Ruling:
    """Each player can start one in a game session, for 3 Hope."""
    actor, options = attempt.actor, attempt.options
    if not options.partner:
        return Ruling()
    partner = attempt.allies.get(options.partner[0])
    if partner is None or partner.key == actor.key or len(options.partner) > 1 or not actor.is_pc:
        raise Refused("A tag team is two player characters. Choose one partner.")
    if partner.helpless:
        raise Refused(f"{partner.name} is in no state to join a tag team.")
    if isinstance(attempt, Attack) and not suits_tag_team(attempt.weapon):
        raise Refused("A tag team's attack is one roll at one target, for damage.")
    if not actor["tag_team"]:
        raise Refused(f"{actor.name} has already started a tag team in this game session.")
    if actor["hope"] < (needed := TAG_TEAM_HOPE + len(options.experiences)):
        raise Refused(f"This tag team needs {needed} Hope, and {actor.name} has {actor['hope']}.")
    return ruling(actor.add("hope", -TAG_TEAM_HOPE), actor.add("tag_team", -1), actor.note(INVITES, name=partner.name))


def group_action(attempt: Attempt) -> Ruling:
    if not attempt.options.group:
        return Ruling()
    if attempt.options.partner:
        raise Refused("Choose a tag team or a group action, not both.")
    if isinstance(attempt, Attack) or not attempt.actor.is_pc:
        raise Refused("A group action is led with a player character's action roll.")
    return ruling(attempt.actor.note(LEADS))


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
    actor, table = with_room_for_hope(attempt), attempt.table
    if not outcome.tone:
        return Ruling()
    if outcome.tone == "fear":
        return gain(table, "fear", 1).plus(gm_move(table))
    if outcome.critical:
        return gain(actor, "hope", 1).plus(clear_stress(actor))
    if outcome.verdict in ("miss", "failure"):
        return gain(actor, "hope", 1).plus(gm_move(table))
    return gain(actor, "hope", 1)


def with_room_for_hope(attempt: Attempt) -> SomeCreature:
    """The roller, less the Hope that a tag team or the ability itself has just cost."""
    actor, spent = attempt.actor, TAG_TEAM_HOPE if attempt.options.partner else 0
    if isinstance(attempt, Attack) and actor.track_named(attempt.weapon.spends) == "hope":
        spent += attempt.weapon.cost
    return replace(actor, values={**actor.values, "hope": actor["hope"] - spent}) if spent else actor


def gm_move(table: SomeCreature) -> Ruling:
    """Fear or a failure gives the GM a move, so the next adversary is spotlighted for nothing."""
    return ruling(table.add("gm_move", 1))


def seize(table: SomeCreature) -> Ruling:
    """With no free move, spotlighting an adversary costs a Fear."""
    if table["gm_move"]:
        return ruling(table.add("gm_move", -1))
    return spend(table, "fear", 1, "The spotlight") if table["fear"] else ruling(table.note(NO_FEAR))
