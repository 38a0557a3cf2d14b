"""The bonuses and the sources of advantage that are the same in every ruleset."""

from typing import Any

from ..creature import Edge
from ..dice.notation import parse
from ..terms import Term, terms_of
from ..tracks import Effect, put
from .options import Options
from .snapshots import AnyAttempt, Attack, Attempt
from .weapon import Weapon


def bonuses(attempt: AnyAttempt, to: str) -> list[Term]:
    """The typed bonus, and what named effects add to an "attack", a "save" or a "check"."""
    terms = typed_bonus(attempt)
    for status in attempt.effects:
        if notation := getattr(status, to):
            terms += terms_of(status.name, parse(notation).dice, key=status.key or status.name)
    return terms


def used_up(attempt: AnyAttempt) -> list[Effect]:
    """Ends whatever lasted only until it had changed a roll, and has changed this one."""
    actor, to = attempt.actor, _kind_of_roll(attempt)
    own = (each for each in actor.statuses if f"used:{actor.key}" in each.until and each in attempt.effects)
    changed = [each for each in own if getattr(each, to) or any(grant.endswith(f"_{to}s") for grant in each.grants)]
    ended = [put(actor.key, each.track, None) for each in changed]
    if isinstance(attempt, Attack):
        target = attempt.target
        theirs = (each for each in target.statuses if f"used:{target.key}" in each.until)
        changed = [each for each in theirs if each.defense or any(grant.endswith("_against") for grant in each.grants)]
        ended += [put(target.key, each.track, None) for each in changed]
        ended += actor.lose(*(each for each in actor.conditions if each.once and each.own))
        ended += target.lose(*(each for each in target.conditions if each.once and each.against))
    return ended


def _kind_of_roll(attempt: Attempt[Any, Options, Any]) -> str:
    if isinstance(attempt, Attack):
        return "attack"
    return "save" if attempt.is_save else "check"


def typed_bonus(attempt: AnyAttempt) -> list[Term]:
    return terms_of("Bonus", attempt.options.bonus, key="Bonus")


def printed(weapon: Weapon) -> list[Term]:
    return terms_of("Attack bonus", weapon.attack_bonus, key="Attack bonus")


def edges(attempt: Attempt[Any, Options, Any], edge: Edge) -> list[str]:
    """Each source of advantage, or of disadvantage, that is the same in every ruleset."""
    sources = ["chosen"] * int(attempt.options[edge])
    if isinstance(attempt, Attack):
        sources += [each.label for each in attempt.actor.conditions if each.own == edge]
        sources += [f"target {each.label}" for each in attempt.target.conditions if each.against == edge]
        sources += [f"target's {each.name}" for each in attempt.target.effects if f"{edge}_against" in each.grants]
    wanted = {f"{edge}_{_kind_of_roll(attempt)}s"}
    if attempt.against_spell:
        wanted.add(f"{edge}_against_spells")
    return sources + [each.name for each in attempt.effects if wanted & set(each.grants)]


def edge_term(label: str, sources: list[str]) -> Term:
    """A remark that names where advantage or disadvantage came from."""
    named = [source for source in dict.fromkeys(sources) if source != "chosen"]
    count = f" ×{len(sources)}" if len(sources) > 1 else ""
    return Term(f"{label}{count} ({', '.join(named)})" if named else label + count, key="edge")
