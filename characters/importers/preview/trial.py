"""Tries each draft under its ruleset, so that a preview shows what will really be rolled."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from combat.rules.abilities.owned import key_of, means_fists
from combat.rules.errors import RulesError
from combat.rules.fields import MAX_NAME
from combat.rules.resolve import plan_attack, saving_throw
from combat.rules.ruleset import Ruleset
from combat.rules.terms import Outcome, Term

from ...abilities.figures import Wielder
from ..drafts import MAX_ABILITIES, MAX_ATTACKS, AttackDraft, Draft, Reading, Unreadable, skipping
from ..syntax.decoding import one_line
from ..values import explained, written


class Trial:
    """One creature's attacks, made with no options on a target with a blank sheet."""

    def __init__(self, ruleset: Ruleset, role: str, sheet: dict[str, Any]) -> None:
        self.ruleset = ruleset
        self.wielder = Wielder(ruleset, role, ruleset.sheet.read(sheet))

    def rolled(self, draft: AttackDraft) -> AttackDraft:
        """With its figures filled in. Raises RulesError if the rules would not allow it."""
        rules, weapon = self.ruleset, self.ruleset.weapon.read(draft.stats)
        attack = self.wielder.attack(weapon)
        terms = [term for term in plan_attack(rules, attack).terms if term.counted and term.amount is not None]
        draft = replace(draft, stats=weapon.as_json(), damage=written(rules.damage(attack, Outcome("hit"))))
        if weapon.given.get("two_handed_damage"):
            both = replace(attack, options=rules.options({"two_handed": True}))
            draft.two_handed = written(rules.damage(both, Outcome("hit")))
        if weapon.allows_save:
            check, _, difficulty = saving_throw(rules, attack)
            draft.save = f"DC {difficulty} {check.label}, for {'half' if 'half' in weapon.resolution else 'no'} damage"
        elif weapon.resolution == "attack":
            total = written(terms) or "0"
            draft.to_hit = int(total) if re.fullmatch(r"-?\d+", total) else total
            draft.working = draft.working or ("As printed" if weapon.attack_bonus else _working(terms))
        return draft


def _working(terms: list[Term]) -> str:
    return explained((term.label, written([term])) for term in terms) or "Nothing is added"


class Names:
    """Keeps names apart, and short enough to store."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        name = stem = wanted[:MAX_NAME].strip()
        while self.seen[name.casefold()]:
            self.seen[stem.casefold()] += 1
            suffix = f" ({self.seen[stem.casefold()]})"
            name = stem[: MAX_NAME - len(suffix)] + suffix
        self.seen[name.casefold()] += 1
        return name


def try_all(reading: Reading, ruleset: Ruleset) -> None:
    """Fill in each draft's figures. One that the ruleset cannot hold becomes a problem."""
    drafts, reading.drafts, names = reading.drafts, [], Names()
    for draft in drafts:
        try:
            _try(draft, ruleset)
        except RulesError as error:
            reading.problems.append(f"{draft.where}: {error}")
            continue
        if (name := names.take(draft.name)) != draft.name:
            why = f"a name has at most {MAX_NAME} characters" if len(draft.name) > MAX_NAME else "its name is repeated"
            draft.notes.append(f"Renamed: {why}.")
            draft.name = name
        draft.notes = list(dict.fromkeys(map(one_line, draft.notes)))
        reading.drafts.append(draft)


def _check_parts(ruleset: Ruleset, stats: dict[str, Any], rows: list[AttackDraft]) -> None:
    """An attack that a sequence names may have been skipped since."""
    for name, _ in ruleset.weapon.read(stats).sequence if stats.get("sequence") else ():
        if not means_fists(name) and all(key_of(row.name) != key_of(name) for row in rows):
            raise Unreadable(f"it uses {name}, which was not imported.")


def _try(draft: Draft, ruleset: Ruleset) -> None:
    if not draft.name:
        raise Unreadable("It has no name.")
    trial = Trial(ruleset, draft.role, draft.sheet)
    sheet = trial.wielder.sheet
    draft.sheet = {name: sheet.fields[name].write(value) for name, value in sheet.given.items()}
    if draft.role == "weapon":
        draft.attacks = [trial.rolled(draft.attacks[0])]
        return
    attacks, draft.attacks, names = draft.attacks, [], Names()
    seen: list[tuple[str, dict[str, Any]]] = []
    for attack in attacks:
        if (attack.name, attack.stats) in seen:
            continue
        if len(seen) == MAX_ATTACKS:
            draft.notes.append(f"Skipped {attack.name} and the attacks after it: the limit is {MAX_ATTACKS}.")
            break
        seen.append((attack.name, attack.stats))
        with skipping(attack.name, draft.notes):
            draft.attacks.append(replace(trial.rolled(attack), name=names.take(attack.name or "Attack")))
    if not draft.attacks:
        draft.notes.append("No attack was found.")
    abilities, draft.abilities = draft.abilities, []
    if len(abilities) > MAX_ABILITIES:
        draft.notes.append(f"Only the first {MAX_ABILITIES} of its abilities are automatic.")
    for ability in abilities[:MAX_ABILITIES]:
        with skipping(ability.name, draft.notes):
            stats = ruleset.weapon.read(ability.stats).as_json()
            _check_parts(ruleset, stats, [*draft.attacks, *abilities])
            draft.abilities.append(AttackDraft(names.take(ability.name or "Ability"), stats))
