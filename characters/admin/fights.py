from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.db.models import ForeignKey, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils.http import urlencode

from ..edits import EditsForm
from ..models import Campaign, Character, Fight, FightFoe
from .difficulty import difficulty_of
from .owned import CampaignFilter, ChildAdmin, OwnedInline


class FoeSelect(RelatedFieldWidgetWrapper):
    """Its + opens the form for a foe in this campaign's reserve."""

    campaign: Campaign

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        foe = {"campaign": str(self.campaign.pk), "role": "npc", "starts": Character.Starts.RESERVE.value}
        return context | {"url_params": f"{context['url_params']}&{urlencode(foe)}"}


class FoeInline(OwnedInline, admin.TabularInline[FightFoe, Fight]):
    model = FightFoe
    campaign: Campaign

    def formfield_for_foreignkey(self, db_field: "ForeignKey[Any]", request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "character":
            # A foe that is listed may since have been given a number.
            listed = Q(pk__in=FightFoe.objects.filter(fight__campaign=self.campaign).values("character"))
            kwargs["queryset"] = self.campaign.characters.filter(Q(group="") | listed, role="npc").order_by("name")
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_dbfield(db_field, request, **kwargs)
        if db_field.name == "character":
            links = {"can_add_related": True, "can_change_related": True}
            field.widget = FoeSelect(field.widget.widget, db_field.remote_field, self.admin_site, **links)
            field.widget.campaign = self.campaign
        return field


@admin.register(Fight)
class FightAdmin(ChildAdmin):
    parent = "campaign"
    form = EditsForm
    fields = ("campaign", "name")
    list_display = ("name", "campaign")
    list_filter = (CampaignFilter,)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.difficulty_view)
        return [path("difficulty/", view, name="characters_fight_difficulty"), *super().get_urls()]

    def difficulty_view(self, request: HttpRequest) -> HttpResponse:
        """Of the foes in the query, which need not have been saved."""
        if not (campaign := self.parent_of(request, None)):
            raise Http404
        context = {"difficulty": difficulty_of(campaign, None, request.GET)}
        return render(request, "admin/characters/fight/_difficulty.html", context)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        fight, typed = kwargs.get("obj"), request.POST if request.method == "POST" else None
        campaign = self.parent_of(request, fight)
        # The template calls it, which is after the admin's transaction has ended.
        context |= {"campaign_id": campaign.pk, "estimate": partial(difficulty_of, campaign, fight, typed)}
        return super().render_change_form(request, context, *args, **kwargs)

    def get_inline_instances(self, request: HttpRequest, obj: Fight | None = None) -> list[Any]:
        inline = FoeInline(self.model, self.admin_site)
        inline.campaign = self.parent_of(request, obj)
        return [inline]
