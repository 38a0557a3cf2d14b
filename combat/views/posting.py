"""Takes a posted form through the log's writer, once for its token."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2s
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from characters.access import Viewer

from ..display.cards import card_url
from ..forms.base import TableForm
from ..forms.faces import FacesForm
from ..log import reading
from ..log.entries import LogEntry
from ..log.sight import Sight
from ..log.writer import LogWriter, write
from ..rules.dice.throwing import Die
from ..rules.errors import RulesError
from .replies import dialog

TOKEN = re.compile("[0-9a-f]{24}")


class Invalid(Exception):
    def __init__(self, form: TableForm) -> None:
        self.form = form


@dataclass(frozen=True)
class Posted:
    entry: LogEntry | None
    """The first card that the post wrote or changed, as it now stands."""
    sight: Sight
    repeated: bool


def post(request: HttpRequest, viewer: Viewer, form_class: type[TableForm]) -> Posted:
    """Raises Invalid, RulesError or DiceNeeded, and then nothing is written.

    The form is checked inside the lock, and only if its token is new: a retry of what has been done must succeed,
    even though the target has since left or the card has since changed.
    """
    if not TOKEN.fullmatch(request.POST.get("token", "")):
        raise BadRequest("The form has no token.")
    # One-tap buttons share a token, so that streamed cards need none. The address tells them apart.
    whole = f"{request.POST['token']} {viewer.character} {request.get_full_path()}"
    ran = []

    def act(log: LogWriter) -> None:
        form = form_class(Sight(viewer, log.scene), request.GET, request.POST)
        ran.append(form)
        try:
            if form.is_valid():
                form.act(log)
        except RulesError as refusal:
            form.add_error(None, str(refusal))
        if form.errors:
            raise Invalid(form)

    entry, scene = write(viewer.campaign_id, blake2s(whole.encode(), digest_size=16).hexdigest(), act)
    if entry and not ran:
        entry = reading.head(viewer.campaign_id, entry.thread)
    return Posted(entry, Sight(viewer, scene), repeated=not ran)


def ask_for_dice(request: HttpRequest, viewer: Viewer, dice: Iterable[Die]) -> HttpResponse:
    form = FacesForm(dice, request.POST)
    same = {"form_token": request.POST["token"]} if request.POST else {}
    return dialog(request, viewer, "combat/faces.html", form=form, **same)


def ask_for_damage(request: HttpRequest, viewer: Viewer, entry: LogEntry | None, **context: Any) -> HttpResponse | None:
    """Only now that the attack roll is in the log, so that nobody can try faces until one hits."""
    if (
        entry is None
        or entry.body.undone
        or not entry.body.report.awaiting
        or not viewer.plays(entry.body.report.actor)
    ):
        return None
    form, action = FacesForm(entry.body.report.awaiting), card_url(viewer, "damage-dice", entry.body)
    form.title = "Now throw the damage"
    return dialog(request, viewer, "combat/faces.html", form=form, action=action, **context)
