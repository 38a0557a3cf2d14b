"""A character's sheet at the table."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from characters.access import Viewer

from ..display.abilities import abilities_of
from ..display.buttons import prompts_for
from ..display.counters import counters_of
from ..display.roster import roster_row
from ..display.stat_block import stat_block
from ..display.summary import check_summary
from ..forms.rolls import CheckForm
from ..forms.sheet import HitPointsForm
from ..log.sheets import Member
from ..log.sight import Sight
from ..play import allows
from ..play.foes import Show, Showing
from ..play.sheets import may_edit
from ..play.statuses import own_statuses
from ..play.tracks import BringBack
from ..rules import fields as kinds
from ..rules.dice.wording import in_words
from ..rules.errors import Refused
from .access import SEATED, admits, sight_of
from .choices import usual_settings
from .replies import dialog, refusal


@require_safe
@admits(*SEATED)
def sheet(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return sheet_dialog(request, sight_of(viewer), request.GET.get("character", ""))


def sheet_dialog(
    request: HttpRequest, sight: Sight, key: str, form: CheckForm | None = None, problem: str = ""
) -> HttpResponse:
    viewer, scene = sight.viewer, sight.scene
    try:
        form = form or CheckForm(sight, QueryDict(urlencode({"actor": key})), initial=usual_settings(request))
    except Refused as reason:
        return refusal(request, viewer, "Sheet", reason)
    member, attempt = form.actor, scene.attempt(form.actor.key, scene.rules.options())
    row = roster_row(sight, member.key)
    context = {
        "form": form,
        "problem": problem or " ".join(map(str, form.non_field_errors())),
        "action": f"{viewer.base}check/?actor={member.key}",
        "member": member,
        "checks": {
            group: [(check, check_summary(check, attempt)) for check in checks] for group, checks in form.groups.items()
        },
        "row": row,
        "harm": HitPointsForm(sight, QueryDict(urlencode({"character": member.key}))),
        "prompts": [each for each in prompts_for(sight, member.key) if each.look or row.down],
        "counters": counters_of(sight, member.key),
        "facts": list(_facts(member)),
        "abilities": list(abilities_of(scene, member)),
        "paragraphs": stat_block(sight, member),
        "own_statuses": own_statuses(scene, member.key),
        "may_edit": not viewer.is_gm and may_edit(sight, member.key),
        "may_bring_back": allows(sight, BringBack(member.key)),
        "showings": _showings(sight, member),
    }
    return dialog(request, viewer, "combat/sheet.html", **context)


def _facts(member: Member) -> Iterator[tuple[str, object]]:
    for name, field in member.sheet.fields.items():
        value = member.sheet[name]
        if name == "abilities" or field.role not in ("", member.role) or value in ((), None, "") or value is False:
            continue
        # A dragon is not a 1st-level fighter just because nobody said otherwise.
        if member.role == "npc" and name in ("class", "level") and value == field.default:
            continue
        if isinstance(field, kinds.Choice | kinds.Flags):
            value = [field.choices[each] for each in ([value] if isinstance(value, str) else value)]
        if isinstance(field, kinds.DiceField):
            value = [in_words(value)] if value else []
        if value == []:
            continue
        written = value if isinstance(value, list) else "Yes" if value is True else field.write(value)
        yield field.label, ", ".join(map(str, written)) if isinstance(written, list) else written


def _showings(sight: Sight, member: Member) -> dict[Showing, str]:
    labels: dict[Showing, str] = {
        "reveal": "Reveal it",
        "hide": "Hide it",
        "unveil": "Reveal its name",
        "veil": "Hide its name",
        "defense": f"Reveal its {sight.scene.rules.defense_words['npc']}",
        "all": "Reveal all its numbers",
        "nothing": "Hide its numbers",
        "leave": "Take it off the table",
    }
    commands = (Show(member.key, how) for how in labels)
    return {each.how: labels[each.how] for each in commands if allows(sight, each) and each.is_news(sight.scene)}
