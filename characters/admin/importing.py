"""The import pages: paste or upload, map columns, preview, confirm."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from combat.rules.errors import RulesError
from combat.rules.registry import rulesets

from .. import importers
from ..importers import Reading, Spreadsheet, Unmapped, fifth
from ..importers.spreadsheet.template import template
from ..library import mappings, srd
from ..library.saving import Destination, save
from ..models import Character
from .import_forms import ColumnsForm, ConfirmForm, Pending, PlaceForm, SourceForm, seal, unseal
from .previews import preview_of

PROGRESS = "<!-- progress -->"


class InMemory(MemoryFileUploadHandler):
    """Django would put a large upload in a temporary file. This keeps just enough to tell that it is too large."""

    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if start <= importers.MAX_BYTES:
            self.file.write(raw_data)


def _page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    context = admin.site.each_context(request) | {"title": title, **context}
    return TemplateResponse(request, f"admin/characters/imports/{name}.html", context)


@csrf_exempt
def import_page(request: HttpRequest) -> HttpResponse:
    """The CSRF check reads the body, so it is made just after the upload handler is chosen."""
    request.upload_handlers = [InMemory(request)]
    try:
        request.POST.get("step")
    except RequestDataTooBig:
        messages.error(request, "That is too much to paste. Save it as a file, and upload that.")
        return redirect(request.get_full_path())
    return _step(request)


@csrf_protect
def _step(request: HttpRequest) -> HttpResponse:
    try:
        match request.POST.get("step"):
            case "confirm":
                return _confirm(request)
            case "columns" | "remap":
                return _columns(request)
            case "role":
                return _change_role(request)
    except RulesError as error:
        messages.error(request, str(error))
        return redirect("admin:characters_import")
    form = SourceForm(request, bound=request.method == "POST")
    if form.is_valid():
        place, to = form.cleaned_data["place"], form.destination
        try:
            data = form.contents()
            return _read(request, place, to, importers.recognise(data, to.ruleset), srd.is_the_srd(data))
        except RulesError as error:
            form.add_error(None, str(error))
    return _page(request, "start", "Import characters and foes", form=form, rulesets=rulesets())


def _read(
    request: HttpRequest, place: str, to: Destination, found: Reading | Spreadsheet, is_srd: bool
) -> HttpResponse:
    if isinstance(found, Reading):
        reading = importers.finish(srd.credited(found) if is_srd else found, to.ruleset)
        return _preview(request, place, to, Pending(reading))
    chosen = mappings.recall(request.user.pk or 0, to.ruleset, found.headings)
    try:
        reading = importers.finish(found, to.ruleset, chosen)
    except Unmapped as error:
        return _mapping(request, place, found, ColumnsForm(found, to.ruleset, chosen), str(error))
    if chosen:
        reading.remarks.append("The columns are read as you mapped them before.")
    return _preview(request, place, to, Pending(reading, headings=found.headings, chosen=chosen), found)


def _preview(
    request: HttpRequest,
    place: str,
    to: Destination,
    pending: Pending,
    table: Spreadsheet | None = None,
    data: Any = None,
) -> HttpResponse:
    return _page(request, "preview", "Preview", **preview_of(request, place, to, pending, table, data))


def _mapping(
    request: HttpRequest, place: str, table: Spreadsheet, form: ColumnsForm, problem: str = ""
) -> HttpResponse:
    context = {"form": form, "table": seal(request, place, table), "problem": problem, "role": _role(request)}
    return _page(request, "columns", "What does each column hold?", **context)


def _role(request: HttpRequest) -> str:
    role = request.POST.get("role", "")
    return role if role in Character.ROLES else ""


def _columns(request: HttpRequest) -> HttpResponse:
    place, to, table = unseal(request, "table", Spreadsheet)
    if request.POST["step"] == "remap":
        posted = {name.replace("column_", "#"): each for name, each in request.POST.dict().items() if "column_" in name}
        return _mapping(request, place, table, ColumnsForm(table, to.ruleset, posted))
    form = ColumnsForm(table, to.ruleset, {}, request.POST)
    if not form.is_valid():
        return _mapping(request, place, table, form)
    try:
        reading = importers.finish(table, to.ruleset, form.chosen())
    except Unmapped as error:
        return _mapping(request, place, table, form, str(error))
    return _preview(request, place, to, Pending(reading, _role(request), table.headings, form.chosen()), table)


def _change_role(request: HttpRequest) -> HttpResponse:
    place, to, pending = unseal(request, "parcel", Pending)
    pending.role = _role(request)
    table = unseal(request, "table", Spreadsheet)[2] if request.POST.get("table") else None
    return _preview(request, place, to, pending, table)


def _confirm(request: HttpRequest) -> HttpResponse:
    place, to, pending = unseal(request, "parcel", Pending)
    reading, existing = pending.reading, to.existing()
    matches = [existing.match(draft, reading.format, pending.role) for draft in reading.drafts]
    form = ConfirmForm(reading, to, matches, request.POST)
    if not form.is_valid():
        return _preview(request, place, to, pending, data=request.POST)
    update, starts = form.cleaned_data.get("existing") != "keep", form.cleaned_data.get("starts", "")
    saved = save(reading.drafts, to, reading.format, update, starts, pending.role)
    if pending.chosen:
        mappings.remember(request.user.pk or 0, to.ruleset, pending.headings, pending.chosen)
    only_weapons = all(draft.role == "weapon" for draft in reading.drafts)
    if to.campaign and not only_weapons:
        table = to.campaign.get_absolute_url()
        messages.success(
            request, format_html('Imported into {}: {}. <a href="{}">Open the table</a>', to, saved, table)
        )
        return redirect(f"{reverse('admin:characters_character_changelist')}?campaign={to.campaign.pk}")
    messages.success(request, f"Imported into your library: {saved}.")
    shelf = reverse(f"admin:characters_library{'weapon' if only_weapons else 'creature'}_changelist")
    return redirect(f"{shelf}?ruleset={to.ruleset.key}")


def template_file(request: HttpRequest, key: str) -> HttpResponse:
    if key not in rulesets():
        raise Http404
    saving = {"Content-Disposition": f'attachment; filename="tohit-{key}.csv"'}
    return HttpResponse(template(rulesets()[key]), content_type="text/csv; charset=utf-8", headers=saving)


def srd_page(request: HttpRequest) -> HttpResponse | StreamingHttpResponse:
    form = PlaceForm(request, bound=request.method == "POST", keys=fifth.RULESETS)
    title = "Fetch the 5e SRD's monsters and spells"
    if not form.is_valid():
        return _page(request, "srd", title, form=form, credit=srd.CREDIT, address=srd.ADDRESS, seconds=int(srd.SECONDS))
    context = admin.site.each_context(request) | {"title": title}
    top, _, bottom = render_to_string("admin/characters/imports/fetching.html", context, request).partition(PROGRESS)

    def pieces() -> Iterator[str]:
        yield top
        fetch = srd.Fetch(form.destination)
        try:
            yield from (format_html("<span>{}</span> ", step) for step in fetch.progress())
            result = preview_of(request, form.cleaned_data["place"], fetch.to, Pending(fetch.reading()))
        except RulesError as error:
            result = {"failure": error, "address": srd.ADDRESS}
        yield render_to_string("admin/characters/imports/_fetched.html", result, request)
        yield bottom

    # Compression, or nginx's buffer, would hold the progress back until the end.
    return StreamingHttpResponse(pieces(), headers={"Content-Encoding": "identity", "X-Accel-Buffering": "no"})
