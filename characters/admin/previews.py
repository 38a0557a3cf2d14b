"""What an import's preview shows."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.http import HttpRequest

from ..importers import Draft, Spreadsheet, Unreadable
from ..importers.preview.summary import automatic, particulars
from ..library.matching import Existing, Match, in_role
from ..library.saving import Destination
from .import_forms import ConfirmForm, Pending, seal

MOST_SHOWN = 400
MOST_PROBLEMS = 100
MOST_POSTED = 2_500_000
"""Django refuses a form whose fields pass this."""
ROLES = {"pc": "These are player characters", "npc": "These are foes"}


class Card(NamedTuple):
    draft: Draft
    defense: str
    """The ruleset's word for it."""
    particulars: str
    fate: str
    """What confirming does with it."""
    automatic: list[tuple[str, str]]


def preview_of(
    request: HttpRequest,
    place: str,
    to: Destination,
    pending: Pending,
    table: Spreadsheet | None = None,
    data: Any = None,
) -> dict[str, Any]:
    reading, existing = pending.reading, to.existing()
    matches = [existing.match(draft, reading.format, pending.role) for draft in reading.drafts]
    cards = [
        Card(
            in_role(draft, match.role, to.ruleset),
            to.ruleset.defense_words["pc" if match.role == "pc" else "npc"],
            particulars(draft, to.ruleset),
            _fate(match, existing),
            automatic(draft, to.ruleset),
        )
        for draft, match in zip(reading.drafts[:MOST_SHOWN], matches, strict=False)
    ]
    roles = {match.role for match in matches} - {"weapon"}
    context: dict[str, Any] = {
        "reading": reading,
        "to": to,
        "cards": cards,
        "unshown": len(reading.drafts) - len(cards),
        "problems": reading.problems[:MOST_PROBLEMS],
        "parcel": seal(request, place, pending),
        "role": pending.role,
        "roles": {role: label for role, label in ROLES.items() if roles - {role}},
        "chosen": {name.replace("#", "column_"): target for name, target in pending.chosen.items()},
        "form": ConfirmForm(reading, to, matches, data),
    }
    # A table too large to carry can still be imported with the columns as they were matched.
    with suppress(Unreadable):
        context["table"] = table and seal(request, place, table)
    context["both_fit"] = len(context["parcel"]) + len(context.get("table") or "") < MOST_POSTED
    return context


def _fate(match: Match, existing: Existing) -> str:
    if not match.rows:
        return "new"
    if match.changes_role:
        return f"already there as a {'foe' if match.role == 'pc' else 'player character'}: an update changes its role"
    if existing.has_fallen(match):
        return "already there, but defeated or gone: at the table, a fresh one joins"
    return "already there"
