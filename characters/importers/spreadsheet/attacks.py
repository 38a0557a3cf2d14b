"""One attack, from its cells in a row."""

import re
from typing import Any

from combat.rules.expression import has_dice
from combat.rules.fields import Choice, Field, Flags, Number, OptionalNumber, Toggle, quoted
from combat.rules.ruleset import Ruleset
from combat.rules.shared.d20 import bonus_by_level

from .. import base_weapons, daggerheart, fifth, prose, values
from ..damage_types import TYPE_OF, usual_name
from ..drafts import AttackDraft, Draft, Unreadable
from ..saves import SHORT
from ..values import DICE

TOGGLES = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
BONUS = rf"[-+]? ?(?:{DICE}|\d{{1,3}})"
SHORTHAND = re.compile(r"([^\d:(+-]*?)[ :,(]*([-+]\d\d?)(?: to hit)?[ ,;:(/|)]+(?:hit: ?)?(\d.*?)[).]*", re.I)
TITLE = re.compile(r"(?:^|(?<=[.;|]) )([A-Z][\w' +/-]{0,40}(?: \([^()]{1,70}\))?)[.:] (?=[A-Z])")


def cell_value(rule: Field[Any], text: str) -> object:
    """A cell as one of a ruleset's fields takes it."""
    match rule:
        case Number() | OptionalNumber():
            return values.whole(text, rule.label)
        case Toggle():
            return TOGGLES.get(text.lower(), text)
        case Choice(choices=choices):
            return next((key for key, label in choices.items() if label.lower() == text.lower()), text)
    return text


def from_prose(text: str, draft: Draft, ruleset: Ruleset) -> list[AttackDraft]:
    """A cell that holds a stat block's actions, or a list such as "Bite +4 (1d6+2 piercing); Claw …"."""
    text = " ".join(re.sub(r"<[^<>]{1,100}>|[*_]", " ", text[:20_000]).split()).replace(" .", ".")
    if not prose.ATTACK.search(text):
        pieces = [piece.strip() for piece in re.split(r";|(?<=\)),", text) if piece.strip()]
        if not all(SHORTHAND.fullmatch(piece[:200]) for piece in pieces):
            raise Unreadable(f"{quoted(text)} is not written like “Bite +4 (1d6+2 piercing)”.")
        return [each for piece in pieces for each in from_cells("Attack", {"name": piece}, draft, ruleset)]
    titles = [each for each in TITLE.finditer(text) if not re.search("attack|^hit$|saving throw$", each[1], re.I)]
    starts = [("Attack", 0), *((each[1], each.end()) for each in titles)]
    ends = [*(each.start() for each in titles), len(text)]
    attacks = [
        attack
        for (name, start), end in zip(starts, ends, strict=True)
        for attack in prose.attacks_in(name, text[start:end], draft.notes)
    ]
    return [fifth.attack_draft(attack, ruleset, 5, draft.notes) for attack in attacks]


def from_cells(name: str, cells: dict[str, str], draft: Draft, ruleset: Ruleset) -> list[AttackDraft]:
    """`cells` has no blanks. A column headed "Attack" may hold a name, a bonus, dice or a whole sentence."""
    title = cells.pop("name", "")
    if "damage" not in cells and prose.ATTACK.search(title):
        return from_prose(title, draft, ruleset)
    if "damage" not in cells and (short := SHORTHAND.fullmatch(title[:200])) and not re.fullmatch(DICE, title, re.I):
        title, cells["attack_bonus"], cells["damage"] = short.groups()
    elif "damage" not in cells and re.match(DICE, title, re.I):
        title, cells["damage"] = "", title
    elif "attack_bonus" not in cells and re.fullmatch(BONUS, title, re.I):
        title, cells["attack_bonus"] = "", title
    name = title or name
    _place_type(cells)
    # A row that gives both a kind and a figure to hit describes its attack in full.
    base = {} if "kind" in cells and "attack_bonus" in cells else base_weapons.find(name, ruleset)
    if "damage" not in cells and cells.get("kind", "").lower() != "unarmed":
        if "damage" not in base or "attack_bonus" in cells:
            raise Unreadable(f"{name} has no damage.")
        cells["damage"] = base["damage"]
        draft.notes.append(f"{name}: the file gives no damage, so the usual {base['damage']} is used.")
    stats = _damage(cells, draft, ruleset) if "damage" in cells else {}
    if draft.role == "weapon":
        stats |= _from_properties(cells, stats["damage"], ruleset)
    if bonus := cells.pop("attack_bonus", ""):
        stats["attack_bonus"] = _bonus(bonus)
    if distance := cells.pop("range", ""):
        stats |= _range(distance, ruleset, thrown="thrown" in cells.get("traits", "").lower())
    for key, text in cells.items():
        rule = ruleset.weapon.fields.get(key)
        if isinstance(rule, Flags):
            stats[key] = [*stats.get(key, ()), *known_flags(rule, text, draft.notes)]
        elif rule:
            stats[key] = cell_value(rule, text)
    inferred: tuple[str, ...] = ()
    if base and stats.get("kind", base.get("kind", "melee")) == base.get("kind", "melee"):
        usual = _usual_fields(base, stats)
        if "range" in usual and "range" not in stats:
            draft.notes.append(f"{name}: the file gives no range. Its usual one is used: {usual['range']} ft.")
        inferred = tuple(key for key in usual if key not in stats)
        stats = usual | stats
    fifth.give_range(name, stats, ruleset, draft.notes)
    attack = AttackDraft(name, stats, inferred=inferred)
    if not bonus and stats.get("resolution", "attack") == "attack" and draft.role != "weapon":
        _guess_bonus(attack, draft, ruleset)
    plus = re.search(r"\+ ?([1-3])\b", name)
    is_bare = "attack_bonus" not in stats and not values.split_modifier(stats.get("damage", ""))[1]
    if plus and base and is_bare and "enchantment" in ruleset.weapon.fields:
        stats.setdefault("enchantment", int(plus[1]))
    return [attack]


def _usual_fields(base: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What a known weapon is, apart from its damage. A printed figure to hit needs no properties to explain it."""
    if "attack_bonus" in given:
        return {key: base[key] for key in ("kind", "range") if key in base and base.get("kind") == "ranged"}
    fields = {key: value for key, value in base.items() if not key.endswith("damage")}
    if "range" in given:
        fields.pop("long_range", None)
    if "two_handed_damage" in base and given.get("damage") == base["damage"]:
        fields["two_handed_damage"] = base["two_handed_damage"]
    return fields


def _from_properties(cells: dict[str, str], damage: str, ruleset: Ruleset) -> dict[str, Any]:
    """Takes the figures out of a weapon table's "Thrown (range 20/60), versatile (1d8)"."""
    text, stats = cells.get("traits", ""), {}
    if far := re.search(r"\((?:range )?(\d+ ?/ ?\d+)[^()]*\)", text, re.I):
        cells.setdefault("range", far[1])
        text = text.replace(far[0], "")
    if two := re.search(rf"versatile ?\(({DICE})\)", text, re.I):
        kind = re.search(r"\[(.*?)\]", damage)
        stats["two_handed_damage"] = values.damage([(two[1], kind[1] if kind else "")])
        text = text.replace(two[0], "")
    if "traits" in cells:
        cells["traits"] = text
    return fifth.kept(ruleset.weapon, stats)


def _place_type(cells: dict[str, str]) -> None:
    """Under "Attack type", some write "melee" and some "slashing"."""
    words = cells.pop("type", "").lower()
    if way := re.search("melee|ranged", words):
        cells.setdefault("kind", f"{way[0]}_spell" if "spell" in words else way[0])
    elif words in TYPE_OF or re.fullmatch(daggerheart.TYPE, words):
        cells.setdefault("damage_type", words)


def known_flags(rule: Flags, text: str, notes: list[str]) -> list[str]:
    keys = []
    for word in filter(None, (each.strip().lower() for each in re.split("[,;]", text))):
        key = re.sub("[- ]", "_", re.sub(r" ?[-+(]\d.*", "", word))
        key = SHORT.get(key, key)
        if key in rule.choices:
            keys.append(key)
        else:
            notes.append(f"Skipped {quoted(word)} under {rule.label}: these rules do not have it.")
    return keys


def _bonus(text: str) -> str:
    text = re.sub(r"^'| to hit$", "", text, flags=re.I)
    if not re.fullmatch(BONUS, text, re.I):
        raise Unreadable(f"the figure to hit, {quoted(text)}, is not a number.")
    return text


def _damage(cells: dict[str, str], draft: Draft, ruleset: Ruleset) -> dict[str, Any]:
    text, kind = cells.pop("damage").lstrip("'"), cells.pop("damage_type", "")
    if extra := cells.pop("damage_bonus", ""):
        if values.split_modifier(text)[1]:
            raise Unreadable(f"the damage {quoted(text)} has a bonus already, and another column adds {extra}.")
        added = f"{values.whole(extra, 'Damage bonus'):+}"
        text = re.sub(rf"{DICE}|^\d+(?!\d| ?[(d])", lambda dice: dice[0] + added, text, count=1, flags=re.I)
    if ruleset.key == daggerheart.KEY and "[" not in text:
        return daggerheart.damage(f"{text} {kind}".strip(), draft.notes)
    text = re.sub(rf"\b\d+ ?\(({DICE})\)", r"\1", text, flags=re.I)
    text = re.sub(rf",? (?:plus|and|&) |, (?={DICE})", " + ", re.sub(r" damage\b\.?", "", text, flags=re.I), flags=re.I)
    text = re.sub(
        r"(?<=\d) ?\(?\b([a-z]{3,20})\)?(?= ?\+|$)", lambda word: f"[{usual_name(word[1])}]", text, flags=re.I
    )
    if not re.match(r"[(\d]|d\d", text, re.I) or re.search(r"/|\d \w|^\d+ ?-[ \d-]+$", re.sub(r"\[[^\]]*\]", "", text)):
        raise Unreadable(f"the damage {quoted(text)} is not dice or a number.")
    if not re.fullmatch(r"[^\W\d][\w /-]{0,30}|", kind):
        raise Unreadable(f"{quoted(kind)} is not one damage type.")
    return {"damage": fifth.translated(values.damage([(text, usual_name(kind))]), ruleset)}


def _range(text: str, ruleset: Ruleset, thrown: bool) -> dict[str, Any]:
    if re.fullmatch(f"{daggerheart.RANGES}|ranged|touch", text, re.I):
        return {"kind": "melee" if text.lower() == "touch" else daggerheart.kind_at(text)}
    found = re.fullmatch(r"(?:range |reach )?(\d{1,5})(?: ?/ ?(\d{1,5}))? ?(?:ft\.?|feet|')?", text, re.I)
    if not found:
        raise Unreadable(f"the range {quoted(text)} is not written like 80/320.")
    if not found[2] and int(found[1]) <= 15:
        return {}
    ranges = {"range": int(found[1]) or None, "long_range": int(found[2] or 0) or None}
    return {"kind": "melee" if thrown else "ranged", **fifth.kept(ruleset.weapon, ranges)}


def _guess_bonus(attack: AttackDraft, draft: Draft, ruleset: Ruleset) -> None:
    """A weapon's bare dice on a sheet with abilities are left to the rules. Otherwise nothing may be added twice."""
    damage = attack.stats.get("damage", "")
    added = values.split_modifier(damage)[1]
    if ruleset.key == daggerheart.KEY:
        if draft.role == "npc":
            attack.guessed, attack.working = True, "Guessed: nothing is added"
            draft.notes.append(f"{attack.name}: the file has no figure to hit. Guessed: +0.")
        return
    has_abilities = "strength" in draft.sheet or "dexterity" in draft.sheet
    if has_abilities and not added and (not damage or has_dice(values.read_dice(damage))):
        draft.notes.append(f"{attack.name}: the file has no figure to hit, so the rules work it and the damage out.")
        return
    usual = ruleset.sheet.fields.get("proficiency_bonus")
    proficiency = draft.sheet.get("proficiency_bonus") or (usual and usual.default)
    proficiency = proficiency or bonus_by_level(draft.sheet.get("level", 1))
    attack.stats["attack_bonus"], attack.guessed = str(added + proficiency), True
    attack.working = f"Guessed: the damage's modifier {added} + proficiency {proficiency}"
    draft.notes.append(f"{attack.name}: the file has no figure to hit. Guessed: {added + proficiency:+}.")
