"""An action's sentences, in the 2014 or the 2024 wording, as the attacks that they describe."""

import re
from dataclasses import dataclass, replace

from combat.rules.fields import quoted

from .damage_types import DAMAGE_TYPES, TYPE_OF, usual_name
from .drafts import Unreadable, skipping
from .fifth import HALF, PrintedAttack
from .saves import SHORT
from .values import DICE, average, damage

TYPE = f"(?:{'|'.join(sorted(TYPE_OF, key=len, reverse=True))})"
ABILITY = f"((?a:{'|'.join([*SHORT.values(), *SHORT])}))"
ATTACK = re.compile(
    r"\b(?:(melee|ranged)(?: ?(?:or|/) ?(melee|ranged))? )?(?:(weapon|spell|power|magic|magical) )?attack(?: roll)? ?"
    r"(?::|(?=\.? ?[-+]\d)(?(1)\.?|(?!))) ?|^(?=[-+]\d\d? to hit\b)",
    re.I,
)
BONUS = re.compile(r"([-+]?) ?(\d{1,2})(?= to hit| ?[,;(]|\.(?!\d)| reach| range|$)", re.I)
AMOUNT = re.compile(
    rf"(?:(?P<mean>\d{{1,4}}) ?\( ?(?P<dice>{DICE}|\d{{1,4}}) ?\)|\(?(?P<bare>{DICE})\)?(?: ?\(\d+\))?|(?P<flat>\d+))"
    rf" ?(?:(?:hit )?points? of )?(?:magical |nonmagical )?(?:(?P<type>{TYPE})"
    rf"(?P<choice>(?:,? (?:or )?{TYPE}){{0,12}})(?: damage)?\b"
    r"|(?P<other>[a-z]+ )?damage\b|(?<=[) ])(?=(?:if|when|with) [^.]{0,20}two[- ]hand)"
    # With neither a type nor the word "damage", only dice that end a clause are damage.
    r"|(?(flat)(?!))(?<=[\d) ])(?=[.;,](?!\d)|$|(?<= )(?:and |on a fail|(?:plus|or) \(?\d)))",
    re.I,
)
JOIN = re.compile(r"[ ,(-]*\b(plus|and|or)\b (?:an (?:extra|additional) )?|, | ?(\+) ?", re.I)
QUALIFIER = re.compile(
    r" ?\(?(?:if|while|when|with|in|against|at|on|to|per|for|versus|vs|unless)\b"
    r"(?:(?![, -]{1,3}(?:plus|or) \d)[^.,;]){0,200}",
    re.I,
)
SAVE_2014 = re.compile(rf"\bDC ?(\d\d?) {ABILITY}\.? sav(?:ing throw|e)", re.I)
SAVE_2024 = re.compile(rf"\b{ABILITY} saving throw ?: ?DC ?(\d\d?)", re.I)
FAILURE_2014 = re.compile(
    r"[^.]{0,120}?(?:\. (?:On a fail|If the sav|A \w+ takes)[^.]{0,80}?)?\btak(?:e|es|ing) ", re.I
)
FAILURE_2024 = re.compile(r".{0,400}?\bfailure ?: ?", re.I)
LIMIT = re.compile(r" ?\(((?:recharge|costs|\d ?/ ?day)[^)]{0,200})\)$", re.I)
HIT = re.compile(r"(?<!to )\bhit ?[:.] ?|\bhit (?=\d)", re.I)
BREATHS = re.compile(r"(?<=[.:]) ((?:[A-Z][a-z]{1,20} ){1,3}Breath)\. ")
MAX_ACTION = 4_000


@dataclass
class Choice:
    """One way that a hit's damage can go, and the words that say when."""

    parts: list[tuple[str, str]]
    when: str = ""


def attacks_in(name: str, text: str, notes: list[str]) -> list[PrintedAttack]:
    """`text` is on one line. Damage that is not rolled is noted."""
    text = _usual_order(text[:MAX_ACTION])
    name = _short(name, notes)
    with skipping(name, notes):
        if marker := ATTACK.search(text):
            return _attack(name, marker, notes)
        if save := _save(name, text, notes):
            return [save]
        if re.search(r"\d to hit\b", text, re.I) and not re.search("spell", name + text, re.I):
            raise Unreadable(
                "it is not written as “Melee Weapon Attack: +4 to hit … Hit: 5 (1d6 + 2) slashing damage”."
            )
    return []


def opening_damage(text: str) -> tuple[str, str]:
    """The damage that `text` opens with, if nothing qualifies it, and the text that is left."""
    notes: list[str] = []
    with skipping("", notes):
        choices, rest = _choices("", text, notes)
        if len(choices) == 1 and not choices[0].when and not any("not rolled" in note for note in notes):
            return damage(choices[0].parts), rest
    return "", text


def after_damage(text: str) -> str:
    """What an attack's text says once it has given the damage of a hit."""
    text = _usual_order(text[:MAX_ACTION])
    if hit := HIT.search(text):
        with skipping("", []):
            return _choices("", text[hit.end() :], [])[1]
    return ""


def _usual_order(text: str) -> str:
    """Reword "7 (1d8 + 3 fire)", "7 fire damage (1d8 + 3)" and "Hit: 7." as the books would."""
    text = re.sub(rf"\(({DICE}) ({TYPE})( damage)?\)", r"(\1) \2\3", text, flags=re.I)
    text = re.sub(rf"\b(\d+) ({TYPE} damage) (\({DICE}\))", r"\1 \3 \2", text, flags=re.I)
    return re.sub(r"(\bhit: ?\d+)(?=\.(?!\d)|$)", r"\1 damage", text, flags=re.I)


def _short(name: str, notes: list[str]) -> str:
    limit = LIMIT.search(name)
    if limit:
        name = name[: limit.start()]
        notes.append(f"{name}: its limit is not tracked ({limit[1]}).")
    return name


def _attack(name: str, marker: re.Match[str], notes: list[str]) -> list[PrintedAttack]:
    text = marker.string[marker.end() :]
    if not (bonus := BONUS.match(text)):
        raise Unreadable(f"the figure to hit is not a number: {quoted(text)}.")
    # Some blocks leave out "Hit:", and go straight from the reach or the bonus to the damage.
    hit = HIT.search(text)
    if not (hit := hit or re.search(rf"(?:hit|ft|feet|target)[.,]+ (?=(?:\d+ \()?{DICE})", text[:120], re.I)):
        raise Unreadable("it has no “Hit:”. Is the text cut short?")
    head, effect = text[bonus.end() : hit.start()], text[hit.end() :]
    if other := ATTACK.search(effect):
        notes.append(f"Skipped an attack after {name}: its name was not found.")
        effect = effect[: other.start()]
    if aside := re.match(r"(?: to hit)? ?\(([^)]*)\)", head):
        notes.append(f"{name}: not applied: {aside[1]}.")
    reach = re.search(r"reach (\d{1,4})", head, re.I)
    far = re.search(r"ranged? (\d{1,5})(?: ?(?:ft\.?)? ?/ ?(\d{1,5}))?", head, re.I)
    ways = {each.lower() for each in marker.groups()[:2] if each} or {"ranged" if far and not reach else "melee"}
    spell = (marker[3] or "").lower() not in ("", "weapon")
    way = "melee" if "melee" in ways and not (spell and len(ways) > 1) else "ranged"
    choices, rest = _choices(name, effect, notes)
    if choices and not choices[0].parts[0][1]:
        notes.append(f"{name}: its damage has no type, so nothing resists it.")
    attack = PrintedAttack(
        name,
        damage(choices[0].parts) if choices else "0",
        str(int(bonus[1] + bonus[2])),
        f"{way}_spell" if spell else way,
        traits=("thrown",) if len(ways) > 1 and not spell else (),
        reach=int(reach[1]) if reach else 5,
        range=int(far[1]) if far else 0,
        long_range=int(far[2] or 0) if far else 0,
    )
    attacks = [attack]
    for choice in choices[1:]:
        if re.search(r"two[- ]hand|both hands", choice.when, re.I):
            (dice, kind), *more = choice.parts
            attack.two_handed = damage([(dice, kind or choices[0].parts[0][1]), *more])
        elif re.search(r"\brange|thrown", choice.when, re.I):
            attacks.append(replace(attack, name=f"{name} (thrown)", kind="ranged", damage=damage(choice.parts)))
            attack.traits = ()
        else:
            notes.append(f"{name}: not rolled: {damage(choice.parts)} instead {choice.when}.")
    if not choices:
        if re.match(r"[\d(]|$", effect):
            raise Unreadable(f"its damage cannot be read: {quoted(effect)}.")
        notes.append(f"{name}: a hit deals no damage by itself, so it rolls 0.")
    if save := _save(f"{name} (save)", rest, notes):
        notes.append(f"{name}: the damage that a save avoids is a separate entry, “{save.name}”.")
        return [*attacks, save]
    if later := re.search(rf"{DICE}|\d+ {TYPE} damage", rest, re.I):
        notes.append(f"{name}: not rolled: the {later[0].strip()} of its further effect.")
    return attacks


def _choices(name: str, text: str, notes: list[str]) -> tuple[list[Choice], str]:
    """The damage that `text` opens with, and the text that is left."""
    choices: list[Choice] = []
    opening = re.match(r"(?:the (?:target|creature) takes )?", text, re.I)
    at, start, word = 0, opening.end() if opening else 0, "or"
    while amount := AMOUNT.match(text, start):
        part = _part(name, amount, notes)
        qualifier = QUALIFIER.match(text, amount.end())
        when, at = (qualifier[0].strip(" ()"), qualifier.end()) if qualifier else ("", amount.end())
        if word == "or" or (not word and when):
            choices.append(Choice([part], when))
        elif len(choices) > 1 and not choices[-1].when:
            choices[-1] = Choice([*choices[-1].parts, part], when)
        elif when and not re.match("in melee|on a fail", when, re.I):
            notes.append(f"{name}: not rolled: {damage([part])} more {when}. Add it as extra damage.")
        else:
            for choice in choices:
                choice.parts.append(part)
        if not (join := JOIN.match(text, at)):
            break
        start, word = join.end(), (join[1] or join[2] or "").lower()
    return choices, text[at:]


def _part(name: str, amount: re.Match[str], notes: list[str]) -> tuple[str, str]:
    dice = (amount["dice"] or amount["bare"] or amount["flat"]).replace(" ", "").lower()
    if amount["mean"] and abs(average(dice) - int(amount["mean"])) > 1:
        notes.append(f"{name}: {dice} does not average the printed {amount['mean']}. The dice are used: check them.")
    if amount["choice"]:
        notes.append(f"{name}: of the damage types on offer, {amount['type'].lower()} is used.")
    kind = usual_name((amount["type"] or amount["other"] or "").strip())
    if kind and kind not in DAMAGE_TYPES:
        notes.append(f"{name}: check its damage type, {quoted(kind)}, which is not one of the usual ones.")
    return dice, kind


def _save(name: str, text: str, notes: list[str]) -> PrintedAttack | None:
    if found := SAVE_2024.search(text):
        ability, difficulty, failure = found[1], found[2], FAILURE_2024.match(text, found.end())
    elif found := SAVE_2014.search(text):
        ability, difficulty, failure = found[2], found[1], FAILURE_2014.match(text, found.end())
    else:
        return None
    if not failure:
        return None
    # "On a failed save" says when all of the damage is dealt, not only its last part.
    outcome = re.sub(r" on a fail(?:ed save|ure)", "", text[failure.end() :], flags=re.I)
    choices, rest = _choices(name, outcome, notes)
    if not choices:
        return None
    notes += [f"{name}: not rolled: {damage(other.parts)} instead {other.when}." for other in choices[1:]]
    return PrintedAttack(
        name,
        damage(choices[0].parts),
        kind="melee_spell",
        resolution="save_half" if HALF.search(rest) else "save_none",
        save=SHORT[ability.lower()[:3]],
        save_dc=int(difficulty),
    )
