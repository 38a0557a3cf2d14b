"""The campaign or prepared fight that the GM opened the library from. Its pages carry it in their addresses."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest


def origin_of(request: HttpRequest) -> dict[str, str]:
    return {name: request.GET[name] for name in ("campaign", "fight") if request.GET.get(name)}


class FromCampaign(admin.SimpleListFilter):
    """Filters nothing and is not drawn. A list refuses any parameter that no filter claims."""

    title = parameter_name = "campaign"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> Iterable[tuple[str, str]]:
        return ()

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset


class FromFight(FromCampaign):
    title = parameter_name = "fight"
