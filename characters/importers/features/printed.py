"""A stat block as the sheet keeps it: "## Actions", then a line for each passage."""

from itertools import groupby

from combat.rules.fields import UNSTORABLE, Text
from combat.rules.ruleset import Ruleset

from ..drafts import Draft


def printed(draft: Draft, ruleset: Ruleset) -> str:
    lines = []
    for section, passages in groupby(draft.passages, lambda each: each.section):
        lines.append(f"## {section}")
        lines += [" ".join((f"{name}. {text}" if name else text).split()) for _, name, text in passages]
    whole = "\n".join(UNSTORABLE.sub("", line) for line in lines)
    rule = ruleset.sheet.fields["printed"]
    if isinstance(rule, Text) and len(whole) > rule.longest:
        draft.notes.append(f"Its text is cut short: the limit is {rule.longest:,} characters.")
        return whole[: rule.longest]
    return whole
