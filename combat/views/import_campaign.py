"""The admin's page for importing an exported campaign."""

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ..archive.importing import import_campaign
from ..live.gateway import MAX_CAMPAIGN_UPLOAD
from ..rules.errors import RulesError

MAX_WARNINGS = 10


class ArchiveForm(forms.Form):
    file = forms.FileField(
        help_text="The JSON export from a campaign's Recap page, plain or gzipped. It becomes a new campaign. "
        f"The limit is {MAX_CAMPAIGN_UPLOAD // 1024**2} MB, so send a long campaign gzipped; it may take minutes."
    )


def page(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid() and isinstance(request.user, User):
        warnings: list[str] = []
        try:
            campaign = import_campaign(form.cleaned_data["file"], request.user, warnings.append)
        except RulesError as error:
            form.add_error("file", str(error))
        except OSError as error:
            form.add_error("file", f"The server could not unpack it: {error.strerror}.")
        else:
            messages.success(request, f"Imported as “{campaign.name}”, with new links and empty seats.")
            for warning in warnings[:MAX_WARNINGS]:
                messages.warning(request, warning)
            if len(warnings) > MAX_WARNINGS:
                messages.warning(request, "More need repair. They are marked in the admin's lists.")
            return redirect("admin:characters_campaign_change", campaign.pk)
    context = admin.site.each_context(request) | {"form": form, "title": "Import a campaign"}
    return render(request, "admin/import_campaign.html", context)
