"""The import pages: paste or upload, map columns, preview, confirm."""

from collections.abc import Iterator
from contextlib import suppress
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
from ..importers import Reading, Table, Unmapped, Unreadable, fifth
from ..importers.spreadsheet.template import template
from ..importers.summary import particulars
from ..library import srd
from ..library.saving import Destination, identity, save
from .import_forms import ColumnsForm, ConfirmForm, PlaceForm, SourceForm, seal, unseal

MOST_SHOWN = 400
MOST_PROBLEMS = 100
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


def _read(request: HttpRequest, place: str, to: Destination, found: Reading | Table, is_srd: bool) -> HttpResponse:
    if isinstance(found, Reading):
        reading = importers.finish(srd.credited(found) if is_srd else found, to.ruleset)
        return _page(request, "preview", "Preview", **_preview(request, place, to, reading))
    try:
        reading = importers.finish(found, to.ruleset)
    except Unmapped as error:
        return _mapping(request, place, found, ColumnsForm(found, to.ruleset), str(error))
    return _page(request, "preview", "Preview", **_preview(request, place, to, reading, found))


def _mapping(request: HttpRequest, place: str, table: Table, form: ColumnsForm, problem: str = "") -> HttpResponse:
    parcel = seal(request, place, table)
    return _page(request, "columns", "What does each column hold?", form=form, table=parcel, problem=problem)


def _columns(request: HttpRequest) -> HttpResponse:
    place, to, table = unseal(request, "table", Table)
    mapped = any(name.startswith("column_") for name in request.POST)
    form = ColumnsForm(table, to.ruleset, request.POST if mapped else None)
    if request.POST["step"] == "remap" or not form.is_valid():
        return _mapping(request, place, table, form)
    try:
        reading = importers.finish(table, to.ruleset, form.chosen())
    except Unmapped as error:
        return _mapping(request, place, table, form, str(error))
    return _page(
        request, "preview", "Preview", **_preview(request, place, to, reading, table), chosen=form.cleaned_data
    )


def _preview(
    request: HttpRequest, place: str, to: Destination, reading: Reading, table: Table | None = None, data: Any = None
) -> dict[str, Any]:
    existing = to.existing()
    known = sum(identity(draft) in existing for draft in reading.drafts)
    words = to.ruleset.defense_words
    cards = [
        (
            draft,
            words["pc" if draft.role == "pc" else "npc"],
            particulars(draft, to.ruleset),
            identity(draft) in existing,
        )
        for draft in reading.drafts[:MOST_SHOWN]
    ]
    context: dict[str, Any] = {"reading": reading, "to": to, "cards": cards, "parcel": seal(request, place, reading)}
    context |= {"unshown": len(reading.drafts) - len(cards), "problems": reading.problems[:MOST_PROBLEMS]}
    # A table too large to carry can still be imported with the columns as they were matched.
    with suppress(Unreadable):
        context["table"] = table and seal(request, place, table)
    return context | {"form": ConfirmForm(reading, to, known, data)}


def _confirm(request: HttpRequest) -> HttpResponse:
    place, to, reading = unseal(request, "parcel", Reading)
    form = ConfirmForm(reading, to, len(reading.drafts), request.POST)
    if not form.is_valid():
        return _page(request, "preview", "Preview", **_preview(request, place, to, reading, data=request.POST))
    update, starts = form.cleaned_data.get("existing") != "keep", form.cleaned_data.get("starts", "")
    saved = save(reading.drafts, to, reading.format, update, starts)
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
    title = "Fetch the 5e SRD's monsters"
    if not form.is_valid():
        return _page(request, "srd", title, form=form, credit=srd.CREDIT, address=srd.ADDRESS, seconds=int(srd.SECONDS))
    context = admin.site.each_context(request) | {"title": title}
    top, _, bottom = render_to_string("admin/characters/imports/fetching.html", context, request).partition(PROGRESS)

    def pieces() -> Iterator[str]:
        yield top
        data, to = bytearray(), form.destination
        try:
            yield from (format_html("<span>{}%</span> ", percent) for percent in srd.download(data))
            reading = srd.credited(importers.read(bytes(data), to.ruleset))
            result = _preview(request, form.cleaned_data["place"], to, reading)
        except RulesError as error:
            result = {"failure": error, "address": srd.ADDRESS}
        yield render_to_string("admin/characters/imports/_fetched.html", result, request)
        yield bottom

    # Compression, or nginx's buffer, would hold the progress back until the end.
    return StreamingHttpResponse(pieces(), headers={"Content-Encoding": "identity", "X-Accel-Buffering": "no"})
