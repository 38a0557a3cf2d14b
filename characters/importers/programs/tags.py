"""5etools' tags, such as {@hit 5}, as a book prints them. Other programs' files often carry them too."""

import re

from ..saves import SHORT

TAG = re.compile(r"\{@(\w{1,30}+) ?([^{}]{0,2000}+)\}")
MAX_DEPTH = 5
PLAIN = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actsavesuccess": "Success:",
    "actsavesuccessorfail": "Failure or Success:",
    "acttrigger": "Trigger:",
    "actresponse": "Response:",
}
FAILURES = {"1": "First Failure:", "2": "Second Failure:", "3": "Third Failure:"}
# Which of a tag's parts, counted from 0, holds the words to show instead of its first. For most it is 2.
SHOWN = {
    **dict.fromkeys(("damage", "dice", "autodice", "chance", "hit", "d20", "dc"), 1),
    **dict.fromkeys(("filter", "link", "book", "adventure", "5etools", "footnote", "color", "help"), 0),
    "deity": 3,
    "card": 3,
    "quickref": 4,
    "classfeature": 5,
    "subclassfeature": 7,
}


def untagged(text: str) -> str:
    for _ in range(MAX_DEPTH):
        text, count = TAG.subn(_printed, text)
        if not count:
            break
    return text


def _printed(found: re.Match[str]) -> str:
    tag, parts = found[1].lower(), found[2].strip().split("|")
    first, at = parts[0], SHOWN.get(tag, 2)
    shown = parts[at] if at < len(parts) else ""
    match tag:
        case "atk" | "atkr":
            ways = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
            means = " or ".join(word for word in ("Weapon", "Spell", "Power") if word[0].lower() in first)
            return " ".join(filter(None, (ways, means, "Attack Roll:" if tag == "atkr" else "Attack:")))
        case "hit" | "d20":
            return shown or (f"+{first}" if first[:1].isdigit() else first)
        case "dc":
            return f"DC {shown or first}"
        case "recharge":
            return "(Recharge 6)" if first in ("", "6") else f"(Recharge {first}-6)"
        case "chance":
            return shown or f"{first} percent"
        case "actsave":
            return f"{SHORT.get(first.lower(), first).capitalize()} Saving Throw:"
        case "actsavefail":
            return FAILURES.get(first, "Failure:")
        case "actsavefailby":
            return f"Failure by {first} or More:"
        case "hityourspellattack":
            return first or "your spell attack modifier"
        case "dcyourspellsave":
            return first or "your spell save DC"
    return PLAIN.get(tag) or shown or re.sub(r" \[Area of Effect\]", "", first)
