"""What the pages for a sheet or a weapon share, in a campaign and in the library."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import reverse

from combat.rules.ruleset import Ruleset

from ..abilities.catalogue import START_FROM, shelves_of
from ..forms import PREVIEW, WeaponForm, WeaponFormSet, form_for, preview_of
from ..forms.weapons import Owner
from .owned import OwnedAdmin, OwnedInline

SHEET_PAGE, WEAPON_PAGE = "admin/characters/sheet_page.html", "admin/characters/weapon_page.html"
THEN = "_then"
"""A button that saves the page, and opens the weapon with this id, or a new ability."""


class RecordAdmin(OwnedAdmin):
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if PREVIEW not in request.POST:
            return super().changeform_view(request, object_id, *args, **kwargs)
        row = self.get_object(request, unquote(object_id)) if object_id else None
        if row is None and (object_id or not self.has_add_permission(request)):
            raise Http404
        form: Any = self.get_form(request, row, change=bool(row))(request.POST, instance=row)
        lists = [each for each, _ in self.get_formsets_with_inlines(request, row)]
        rows = [each for listed in lists for each in listed(request.POST, instance=row, wielder=form.wielder)]
        return JsonResponse(preview_of(form, *rows))


class WeaponsInline(OwnedInline, admin.StackedInline[Any, Any]):
    formset = WeaponFormSet
    fields = ("name",)
    template = "admin/_weapons.html"
    ruleset: Ruleset

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj and obj.pk and self.model.objects.filter(**{str(self.fk_name): obj}).exists() else 1

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, form=form_for(WeaponForm, self.ruleset, self.ruleset.weapon), **kwargs)


def weapon_form(request: HttpRequest, ruleset: Ruleset, weapon: Any, owner: Owner | None) -> type[WeaponForm]:
    """For a weapon's own page."""
    form = form_for(WeaponForm, ruleset, ruleset.weapon)
    is_ability = weapon and not ruleset.weapon.salvage(weapon.stats)[0].is_plain
    form.owner, form.as_ability = owner, bool(is_ability or "ability" in request.GET)
    return form


def catalogue_context(request: HttpRequest, ruleset: Ruleset) -> dict[str, Any]:
    """For the form that fills in a new weapon from the catalogue."""
    kept = [(name, value) for name, value in request.GET.items() if name != START_FROM]
    return {"catalogue": shelves_of(ruleset), "kept_query": kept}


def to_weapon(request: HttpRequest, weapons: Any) -> HttpResponseRedirect | None:
    """Its own page, if the button that saved its owner's asks for that and it is still there."""
    wanted = [pk for pk in weapons.values_list("pk", flat=True) if str(pk) == request.POST.get(THEN)]
    if not wanted:
        return HttpResponseRedirect(request.path) if THEN in request.POST else None
    page = reverse(f"admin:characters_{weapons.model._meta.model_name}_change", args=wanted)
    return HttpResponseRedirect(f"{page}?back")
