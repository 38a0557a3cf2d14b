"""A character's sheet at the table."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from characters.access import Viewer

from ..display.roster import meters_of, roster_row
from ..display.summary import check_summary, weapon_summary
from ..forms.rolls import CheckForm
from ..log.scene import Member
from ..log.sight import Sight
from ..rules import fields as kinds
from ..rules.errors import Refused
from .access import SEATED, admits, sight_of
from .replies import dialog, refusal


@require_safe
@admits(*SEATED)
def sheet(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return sheet_dialog(request, sight_of(viewer), request.GET.get("character", ""))


def sheet_dialog(request: HttpRequest, sight: Sight, key: str) -> HttpResponse:
    viewer, scene = sight.viewer, sight.scene
    try:
        form = CheckForm(sight, QueryDict(urlencode({"actor": key})))
    except Refused as reason:
        return refusal(request, viewer, "Sheet", reason)
    member, attempt = form.actor, scene.attempt(form.actor.key, scene.rules.options())
    creature, shown = scene.creature(member.key), {each.key for each in sight.conditions(member.key)}
    context: dict[str, Any] = {
        "form": form,
        "action": f"{viewer.base}check/?actor={member.key}",
        "member": member,
        "checks": {
            group: [(check, check_summary(check, attempt)) for check in checks] for group, checks in form.groups.items()
        },
        "row": roster_row(sight, member.key, []),
        "meters": list(meters_of(creature, everything=True)),
        "statuses": [each for each in creature.statuses if not each.condition or each.condition in shown],
        "facts": list(_facts(member)),
        "weapons": [
            (weapon.name, weapon_summary(scene.rules, scene.house, member.role, member.sheet, weapon.stats))
            for weapon in member.weapons
        ],
        "may_edit": not viewer.is_gm and scene.campaign.players_edit,
        "showings": _showings(sight, member) if viewer.is_gm and member.role == "npc" else {},
    }
    return dialog(request, viewer, "combat/sheet.html", **context)


def _facts(member: Member) -> Iterator[tuple[str, object]]:
    for name, field in member.sheet.fields.items():
        value = member.sheet[name]
        if field.role not in ("", member.role) or value in ((), None) or value is False:
            continue
        if isinstance(field, kinds.Choice | kinds.Flags):
            value = [field.choices[each] for each in ([value] if isinstance(value, str) else value)]
        written = value if isinstance(value, list) else "Yes" if value is True else field.write(value)
        yield field.label, ", ".join(written) if isinstance(written, list) else written


def _showings(sight: Sight, member: Member) -> dict[str, str]:
    scene, key = sight.scene, member.key
    known = scene.value(key, "known")
    choices = {
        "reveal": scene.is_hidden(key) and "Reveal it",
        "hide": not scene.is_hidden(key) and "Hide it",
        "unveil": scene.alias(key) and "Reveal its name",
        "veil": not scene.alias(key) and "Hide its name",
        "defense": not known and f"Reveal its {scene.rules.defense_words['npc']}",
        "all": known != "all" and "Reveal all its numbers",
        "nothing": known and "Hide its numbers",
        "leave": "Take it off the table",
    }
    return {how: label for how, label in choices.items() if isinstance(label, str) and label}
