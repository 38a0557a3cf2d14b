from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse

from combat.rules.ruleset import Ruleset

from ..abilities.catalogue import START_FROM, shelves_of, starting_values
from ..edits import SHOWN
from ..forms import CharacterForm, WeaponForm, WeaponFormSet, form_for, sheet_fields, weapon_fields
from ..models import Character, Weapon
from .owned import CampaignFilter, ChildAdmin, OwnedInline


def weapon_fieldsets(ruleset: Ruleset, *first: str) -> Any:
    usual, rare = weapon_fields(ruleset)
    return [
        (None, {"fields": (*first, *usual), "classes": ["grid"]}),
        ("Stat blocks and spells", {"fields": rare, "classes": ["grid"]}),
    ]


def catalogue_context(request: HttpRequest, ruleset: Ruleset) -> dict[str, Any]:
    """For the form that fills in a new weapon from the catalogue."""
    kept = [(name, value) for name, value in request.GET.items() if name != START_FROM]
    return {"catalogue": shelves_of(ruleset), "kept_query": kept}


def sheet_fieldsets(ruleset: Ruleset, stored: object, *for_foes: str) -> Any:
    """Rare fields are folded away while they are empty."""
    rare = [name for name, field in ruleset.sheet.fields.items() if field.rare]
    in_use = ruleset.sheet.salvage(stored)[0].as_json().keys() & rare

    def usual(role: str) -> list[str]:
        return [name for name in sheet_fields(ruleset, role) if name not in rare]

    fieldsets = [
        ("Sheet", "", usual("")),
        ("For a player character", "for-pc", usual("pc")),
        ("For a foe", "for-npc", [*for_foes, *usual("npc")]),
        ("Rarely needed", "" if in_use else "collapse", rare),
    ]
    return [(title, {"fields": fields, "classes": ["grid", style]}) for title, style, fields in fieldsets if fields]


class WeaponInline(OwnedInline, admin.StackedInline[Weapon, Character]):
    model = Weapon
    formset = WeaponFormSet
    template = "admin/_weapons.html"
    verbose_name_plural = "weapons and abilities"
    ruleset: Ruleset

    def get_extra(self, request: HttpRequest, obj: Character | None = None, **kwargs: Any) -> int:
        return 0 if obj and obj.pk and obj.weapons.exists() else 1

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return weapon_fieldsets(self.ruleset, "name", SHOWN)

    def get_formset(self, request: HttpRequest, obj: Character | None = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, form=form_for(WeaponForm, self.ruleset, self.ruleset.weapon), **kwargs)


@admin.register(Character)
class CharacterAdmin(ChildAdmin):
    parent = "campaign"
    list_display = ("name_and_warning", "role", "campaign", "starts")
    list_filter = (CampaignFilter, "role")
    list_select_related = ("campaign",)
    search_fields = ("name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Character]:
        return super().get_queryset(request).prefetch_related("weapons")

    def get_form(self, request: HttpRequest, obj: Character | None = None, change: bool = False, **kwargs: Any) -> Any:
        ruleset = self.parent_of(request, obj).rules
        return super().get_form(request, obj, change, form=form_for(CharacterForm, ruleset, ruleset.sheet), **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Character | None = None) -> Any:
        ruleset = self.parent_of(request, obj).rules
        first = (None, {"fields": ["campaign", "name", "role"], "classes": ["grid"]})
        return [first, *sheet_fieldsets(ruleset, obj and obj.sheet, "starts", "alias")]

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        if obj.role == "pc":
            obj.join_party()
        super().save_model(request, obj, form, change)

    def get_inline_instances(self, request: HttpRequest, obj: Character | None = None) -> list[Any]:
        inline = WeaponInline(self.model, self.admin_site)
        inline.ruleset = self.parent_of(request, obj).rules
        return [inline]


@admin.register(Weapon)
class WeaponAdmin(ChildAdmin):
    parent = "character"
    list_display = ("name_and_warning", "character", "damage")
    list_filter = (CampaignFilter,)
    list_select_related = ("character__campaign",)
    search_fields = ("name", "character__name")

    def get_form(self, request: HttpRequest, obj: Weapon | None = None, change: bool = False, **kwargs: Any) -> Any:
        ruleset = self.parent_of(request, obj).campaign.rules
        return super().get_form(request, obj, change, form=form_for(WeaponForm, ruleset, ruleset.weapon), **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Weapon | None = None) -> Any:
        return weapon_fieldsets(self.parent_of(request, obj).campaign.rules, "character", "name")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        character = self.parent_of(request, None)
        start = starting_values(character.campaign.rules, request.GET, character.sheet)
        return super().get_changeform_initial_data(request) | start

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("add"):
            context |= catalogue_context(request, self.parent_of(request, None).campaign.rules)
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_change(self, request: HttpRequest, obj: Weapon) -> HttpResponseRedirect:
        if "back" in request.GET:
            return HttpResponseRedirect(reverse("admin:characters_character_change", args=[obj.character_id]))
        return super().response_post_save_change(request, obj)

    def damage(self, weapon: Weapon) -> str:
        return str(weapon.character.campaign.rules.weapon.salvage(weapon.stats)[0].damage or "")
