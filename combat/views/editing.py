"""A player's own edits to their sheet and weapons."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from characters.abilities.catalogue import shelves_of, starting_values
from characters.abilities.parts import part_fields
from characters.abilities.sentence import sentence_of
from characters.access import Viewer
from characters.forms import (
    PREVIEW,
    CharacterForm,
    RecordForm,
    WeaponForm,
    form_for,
    preview_of,
    sheet_fields,
    weapon_fields,
)
from characters.models import Character, Weapon

from .. import play
from ..forms.base import new_token
from ..play.sheets import EditSheet, RemoveWeapon, SaveWeapon, may_edit
from ..rules.errors import Refused, RulesError
from .access import admits, sight_of
from .tokens import optional_token


@require_http_methods(["GET", "POST"])
@admits("play")
def edit_character(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    character = _own(viewer)
    rules, weapons = character.campaign.rules, character.weapons.all()
    form_class = form_for(CharacterForm, rules, rules.sheet, sheet_fields(rules, "", "pc"))
    form = form_class(request.POST or None, instance=character)
    if PREVIEW in request.POST:
        return JsonResponse(preview_of(form))
    if form.is_valid():
        command = EditSheet(character.key, character.name, rules.sheet.read(character.sheet))
        if _carried_out(request, viewer, command, form):
            # The buttons that open a weapon post the sheet, so that nothing typed on it is lost.
            pages = {"new": "edit/weapon/", "ability": "edit/weapon/?ability"}
            pages |= {each.key: f"edit/weapon/{each.key}/" for each in weapons}
            # The table has no place for a warning.
            return redirect(viewer.base + pages.get(request.POST.get("then", ""), "edit/" if form.warnings else ""))
    lines = [(each, sentence_of(rules.weapon.salvage(each.stats)[0], form.wielder)) for each in weapons]
    return _page(request, viewer, form, "Your character", weapons=lines, lists_weapons=True)


@require_http_methods(["GET", "POST"])
@admits("play")
def edit_weapon(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    character = _own(viewer)
    if key and "delete" in request.POST:
        # If it has already gone, the list that follows shows as much.
        with suppress(Refused):
            play.run(viewer, RemoveWeapon(character.key, key), optional_token(request, viewer))
        return redirect(f"{viewer.base}edit/")
    rules = character.campaign.rules
    weapon = get_object_or_404(character.weapons, key=key) if key else Weapon(character=character)
    usual, rare = weapon_fields(rules)
    form_class = form_for(WeaponForm, rules, rules.weapon, usual + rare + part_fields(rules.weapon))
    start = {} if key or request.POST else starting_values(rules, request.GET, character.sheet)
    is_ability = not rules.weapon.salvage(weapon.stats)[0].is_plain if key else "ability" in request.GET
    form_class.owner, form_class.as_ability = character, is_ability
    form = form_class(request.POST or None, instance=weapon, initial=start)
    if PREVIEW in request.POST:
        return JsonResponse(preview_of(form))
    if form.is_valid():
        command = SaveWeapon(character.key, weapon.name, rules.weapon.read(weapon.stats), key)
        if _carried_out(request, viewer, command, form):
            return redirect(f"{viewer.base}edit/")
    if key:
        return _page(request, viewer, form, "Ability" if is_ability else "Weapon", deletable=True)
    if is_ability:
        return _page(request, viewer, form, "New ability", catalogue=shelves_of(rules), kept_query=[("ability", "")])
    return _page(request, viewer, form, "New weapon")


def _own(viewer: Viewer) -> Character:
    if not may_edit(sight_of(viewer), viewer.character):
        raise PermissionDenied
    characters = Character.objects.select_related("campaign")
    return get_object_or_404(characters, campaign=viewer.campaign_id, key=viewer.character)


def _carried_out(request: HttpRequest, viewer: Viewer, command: play.Command, form: RecordForm) -> bool:
    """If it is refused, the reason is put on the form. If not, the next page shows the form's warnings."""
    try:
        play.run(viewer, command, optional_token(request, viewer))
    except RulesError as reason:
        form.add_error(None, str(reason))
        return False
    for warning in form.warnings:
        messages.warning(request, warning)
    return True


def _page(request: HttpRequest, viewer: Viewer, form: RecordForm, title: str, **more: object) -> HttpResponse:
    context = {"form": form, "viewer": viewer, "title": title, "token": new_token()}
    return render(request, "combat/edit.html", context | more)
