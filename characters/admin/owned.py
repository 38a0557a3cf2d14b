"""Keeps each GM's admin to their own library and the campaigns that they run: in lists, selects and filters alike."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.db.models import ForeignKey, Model, QuerySet
from django.forms import ModelChoiceField
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.html import format_html

from ..access import run_by
from ..edits import EditsForm, EditsFormSet
from ..models import Campaign, Character, Fight, FightFoe, Seat, Weapon, new_code
from ..repairs import problems_of
from .once import TOKEN, once

CAMPAIGN: dict[type[Model], str] = {
    Character: "campaign",
    Fight: "campaign",
    FightFoe: "fight__campaign",
    Seat: "character__campaign",
    Weapon: "character__campaign",
}
"""What all of a campaign's GMs share, and the way from each to its campaign."""
OWNER: dict[type[Model], str] = {}
"""What is one account's alone, and the way from each to that account."""


def owned(model: type[Model], request: HttpRequest) -> QuerySet[Any]:
    """Not even the account that runs the server is shown another GM's game."""
    if model is Campaign:
        return run_by(request.user.pk)
    if model in CAMPAIGN:
        return model._default_manager.filter(**{f"{CAMPAIGN[model]}__in": run_by(request.user.pk)})
    return model._default_manager.filter(**{OWNER[model]: request.user.pk})


class Owned(admin.options.BaseModelAdmin[Any]):
    """Every staff account is a GM, and may do anything with what it is shown."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return owned(self.model, request)

    def formfield_for_foreignkey(
        self, db_field: "ForeignKey[Any]", request: HttpRequest, **kwargs: Any
    ) -> ModelChoiceField[Any] | None:
        kwargs.setdefault("queryset", owned(db_field.remote_field.model, request))
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    has_view_permission = has_change_permission = has_delete_permission = has_add_permission


class OwnedInline(Owned, admin.options.InlineModelAdmin[Any, Any]):
    form = EditsForm
    formset = EditsFormSet


class OwnedAdmin(Owned, admin.ModelAdmin[Any]):
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return once(request, partial(super().changeform_view, request, *args, **kwargs))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context[TOKEN] = new_code()
        # A form that was sent has already changed its instance, and shows its own errors.
        if (row := kwargs.get("obj")) and request.method == "GET":
            context["problems"] = problems_of(row)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        kept = [each for formset in formsets for each in formset.forms if each not in formset.deleted_forms]
        for warning in dict.fromkeys(text for each in (form, *kept) for text in getattr(each, "warnings", ())):
            messages.warning(request, warning)

    @admin.display(description="Name", ordering="name")
    def name_and_warning(self, row: Model) -> str:
        if problems_of(row):
            return format_html('{} <small class="needs-repair">Needs repair</small>', row)
        return str(row)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # A log can hold 100,000 entries: count what goes, and do not list it.
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        return [str(each) for each in objs], counts, set(), protected


class ChildAdmin(OwnedAdmin):
    """For things whose form depends on what they belong to. The add page asks for that first."""

    parent: ClassVar[str]

    def parent_of(self, request: HttpRequest, obj: Model | None) -> Any:
        if obj is not None and obj.pk:
            return getattr(obj, self.parent)
        chosen = request.GET.get(self.parent) or request.POST.get(self.parent, "")
        known = chosen.isascii() and chosen.isdigit() and len(chosen) < 19
        return self._parents(request).filter(pk=chosen).first() if known else None

    def _parents(self, request: HttpRequest) -> QuerySet[Any]:
        return owned(getattr(self.model, self.parent).field.related_model, request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if self.parent_of(request, None):
            return super().add_view(request, form_url, extra_context)
        query, links = request.GET.copy(), []
        for parent in self._parents(request):
            query[self.parent] = str(parent.pk)
            links.append((parent, f"?{query.urlencode()}"))
        if len(links) == 1:
            return HttpResponseRedirect(links[0][1])
        context = {"title": f"Add a {self.opts.verbose_name}: to which {self.parent}?", "links": links}
        context |= {"parent": self.parent, "add_parent": f"admin:characters_{self.parent}_add"}
        return TemplateResponse(
            request, "admin/characters/choose.html", self.admin_site.each_context(request) | context
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> tuple[str, ...]:
        return (self.parent, *super().get_readonly_fields(request, obj)) if obj else ()

    def formfield_for_foreignkey(
        self, db_field: "ForeignKey[Any]", request: HttpRequest, **kwargs: Any
    ) -> ModelChoiceField[Any] | None:
        if db_field.name == self.parent and (parent := self.parent_of(request, None)):
            kwargs |= {"queryset": self._parents(request).filter(pk=parent.pk), "empty_label": None}
        return super().formfield_for_foreignkey(db_field, request, **kwargs)


class CampaignFilter(admin.SimpleListFilter):
    title = parameter_name = "campaign"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> Iterable[tuple[str, str]]:
        return [(str(campaign.pk), campaign.name) for campaign in owned(Campaign, request)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        if self.value() not in dict(self.lookup_choices):
            return queryset.none()
        return queryset.filter(**{CAMPAIGN[queryset.model]: self.value()})
