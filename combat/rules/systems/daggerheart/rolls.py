"""Action, reaction and attack rolls, and the Hope and Fear that they cost and bring."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from ...attack import bonuses, edge_term, edges, printed
from ...creature import Ruling, ruling
from ...errors import Refused
from ...expression import Keep, Pool
from ...ruleset import Check, SomeCreature
from ...shared import d20
from ...terms import Judge, Outcome, Plan, Term, Throw, Verdict
from ...tracks import put
from .sheets import BLAZING, DEAD, DUALITY, FATES, HIDDEN, TRAITS, UNCONSCIOUS, Attack, Attempt, rolls_dice

# Advantage


def best_d6(count: int) -> Pool:
    return Pool(count, 6, (Keep("kh", 1),) if count > 1 else ())


def plain_d6s(term: Term) -> int:
    pool = term.amount
    return pool.count if isinstance(pool, Pool) and replace(pool, bare=False) == Pool(pool.count, 6) else 0


def cancel_d6s(terms: list[Term], edge: int) -> tuple[list[Term], int]:
    """An added and a subtracted d6 cancel: first among `terms`, then against the net advantage dice."""
    count = {sign: sum(plain_d6s(term) for term in terms if term.sign == sign) for sign in (1, -1)}
    cancelled = dict.fromkeys(count, min(count.values()))
    opposing = -1 if edge > 0 else 1
    against_edge = min(abs(edge), count[opposing] - cancelled[opposing])
    cancelled[opposing] += against_edge
    left = []
    for term in terms:
        gone = min(plain_d6s(term), cancelled[term.sign])
        cancelled[term.sign] -= gone
        if gone:
            left.append(replace(term, amount=Pool(gone, 6)).lost("an added and a subtracted d6 cancel"))
        if not gone or plain_d6s(term) > gone:
            left.append(replace(term, amount=Pool(plain_d6s(term) - gone, 6)) if gone else term)
    return left, edge + opposing * against_edge


def edge_terms(advantages: list[str], disadvantages: list[str], net: int, dice: bool) -> list[Term]:
    terms = []
    for label, sources, sign in (("Advantage", advantages, 1), ("Disadvantage", disadvantages, -1)):
        term = edge_term(label, sources)
        if net * sign > 0:
            terms.append(replace(term, amount=best_d6(abs(net)), sign=sign, key="edge") if dice else term)
        elif sources:
            terms.append(term.lost("cancelled"))
    return terms


def experiences(attempt: Attempt) -> list[Term]:
    known = {name.lower(): Term(name, bonus, note="Experience") for name, bonus in attempt.sheet.experiences}
    if missing := [name for name in attempt.options.experiences if name not in known]:
        raise Refused(f"{attempt.actor.name} has no Experience called “{missing[0]}”.")
    return [known[name] for name in attempt.options.experiences]


def plan(attempt: Attempt, terms: list[Term], success: Judge, adversary: Judge) -> Plan:
    """Sources cancel one for one. A player character then rolls d6s; an adversary, a second d20."""
    advantages, disadvantages = edges(attempt, "advantage"), edges(attempt, "disadvantage")
    helpers, terms = len(attempt.options.helpers), terms + experiences(attempt)
    if not attempt.actor.is_pc:
        if helpers:
            raise Refused("Only player characters can Help an Ally. Give an adversary advantage instead.")
        net = len(advantages) - len(disadvantages)
        pool = d20.BEST_OF_TWO if net > 0 else d20.WORST_OF_TWO if net < 0 else d20.D20
        remarks = edge_terms(advantages, disadvantages, net, dice=False)
        return Plan(d20.natural(pool), (*cancel_d6s(terms, 0)[0], *remarks), adversary)
    stacked = [Term("Help", best_d6(helpers))] if helpers and attempt.house.help_stacks else []
    advantages += [] if stacked else ["Help"] * helpers
    terms, net = cancel_d6s(terms, len(advantages) - len(disadvantages))
    flat, dice = [term for term in terms if not term.has_dice], [term for term in terms if term.has_dice]
    return Plan(DUALITY, (*flat, *edge_terms(advantages, disadvantages, net, dice=True), *stacked, *dice), success)


# Rolls


@cache
def duality(success: Verdict, failure: Verdict, reaction: bool = False) -> Judge:
    def verdict(throw: Throw) -> Outcome:
        hope, fear = throw.natural
        tone = "" if reaction else "hope" if hope >= fear else "fear"
        if hope == fear:
            return Outcome("critical", "matching dice", tone=tone, spares=reaction)
        return Outcome(success if throw.total >= throw.defense else failure, tone=tone)

    return verdict


def adversary_attack(throw: Throw) -> Outcome:
    if throw.natural == (20,):
        return Outcome("critical", "natural 20")
    return Outcome("hit" if throw.total >= throw.defense else "miss")


def adversary_check(throw: Throw) -> Outcome:
    return Outcome("success", "natural 20") if throw.natural == (20,) else d20.meets(throw)


def blaze(throw: Throw) -> Outcome:
    return Outcome("critical", "Blaze of Glory", tone="hope")


def trait(attempt: Attempt, *names: str) -> list[Term]:
    """An adversary has no traits, unless it was given some."""
    term = d20.best(attempt.sheet, names, value=int)
    return [term] if attempt.actor.is_pc or term.amount else []


def to_hit(attack: Attack) -> Plan:
    weapon = attack.weapon
    if attack.target.has(UNCONSCIOUS):
        raise Refused("A character who has avoided death cannot be targeted until they wake.")
    names = [weapon.trait] if weapon.trait else ["strength", "finesse"]
    terms = printed(weapon) or trait(attack, *names)
    terms += [Term("Reliable", 1)] * ("reliable" in weapon.traits) + bonuses(attack, "attack")
    verdict = blaze if attack.actor.has(BLAZING) else duality("hit", "miss")
    return plan(attack, terms, verdict, adversary_attack)


def trait_roll(name: str, reaction: bool, attempt: Attempt) -> Plan:
    if reaction and attempt.options.helpers:
        raise Refused("Nobody can Help with a reaction roll.")
    terms = trait(attempt, name) + bonuses(attempt, "save" if reaction else "check")
    verdict = duality("success", "failure", reaction)
    return plan(attempt, terms, verdict, adversary_check)


def costs(attempt: Attempt) -> Ruling:
    """Hope, or for an adversary Fear, is paid before the roll. Helpers pay even if their dice are cancelled."""
    if not rolls_dice(attempt):
        return Ruling()
    payer, track = (attempt.actor, "hope") if attempt.actor.is_pc else (attempt.table, "fear")
    paid = Ruling()
    if count := len(attempt.options.experiences):
        paid = ruling(payer.spend(track, count, "Using an Experience"), payer.note(f"spends {count} {track.title()}."))
    for key in attempt.options.helpers:
        helper = attempt.allies.get(key)
        if helper is None or key == attempt.actor.key:
            raise Refused("Help must come from another character at the table.")
        if any(condition.helpless for condition in helper.conditions):
            raise Refused(f"{helper.name} is in no state to Help.")
        paid = paid.plus(ruling(helper.spend("hope", 1, "Helping"), helper.note("spends 1 Hope to Help.")))
    return paid


def hope_and_fear(attempt: Attempt, outcome: Outcome, throw: Throw | None = None) -> Ruling:
    actor, table = attempt.actor, attempt.table
    if not outcome.tone:
        return Ruling()
    # Fear or a failure gives the GM a move, so the next adversary is spotlighted for nothing.
    gm_moves = [table.add("gm_move", 1)] if outcome.tone == "fear" or outcome.verdict in ("miss", "failure") else []
    if outcome.tone == "fear":
        return ruling(table.add("fear", 1), table.note("gains 1 Fear."), *gm_moves)
    if outcome.critical:
        return ruling(actor.add("hope", 1), actor.add("stress", -1), actor.note("gains 1 Hope and clears 1 Stress."))
    return ruling(actor.add("hope", 1), actor.note("gains 1 Hope."), *gm_moves)


def trait_rolls() -> Iterator[Check]:
    for name in TRAITS:
        yield Check(name, name.title(), "Action rolls", partial(trait_roll, name, False), hope_and_fear, costs)
    for name in TRAITS:
        reaction = partial(trait_roll, name, True)
        yield Check(f"{name}_reaction", f"{name.title()} reaction", "Reaction rolls", reaction, costs=costs)


def aftermath(attack: Attack, outcome: Outcome) -> Ruling:
    actor = attack.actor
    if actor.has(BLAZING):
        return ruling(put(actor.key, "fate", FATES.index(DEAD)), actor.note("dies in a Blaze of Glory."))
    return hope_and_fear(attack, outcome).plus(ruling(*actor.lose(HIDDEN)))


def seize(table: SomeCreature) -> Ruling:
    if table["gm_move"]:
        return ruling(table.add("gm_move", -1))
    if not table["fear"]:
        return ruling(table.note("has no Fear to spend on this."))
    return ruling(table.add("fear", -1), table.note("spends 1 Fear."))
