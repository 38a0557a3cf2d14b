"""The admin's page for importing an exported campaign."""

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ..archive.importing import import_campaign
from ..rules.errors import RulesError


class ArchiveForm(forms.Form):
    file = forms.FileField(help_text="The JSON export from a campaign's Recap page. It becomes a new campaign.")


def page(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid() and isinstance(request.user, User):
        try:
            campaign = import_campaign(form.cleaned_data["file"].read(), request.user)
        except RulesError as error:
            form.add_error("file", str(error))
        else:
            return redirect("admin:characters_campaign_change", campaign.pk)
    context = admin.site.each_context(request) | {"form": form, "title": "Import a campaign"}
    return render(request, "admin/import_campaign.html", context)
