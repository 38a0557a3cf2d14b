"""Advantage, disadvantage and Help. Sources cancel one for one."""

from dataclasses import replace

from ...attack import edge_term, edges
from ...errors import Refused
from ...expression import Keep, Pool
from ...shared import d20
from ...terms import Term
from .sheets import Attempt


def for_player(attempt: Attempt, terms: list[Term]) -> list[Term]:
    """Each source that is left is a d6, and the best one is added, or for disadvantage subtracted."""
    advantages, disadvantages = edges(attempt, "advantage"), edges(attempt, "disadvantage")
    helpers, help_die = len(attempt.options.helpers), []
    if helpers and attempt.house.help_stacks:
        help_die = [Term("Help", best_d6(helpers), key="Help")]
    else:
        advantages += ["Help"] * helpers
    terms, net = cancel_d6s(terms, len(advantages) - len(disadvantages))
    sources = [
        replace(term, amount=best_d6(abs(net))) if term.counted else term
        for term in name_sources(advantages, disadvantages, net)
    ]
    numbers, dice = [term for term in terms if not term.has_dice], [term for term in terms if term.has_dice]
    return numbers + sources + help_die + dice


def for_adversary(attempt: Attempt, terms: list[Term]) -> tuple[Pool, list[Term]]:
    """It rolls a second d20 instead."""
    if attempt.options.helpers:
        raise Refused("Only player characters can Help an Ally. Give an adversary advantage instead.")
    advantages, disadvantages = edges(attempt, "advantage"), edges(attempt, "disadvantage")
    net = len(advantages) - len(disadvantages)
    pool = d20.BEST_OF_TWO if net > 0 else d20.WORST_OF_TWO if net < 0 else d20.D20
    return pool, cancel_d6s(terms, 0)[0] + name_sources(advantages, disadvantages, net)


def best_d6(count: int) -> Pool:
    return Pool(count, 6, (Keep("kh", 1),) if count > 1 else ())


def name_sources(advantages: list[str], disadvantages: list[str], net: int) -> list[Term]:
    """A term for each side that has any. Only the side that is left over counts."""
    terms = []
    if advantages:
        term = edge_term("Advantage", advantages)
        terms.append(term if net > 0 else term.lost("cancelled"))
    if disadvantages:
        term = edge_term("Disadvantage", disadvantages)
        terms.append(replace(term, sign=-1) if net < 0 else term.lost("cancelled"))
    return terms


def cancel_d6s(terms: list[Term], net: int) -> tuple[list[Term], int]:
    """An added and a subtracted d6 cancel, and advantage's dice are d6s too. Returns the terms, and the net left."""
    added = sum(plain_d6s(term) for term in terms if term.sign > 0)
    subtracted = sum(plain_d6s(term) for term in terms if term.sign < 0)
    added_gone = min(added, subtracted + max(0, -net))
    subtracted_gone = min(subtracted, added + max(0, net))
    return strike_out(strike_out(terms, 1, added_gone), -1, subtracted_gone), net + added_gone - subtracted_gone


def strike_out(terms: list[Term], sign: int, count: int) -> list[Term]:
    """The first `count` d6s with this sign stay listed, but are not rolled."""
    left = []
    for term in terms:
        gone = min(count, plain_d6s(term)) if term.sign == sign else 0
        count -= gone
        if not gone:
            left.append(term)
            continue
        left.append(replace(term, amount=Pool(gone, 6)).lost("an added and a subtracted d6 cancel"))
        if kept := plain_d6s(term) - gone:
            left.append(replace(term, amount=Pool(kept, 6)))
    return left


def plain_d6s(term: Term) -> int:
    pool = term.amount
    return pool.count if isinstance(pool, Pool) and replace(pool, bare=False) == Pool(pool.count, 6) else 0
