"""The pass that follows every format: a draft's passages become its printed text, abilities and sheet fields."""

from combat.rules.ruleset import Ruleset
from combat.rules.shared import fifth_sheets

from .. import daggerheart
from ..drafts import Draft
from . import adversary, stat_block
from .printed import printed


def interpret(draft: Draft, ruleset: Ruleset) -> None:
    if not draft.passages or draft.role == "weapon":
        return
    if "printed" in ruleset.sheet.fields:
        draft.sheet["printed"] = printed(draft, ruleset)
    if issubclass(ruleset.sheet, fifth_sheets.Sheet):
        stat_block.read(draft, ruleset)
    if ruleset.key == daggerheart.KEY:
        adversary.interpret(draft)
