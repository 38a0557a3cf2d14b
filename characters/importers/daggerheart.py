"""Daggerheart adversaries and weapons: the SRD's JSON, and the values that text and spreadsheets share with it."""

import re
from typing import Any

from combat.rules.fields import NamedNumbers, quoted
from combat.rules.ruleset import Ruleset

from . import values
from .drafts import AttackDraft, Draft, Passage, Unreadable, skipping
from .syntax.tree import Node

KEY = "daggerheart"
TYPE = r"(?:phy(?:s|sical)?|mag(?:ic|ical)?)\b"
DAMAGE = rf"({values.DICE}|\d{{1,4}})(?: ?\(?(direct )?({TYPE}(?: ?(?:/|or|and|&) ?{TYPE})?)?(?: damage)?\)?)?"
ADVERSARY_TYPES = ("bruiser", "horde", "leader", "minion", "ranged", "skulk", "social", "solo", "standard", "support")
KINDS = rf"(?:both )?({TYPE}(?: damage)?(?: ?(?:/|,|and|or|&) ?{TYPE})?|all)"
WARD = re.compile(
    r"(?P<subject>[\w' -]{0,50}?) ?\b(?:(?:is|are|has|have) )?(?:also |naturally )?"
    r"(?P<ward>resist(?:s|ant to|ance to|ance against)?|immun(?:e|ity) to|takes? half(?: damage from)?) "
    rf"(?P<kinds>{KINDS})(?: damage| attacks)?(?P<rest>$|,? (?:and|but) .*)"
)
CONDITIONAL = re.compile(
    r"\b(?:while|when|whenever|if|until|unless|except|during|after|once|only|not|no|mark|spend|within|can)\b"
)
RANGES = "melee|very close|close|very far|far"


def check_takes_daggerheart(ruleset: Ruleset) -> None:
    if ruleset.key != KEY:
        raise Unreadable(f"This file is written for Daggerheart, and cannot be imported into {ruleset.name}.")


def thresholds(text: str, notes: list[str]) -> dict[str, int | str]:
    """From "8/15", "4/None" or "None". One that is absent is an empty string, as on a form."""
    if values.is_blank(text):
        return {"major": "", "severe": ""}
    if found := re.fullmatch(r"(?:major:? )?(\d{1,4}|none|-) ?[/|,] ?(?:severe:? )?(\d{1,4}|none|-)", text, re.I):
        major, severe = (int(each) if each.isdigit() else "" for each in found.groups())
        return {"major": major, "severe": severe}
    # A date on the first of a month was a month and a year, whose century hides the number typed.
    if (date := values.day_and_month(text)) and 1 < date[0] < date[1]:
        notes.append(f"Thresholds {quoted(text)} had been turned into a date, and are read as {date[0]}/{date[1]}.")
        return {"major": date[0], "severe": date[1]}
    raise Unreadable(f"Thresholds {quoted(text)} should be two numbers, as in 8/15, or None. Keep the cell as text.")


def damage(text: str, notes: list[str]) -> dict[str, Any]:
    """A weapon's fields, from such as "1d12+2 phy"."""
    if not (found := re.fullmatch(DAMAGE, text, re.I)):
        raise Unreadable(f"the damage {quoted(text)} is not written like “1d12+2 phy”.")
    words = (found[3] or "").lower()
    kinds = [name for name in ("physical", "magic") if name[:3] in words]
    if " or " in words:
        notes.append("It deals physical or magic damage: physical is used.")
        kinds = kinds[:1]
    traits = ["direct"] if found[2] else []
    return {"damage": values.damage([(found[1].lower(), "/".join(kinds))]), "traits": traits}


def damage_types(label: str, text: str, notes: list[str]) -> list[str]:
    """From such as "phy, magical"."""
    found = []
    for word in re.split(r" ?(?:[,;/&]|\band\b) ?", text.lower().replace(" damage", "").strip(" .")):
        if re.fullmatch(TYPE, word):
            found.append("physical" if word.startswith("phy") else "magic")
        elif not values.is_blank(word):
            notes.append(f"Skipped {label} {quoted(word)}: damage is physical or magic.")
    return found


def kind_at(distance: str) -> str:
    return "melee" if distance.lower() in ("", "melee", "very close") else "ranged"


def attack(name: str, bonus: str, distance: str, hurt: str, notes: list[str]) -> AttackDraft:
    if not re.fullmatch(rf"[-+]? ?(?:{values.DICE}|\d\d?)", bonus, re.I):
        raise Unreadable(f"the attack modifier {quoted(bonus)} is neither a number nor dice.")
    return AttackDraft(name, {"kind": kind_at(distance), "attack_bonus": bonus, **damage(hurt, notes)})


def apply_features(draft: Draft, features: list[tuple[str, str]]) -> None:
    """Keeps their words, from which the shared pass runs what it can."""
    kept = (Passage("Features", _plain(name), _plain(text)) for name, text in features)
    draft.passages = list(dict.fromkeys((*draft.passages, *kept)))


def add_details(draft: Draft, details: dict[str, str]) -> None:
    draft.passages += [Passage("Details", label, _plain(text)) for label, text in details.items() if text.strip()]


def _plain(text: str) -> str:
    return " ".join(re.sub("[*_]", "", text).split())


def wards(name: str, text: str) -> list[tuple[str, str]]:
    """What a feature says that the adversary always resists or is immune to, as a sheet's field and a type."""
    found = []
    for whole in re.split(r"[.;] ?", text[:2000]):
        sentence, subject = re.sub(r"^(?:because|since|being|due to|thanks to) [^,]*, ", "", whole), None
        while ward := WARD.fullmatch(sentence):
            subject = ward["subject"] if subject is None else subject
            if not _is_itself(subject, name) or re.search(r"\b(?:while|when|if|until|unless|from)\b", ward["rest"]):
                break
            key = "immune" if ward["ward"].startswith("immun") else "resistant"
            kinds = ("physical", "magic")
            found += [(key, kind) for kind in kinds if re.search(rf"\b(?:{kind[:3]}|all)", ward["kinds"])]
            sentence = re.sub(r"^,? \w+ ", "", ward["rest"])
        # What follows a condition may hang on it.
        if CONDITIONAL.search(sentence.replace("can ", "")):
            break
    return found


def _is_itself(subject: str, name: str) -> bool:
    words = subject.split()
    if CONDITIONAL.search(subject) or re.search(r"\b(?:all(?:y|ies)|targets?|others?|pcs?|creatures)\b", subject):
        return False
    own = {word.removesuffix("s") for word in re.findall(r"[\w'-]+", name.lower())}
    named = any(word.removesuffix("s") in own for word in words)
    return not words or named or words[0] in ("the", "this", "they", "it", "he", "she")


def adversary(name: str, stats: dict[str, str]) -> Draft:
    """`stats` has the printed difficulty, thresholds, hp, stress, experience and tier."""
    draft = Draft(name, "npc", workings={"defense": "As printed", "max_hp": "As printed"})
    draft.sheet = {
        "defense": values.whole(stats["difficulty"], "Difficulty"),
        "max_hp": values.whole(stats["hp"], "HP"),
        "stress": values.whole(stats["stress"], "Stress"),
        **thresholds(stats["thresholds"], draft.notes),
    }
    if not stats["thresholds"]:
        draft.notes.append("No thresholds were found: every hit marks 1 HP.")
    if not values.is_blank(stats["experience"]):
        with skipping("its Experiences", draft.notes):
            rule = NamedNumbers("")
            draft.sheet["experiences"] = rule.write(rule.read(stats["experience"]))
    draft.challenge = f"Tier {stats['tier'][:2]}" if stats["tier"] else ""
    return draft


def is_adversary(record: Node) -> bool:
    return "difficulty" in record and ("hp" in record or "atk" in record)


def is_weapon(record: Node) -> bool:
    return "trait" in record and "damage" in record


def adversary_record(record: Node, ruleset: Ruleset) -> Draft:
    keys = ("difficulty", "thresholds", "hp", "stress", "experience", "tier")
    draft = adversary(record["name"].text, {key: record[key].text for key in keys})
    with skipping("its attack", draft.notes):
        name, bonus, distance, hurt = (record[key].text for key in ("attack", "atk", "range", "damage"))
        draft.attacks.append(attack(name, bonus, distance, hurt, draft.notes))
    line = " | ".join(filter(None, (record[key].text for key in ("atk", "attack", "range", "damage"))))
    add_details(
        draft,
        {
            "Type": f"{draft.challenge} {record['type'].text}",
            "Description": record["description"].text,
            "Motives & Tactics": record["motives_and_tactics"].text,
            "Attack": line,
            "Experience": record["experience"].text,
        },
    )
    apply_features(draft, _features(record))
    return draft


def weapon_record(record: Node, ruleset: Ruleset) -> Draft:
    name, hurt, distance, trait = (record[key].text for key in ("name", "damage", "range", "trait"))
    return weapon(name, hurt, distance, trait, [feature for feature, _ in _features(record)], ruleset)


def weapon(name: str, hurt: str, distance: str, trait: str, features: list[str], ruleset: Ruleset) -> Draft:
    draft = Draft(name, "weapon")
    stats = damage(hurt, draft.notes) | {"kind": kind_at(distance), "trait": trait}
    if distance and not re.fullmatch(RANGES, distance, re.I):
        draft.notes.append(f"The range {quoted(distance)} is not understood. Guessed: a ranged weapon.")
    known = getattr(ruleset.weapon.fields["traits"], "choices", ())
    for feature in features:
        if feature.lower() in known:
            stats["traits"].append(feature.lower())
        else:
            draft.notes.append(f"Left to the GM: {feature}.")
    draft.attacks.append(AttackDraft(name, stats))
    return draft


def _features(record: Node) -> list[tuple[str, str]]:
    listed = record["feature"] or record["feats"] or record["features"]
    return [(each["name"].text, each["text"].text) for each in listed]
