"""A draft as a preview shows it."""

from typing import Any

from combat.rules.ruleset import Ruleset

from ...abilities.figures import Wielder
from ...abilities.sentence import BY_HAND, sentence_of
from ..drafts import AttackDraft, Draft


def summary(draft: Draft) -> dict[str, Any]:
    return {
        "name": draft.name,
        "role": draft.role,
        "defense": draft.sheet.get("defense"),
        "max_hp": draft.sheet.get("max_hp"),
        "challenge": draft.challenge,
        "attacks": [_attack(each) for each in draft.attacks if each.to_hit is not None],
        "other_damage": [_attack(each) for each in draft.attacks if each.to_hit is None],
        "abilities": [{"name": each.name, **each.stats} for each in draft.abilities],
        "sheet": {name: value for name, value in draft.sheet.items() if not _only_clears(name, value)},
        "workings": draft.workings,
        "notes": draft.notes,
    }


def _only_clears(name: str, value: object) -> bool:
    """A draft holds these so that importing again removes an earlier figure. They say nothing about the file."""
    if name == "save_bonus":
        return value == 0
    if name in ("condition_immunities", "resistant_nonmagical", "immune_nonmagical", "bypassed_by"):
        return not value
    return value is None and (name.endswith("_save") or name == "proficiency_bonus")


def particulars(draft: Draft, ruleset: Ruleset) -> str:
    """The rest of its sheet, on one line."""
    sheet = {name: value for name, value in draft.sheet.items() if not _only_clears(name, value)}
    shown = {name: _shown(value) for name, value in sheet.items() if name not in ("printed", "abilities")}
    rest = ((name, value) for name, value in shown.items() if name not in draft.workings and value not in ("", None))
    return " · ".join(f"{ruleset.sheet.fields[name].label} {value}" for name, value in rest)


def _shown(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "yes" if value is True else value


def automatic(draft: Draft, ruleset: Ruleset) -> list[tuple[str, str]]:
    """What will run besides plain attacks: each name, and the sentence that its page in the admin will give."""
    wielder = None if draft.role == "weapon" else Wielder(ruleset, draft.role, ruleset.sheet.read(draft.sheet))
    found = []
    for record in draft.records:
        stats = ruleset.weapon.read(record.stats).but(text="")
        only_strikes = record in draft.attacks and stats.is_plain and not stats.spends
        if not only_strikes and (sentence := sentence_of(stats, wielder, brief=True)) != BY_HAND:
            found.append((record.name, sentence))
    if listed := draft.sheet.get("abilities"):
        found.append(
            ("From the catalogue", ", ".join(each if isinstance(each, str) else each["name"] for each in listed))
        )
    return found


def _attack(attack: AttackDraft) -> dict[str, Any]:
    """A guess has a name of its own, so that no script takes it for the file's figure."""
    rest = {"two_handed": attack.two_handed, "save": attack.save, "working": attack.working}
    return {
        "name": attack.name,
        **({"to_hit": None, "guessed_to_hit": attack.to_hit} if attack.guessed else {"to_hit": attack.to_hit}),
        "damage": attack.damage,
        **{name: value for name, value in rest.items() if value},
    }
