"""A draft as a preview shows it."""

from typing import Any

from combat.rules.ruleset import Ruleset

from .drafts import AttackDraft, Draft


def summary(draft: Draft) -> dict[str, Any]:
    return {
        "name": draft.name,
        "role": draft.role,
        "defense": draft.sheet.get("defense"),
        "max_hp": draft.sheet.get("max_hp"),
        "challenge": draft.challenge,
        "attacks": [_attack(each) for each in draft.attacks if each.to_hit is not None],
        "other_damage": [_attack(each) for each in draft.attacks if each.to_hit is None],
        "sheet": {name: value for name, value in draft.sheet.items() if not _only_clears(name, value)},
        "workings": draft.workings,
        "notes": draft.notes,
    }


def _only_clears(name: str, value: object) -> bool:
    """A draft holds these so that importing again removes an earlier figure. They say nothing about the file."""
    if name == "save_bonus":
        return value == 0
    return value is None and (name.endswith("_save") or name == "proficiency_bonus")


def particulars(draft: Draft, ruleset: Ruleset) -> str:
    """The rest of its sheet, on one line."""
    sheet = {name: value for name, value in draft.sheet.items() if not _only_clears(name, value)}
    shown = {name: ", ".join(value) if isinstance(value, list) else value for name, value in sheet.items()}
    rest = ((name, value) for name, value in shown.items() if name not in draft.workings and value not in ("", None))
    return " · ".join(f"{ruleset.sheet.fields[name].label} {value}" for name, value in rest)


def _attack(attack: AttackDraft) -> dict[str, Any]:
    """A guess has a name of its own, so that no script takes it for the file's figure."""
    rest = {"two_handed": attack.two_handed, "save": attack.save, "working": attack.working}
    return {
        "name": attack.name,
        **({"to_hit": None, "guessed_to_hit": attack.to_hit} if attack.guessed else {"to_hit": attack.to_hit}),
        "damage": attack.damage,
        **{name: value for name, value in rest.items() if value},
    }
