from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse

from ..abilities.catalogue import starting_values
from ..forms import CharacterForm, form_for
from ..models import Character, Weapon
from .owned import CampaignFilter, ChildAdmin
from .portraits import WithPortrait
from .records import (
    SHEET_PAGE,
    THEN,
    WEAPON_PAGE,
    RecordAdmin,
    WeaponsInline,
    catalogue_context,
    to_weapon,
    weapon_form,
)


class WeaponInline(WeaponsInline):
    model, fk_name = Weapon, "character"
    verbose_name_plural = "weapons and abilities"


@admin.register(Character)
class CharacterAdmin(WithPortrait, RecordAdmin, ChildAdmin):
    change_form_template = SHEET_PAGE
    fields = ("name", "role", "starts", "alias", "campaign")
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

    def response_post_save_change(self, request: HttpRequest, obj: Character) -> HttpResponseRedirect:
        if request.POST.get(THEN) == "ability":
            return HttpResponseRedirect(f"{reverse('admin:characters_weapon_add')}?character={obj.pk}&ability&back")
        return to_weapon(request, obj.weapons) or super().response_post_save_change(request, obj)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        if obj.role == "pc":
            obj.join_party()
        super().save_model(request, obj, form, change)

    def get_inline_instances(self, request: HttpRequest, obj: Character | None = None) -> list[Any]:
        inline = WeaponInline(self.model, self.admin_site)
        inline.ruleset = self.parent_of(request, obj).rules
        return [inline]


@admin.register(Weapon)
class WeaponAdmin(RecordAdmin, ChildAdmin):
    change_form_template = WEAPON_PAGE
    fields = ("name", "character")
    parent = "character"
    list_display = ("name_and_warning", "character", "damage")
    list_filter = (CampaignFilter,)
    list_select_related = ("character__campaign",)
    search_fields = ("name", "character__name")

    def get_form(self, request: HttpRequest, obj: Weapon | None = None, change: bool = False, **kwargs: Any) -> Any:
        owner = self.parent_of(request, obj)
        return super().get_form(
            request, obj, change, form=weapon_form(request, owner.campaign.rules, obj, owner), **kwargs
        )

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

    def response_post_save_add(self, request: HttpRequest, obj: Weapon) -> HttpResponseRedirect:
        if "back" in request.GET:
            return self.response_post_save_change(request, obj)
        return super().response_post_save_add(request, obj)

    def damage(self, weapon: Weapon) -> str:
        return str(weapon.character.campaign.rules.weapon.salvage(weapon.stats)[0].damage or "")
