"""The Django admin, in ToHit's name, with a first page that leads a new GM to the table."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, Q
from django.http import HttpRequest
from django.template.response import TemplateResponse

from .access import run_by


class ToHitSite(admin.AdminSite):
    site_header = site_title = "ToHit"
    index_title = "Prepare your game"
    enable_nav_sidebar = False
    site_url = None

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        campaigns = run_by(request.user.pk).annotate(
            party=Count("characters", Q(characters__role="pc")),
            foes=Count("characters", Q(characters__role="npc")),
            seated=Count("characters__seat"),
        )
        return super().index(request, {"campaigns": campaigns.order_by("name"), **(extra_context or {})})
