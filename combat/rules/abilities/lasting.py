"""An ability's lasting effect, as a status: what it adds, and when it ends."""

from dataclasses import replace
from typing import NamedTuple

from ..creature import Status
from ..tracks import CONCENTRATION, concentration_of
from .owned import Owned, key_of

TIMED = ("fight", "short")
"""What is counted in turns also ends with the fight, or at a rest."""


class Clock(NamedTuple):
    """Where a fight stands."""

    is_on: bool = False
    counts_rounds: bool = True
    round: int = 0
    acting: str = ""
    turn: int = 0
    """Tells this turn from every other. 0 outside a fight, and before its first turn."""
    acted: tuple[str, ...] = ()
    """Those whose turn has come in this round."""

    def after(self, rounds: int) -> tuple[str, ...]:
        """It ends where in the round it began; or if that character has left, when the round after begins."""
        last = self.round + rounds
        if not self.counts_rounds:
            return ()
        return (f"round:{last}:{self.acting}", f"round:{last + 1}") if self.acting else (f"round:{last + 1}",)


def effect_of(ability: Owned, source: str = "") -> Status:
    """With no end."""
    stats = ability.stats
    return Status(
        ability.name,
        attack=str(stats.to_attacks),
        save=str(stats.to_saves),
        check=str(stats.to_checks),
        damage=str(stats.to_damage),
        defense=stats.to_defense,
        # Each caster keeps up their own, though only one of a name counts.
        key=ability.name.casefold() + (f" {source}" if stats.concentration or "marked" in stats.grants else ""),
        conditions=stats.conditions,
        grants=stats.grants,
        only_with=stats.only_with,
        only_rolls=stats.only_rolls,
        resists=stats.resists,
        each_turn=str(stats.each_turn),
        source=source,
    )


def timed(status: Status, ability: Owned, bearer: str, clock: Clock) -> Status:
    stats, source = ability.stats, status.source
    until = [*clock.after(stats.rounds), *TIMED] if stats.rounds else []
    match stats.ends.split("_"):
        case [whose, "turn", moment]:
            until += [f"{'turn' if moment == 'start' else 'end'}:{source if whose == 'my' else bearer}", *TIMED]
        case ["fight"]:
            until += TIMED
        case ["short" | "long" as rest]:
            until.append(rest)
    until += [f"{early}:{bearer}" for early in stats.ends_early if early != "saved"]
    if "marked" in stats.grants:
        until.append(moved_on(source, ability))
    if stats.concentration:
        until.append(concentration_of(source))
    return replace(status, until=tuple(dict.fromkeys(until)), since=clock.turn)


def concentrating_on(name: str, caster: str) -> Status:
    """The fold ends it once nothing else lasts by it."""
    return Status(name, key=CONCENTRATION, until=(concentration_of(caster),), source=caster)


def moved_on(source: str, ability: Owned) -> str:
    """The moment when a mark is put on another."""
    return f"moved:{source}:{key_of(ability.name)}"


def sustaining(ability: Owned, caster: str = "", slot: int = 0) -> Status:
    return Status(ability.name, key=f"sustains {ability.name.casefold()}", source=caster, slot=slot)


def used_this_turn(ability: Owned, clock: Clock) -> Status:
    """It names its turn and outlasts it, since an offer on a card can be taken turns later."""
    return Status(ability.name, key=f"used {ability.name.casefold()} {clock.turn}", until=TIMED, unseen=True)


def reaction_used(key: str, clock: Clock) -> Status:
    """It names the round in which the creature last began a turn."""
    until = TIMED if clock.counts_rounds else (f"turn:{key}", *TIMED)
    return Status("Reaction", key=f"used reaction {clock.round - (key not in clock.acted)}", until=until, unseen=True)
