from typing import Any, NamedTuple

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.html import format_html

from ..forms import CampaignForm, form_for
from ..links import qr_code, shareable
from ..models import Campaign, new_code
from ..removal import contents_of, remove
from . import gms
from .owned import OwnedAdmin

MOST_NAMED = 12


class Listing(NamedTuple):
    title: str
    route: str
    """To the page of one of its rows."""
    named: list[tuple[int, str]]
    more: int


def cast_of(campaign: Campaign) -> list[Listing]:
    return [
        _listing("Party", campaign.characters.filter(role="pc")),
        _listing("Foes", campaign.characters.filter(role="npc")),
        _listing("Fights", campaign.fights.all()),
    ]


def _listing(title: str, rows: QuerySet[Any]) -> Listing:
    named = list(rows.values_list("pk", "name")[:MOST_NAMED])
    more = max(0, rows.count() - MOST_NAMED)
    return Listing(title, f"admin:characters_{rows.model._meta.model_name}_change", named, more)


@admin.register(Campaign)
class CampaignAdmin(OwnedAdmin):
    list_display = ("name_and_warning", "ruleset", "fight_screen")
    actions = ("change_codes",)
    view_on_site = False

    def get_urls(self) -> list[URLPattern]:
        return [*gms.urls(), *super().get_urls()]

    def has_delete_permission(self, request: HttpRequest, obj: Campaign | None = None) -> bool:
        return request.user.is_staff and (obj is None or obj.owner_id == request.user.pk)

    def get_form(self, request: HttpRequest, obj: Campaign | None = None, change: bool = False, **kwargs: Any) -> Any:
        if obj:
            kwargs["form"] = form_for(CampaignForm, obj.rules, obj.rules.house_rules)
        return super().get_form(request, obj, change, **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Campaign | None = None) -> Any:
        if not obj:
            return [(None, {"fields": ("name", "ruleset"), "description": "House rules come next, once it is saved."})]
        house_rules = list(obj.rules.house_rules.fields)
        return [
            (None, {"fields": ("name", "ruleset")}),
            *([("House rules", {"fields": house_rules})] if house_rules else []),
            ("What players see", {"fields": ("show_defense", "show_hp", "show_totals")}),
            ("What players may do", {"fields": ("real_dice", "players_save", "players_correct", "players_edit")}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Campaign | None = None) -> tuple[str, ...]:
        # Every sheet and every roll in the log is written in the ruleset's terms.
        return ("ruleset",) if obj else ()

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if campaign := kwargs.get("obj"):
            context["cast"] = cast_of(campaign)
            link = shareable(request, campaign.join_path)
            context |= {"join_link": link, "qr": qr_code(link), "tv_link": shareable(request, campaign.tv_path)}
            context["gm_panel"] = gms.panel(request, campaign)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            # It may have been handed over since it was read.
            obj.lock()
            obj.refresh_from_db(fields=["owner"])
        else:
            obj.owner_id = request.user.pk
        super().save_model(request, obj, form, change)

    def response_add(self, request: HttpRequest, obj: Campaign, post_url_continue: str | None = None) -> HttpResponse:
        if "_save" in request.POST:
            request.POST = request.POST.copy()  # type: ignore[assignment]
            request.POST["_continue"] = "1"  # type: ignore[misc]
        return super().response_add(request, obj, post_url_continue)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load every entry of the log, and with the database locked.
        others = {f"“{each}”, which only its owner can delete" for each in objs if each.owner_id != request.user.pk}
        return [str(each) for each in objs], contents_of(objs), others, []

    def delete_model(self, request: HttpRequest, obj: Campaign) -> None:
        remove(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Campaign]) -> None:
        for campaign in queryset:
            remove(campaign)

    @admin.display(description="Play")
    def fight_screen(self, campaign: Campaign) -> str:
        return format_html('<a href="{}">Open the table</a>', campaign.get_absolute_url())

    @admin.action(description="Change the join link and the shared screen's link")
    def change_codes(self, request: HttpRequest, campaigns: QuerySet[Campaign]) -> None:
        for campaign in campaigns:
            campaign.join_code, campaign.tv_code = new_code(), new_code()
            campaign.save(update_fields=("join_code", "tv_code"))
        self.message_user(request, "The old links no longer work. Seated players keep their seats.")
