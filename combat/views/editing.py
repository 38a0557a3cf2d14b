"""A player's own edits to their sheet and weapons."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from characters.access import Viewer
from characters.forms import CharacterForm, WeaponForm, form_for, sheet_fields, weapon_fields
from characters.models import Character, Weapon

from .access import admits

MAX_WEAPONS = 40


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
