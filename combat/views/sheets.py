"""A character's sheet at the table, and a player's own edits to it."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_safe

from characters.access import Viewer
from characters.forms import CharacterForm, WeaponForm, form_for, sheet_fields, weapon_fields
from characters.models import Character, Weapon

from ..display.roster import meters_of, roster_row
from ..display.summary import check_summary, weapon_summary
from ..forms.rolls import CheckForm
from ..log.scene import Member
from ..log.sight import Sight
from ..rules import fields as kinds
from ..rules.errors import Refused
from .access import SEATED, admits, sight_of
from .replies import dialog, refusal

MAX_WEAPONS = 40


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


def _own(viewer: Viewer) -> Character:
    characters = Character.objects.select_related("campaign")
    character = get_object_or_404(characters, campaign=viewer.campaign_id, key=viewer.character)
    if not character.campaign.players_edit:
        raise PermissionDenied
    return character


@require_http_methods(["GET", "POST"])
@admits("play")
def edit_character(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    character = _own(viewer)
    rules = character.campaign.rules
    form_class = form_for(CharacterForm, rules, rules.sheet, sheet_fields(rules, "", "pc"))
    form = form_class(request.POST or None, instance=character)
    if form.is_valid():
        form.save()
        return redirect(viewer.base)
    context = {"form": form, "viewer": viewer, "title": "Your character", "weapons": character.weapons.all()}
    return render(request, "combat/edit.html", context | {"lists_weapons": True})


@require_http_methods(["GET", "POST"])
@admits("play")
def edit_weapon(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    character = _own(viewer)
    rules = character.campaign.rules
    weapon = get_object_or_404(character.weapons, key=key) if key else Weapon(character=character)
    if key and "delete" in request.POST:
        weapon.delete()
        return redirect(f"{viewer.base}edit/")
    usual, rare = weapon_fields(rules)
    form = form_for(WeaponForm, rules, rules.weapon, usual + rare)(request.POST or None, instance=weapon)
    if form.is_bound and not key and character.weapons.count() >= MAX_WEAPONS:
        form.add_error(None, f"The limit is {MAX_WEAPONS} weapons. Remove one first.")
    if form.is_valid():
        form.save()
        return redirect(f"{viewer.base}edit/")
    context = {"form": form, "viewer": viewer, "title": "Weapon" if key else "New weapon", "deletable": bool(key)}
    return render(request, "combat/edit.html", context)
