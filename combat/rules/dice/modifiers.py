"""Reads what follows a die in notation: keep, drop, reroll, explode, minimum and maximum."""

import re
from dataclasses import replace

from ..expression import Keep, Pool
from .scanner import Scanner

KEEPS = {
    "kh": Keep("kh", 1),
    "k": Keep("kh", 1),
    "kl": Keep("kl", 1),
    "dl": Keep("dl", 1),
    "d": Keep("dl", 1),
    "pl": Keep("dl", 1),
    "dh": Keep("dh", 1),
    "ph": Keep("dh", 1),
}
MAX_FACES_NAMED = 1_000
"""In all the rerolls and explosions of one roll. Each is stored, and parsed rolls are cached."""

WORD_ENDS = r"(?![^\W\d])"
# A number after a space belongs to a modifier only if no words follow, as they do in "2d6 max 3 targets".
LOOSE_NUMBER = r" +([0-9]+) *(?:$|[-+*/)\[\]#])"
TOUCHING = re.compile(rf"(min|mi|max|ma|k[hl]?|[dp][hl]|r[ora]?|!!|!p|!|xo?|[dep]{WORD_ENDS}|s[ad]?\b|c[sf]|[<>=])")
COMPARISON = re.compile(" *(<=|>=|≤|≥|<|>|=)")
# After a space, only what cannot be the start of a label.
SPACED = (
    rf" +([kdp][hl]{WORD_ENDS}|(?:r[ora]|min?|max?|xo)(?=[0-9]| *[<>=]|{LOOSE_NUMBER})"
    rf"|k(?=[0-9]|{LOOSE_NUMBER})|e(?=[0-9])|!!|!{WORD_ENDS})"
)
EXPLOSIONS = {"!": "!", "x": "!", "e": "!", "!!": "!!", "xo": "xo", "ra": "ra"}
IN_ROLL20 = ("ro", "!", "!!")
"""Only after these could < and > be Roll20's, which include the number."""
BY_VALUE = "Dice are kept or dropped by rank here, not by face: write kh, kl, dh or dl, and how many"
UNKNOWN = {
    "r": "r rerolls once in Foundry and repeatedly in Roll20: write ro for once, or rr for repeatedly",
    "p": BY_VALUE,
    "!p": "Penetrating dice are not read here: ! explodes",
    **dict.fromkeys(("cs", "cf"), "This marks criticals in Roll20 and counts successes in Foundry: leave it out"),
    **dict.fromkeys("<>=", "ToHit adds dice up; it does not count successes"),
}


def modified(scanner: Scanner, pool: Pool) -> Pool:
    start = scanner.at
    while found := _modifier(scanner):
        name, at = found[1], found.start(1)
        if name == "r" and scanner.sees(" *[<>](?!=)"):
            raise scanner.error(f"{UNKNOWN[name]}; and write <= or >=, as they disagree on < and > too", at)
        if name in UNKNOWN:
            raise scanner.error(UNKNOWN[name], at)
        if name in ("s", "sa", "sd"):
            continue  # Roll20's sorting changes no total.
        if name in KEEPS:
            pool = _keep(scanner, pool, name, at)
        elif name in ("min", "mi"):
            pool = replace(pool, minimum=max(scanner.number(), pool.minimum or 0))
        elif name in ("max", "ma"):
            most = scanner.number()
            pool = replace(pool, maximum=most if pool.maximum is None else min(most, pool.maximum))
        elif pool.keeps or pool.minimum is not None or pool.maximum is not None:
            raise scanner.error("Tools disagree on this order: write rerolls and explosions first", at)
        elif name in EXPLOSIONS:
            pool = _explode(scanner, pool, name, at)
        elif pool.explode:
            raise scanner.error("Tools disagree on this order: write rerolls before explosions", at)
        else:
            pool = _reroll(scanner, pool, name, at)
    if pool.minimum is not None and pool.maximum is not None and pool.minimum > pool.maximum:
        raise scanner.error("The minimum is above the maximum", start)
    never = pool.reroll if pool.reroll_until_clear else frozenset()
    if len(never) == pool.sides:
        raise scanner.error("Every face is rerolled, so this would never end", start)
    if len(never | pool.explode) == pool.sides and not pool.explode_once:
        raise scanner.error("Every face explodes, so this would never end", start)
    return pool


def _modifier(scanner: Scanner) -> re.Match[str] | None:
    if scanner.ended or scanner.before(*"+-*/)["):
        return None
    return scanner.take(TOUCHING) or scanner.take(SPACED)


def _keep(scanner: Scanner, pool: Pool, name: str, at: int) -> Pool:
    keep = KEEPS[name]
    if scanner.sees(" *[<>=]"):
        raise scanner.error(BY_VALUE, at)
    # The 5 in "2d20kh 5" is more likely a bonus that has lost its sign.
    loose = scanner.sees(LOOSE_NUMBER)
    if scanner.sees("[0-9]") or (loose and int(loose[1]) <= pool.count):
        keep = keep._replace(number=scanner.number())
    if name == "d" and keep.number >= pool.count:
        raise scanner.error("This would drop every die: for more dice, put + between them", at)
    return replace(pool, keeps=(*pool.keeps, keep))


def _reroll(scanner: Scanner, pool: Pool, name: str, at: int) -> Pool:
    if pool.reroll and pool.reroll_until_clear != (name == "rr"):
        raise scanner.error("Use ro or rr on one die, not both", at)
    faces = _faces(scanner, pool, name, default=1)
    return replace(pool, reroll=pool.reroll | faces, reroll_until_clear=name == "rr")


def _explode(scanner: Scanner, pool: Pool, name: str, at: int) -> Pool:
    if name == "x" and scanner.sees(" *[0-9(]"):
        raise scanner.error("x explodes in Foundry and multiplies on paper: write ! to explode, or * to multiply", at)
    sign = EXPLOSIONS[name]
    if pool.explode and sign != pool.explosion_sign:
        raise scanner.error("Use one kind of explosion on a die", at)
    return replace(
        pool,
        explode=pool.explode | _faces(scanner, pool, name, default=pool.sides),
        explode_once=sign in ("xo", "ra"),
        explode_one_die=sign == "ra",
        compound=sign == "!!",
    )


def _faces(scanner: Scanner, pool: Pool, name: str, default: int) -> frozenset[int]:
    start = scanner.at
    test = scanner.take(COMPARISON)
    # "1d6!" is whole by itself, so the 2 in "1d6! 2" is left over.
    if not test and not scanner.sees("[0-9]") and (name[0] == "!" or not scanner.sees(LOOSE_NUMBER)):
        number = default
    else:
        number = scanner.number()
    sign = test[1] if test else "="
    if sign in ("<", ">"):
        other = number - 1 if sign == "<" else number + 1
        if name in IN_ROLL20:
            raise scanner.error(
                f"{sign}{number} includes {number} in Roll20, but not in Foundry or Avrae: "
                f"write {sign}={number} or {sign}={other}",
                start,
            )
        number = other
    low = 1 if sign[0] in "<≤" else max(number, 1)
    high = pool.sides if sign[0] in ">≥" else min(number, pool.sides)
    if low > high:
        raise scanner.error(f"A d{pool.sides} has no such face", start)
    scanner.faces_named += high - low + 1
    if scanner.faces_named > MAX_FACES_NAMED:
        raise scanner.error(f"The limit is {MAX_FACES_NAMED:,} faces that reroll or explode", start)
    return frozenset(range(low, high + 1))
