"""Takes a posted form to `play`, and asks for real dice when it needs them."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse

from characters.access import Viewer

from .. import play
from ..display.buttons import card_url
from ..forms.attack import posted_attack
from ..forms.base import TableForm
from ..forms.faces import FacesForm
from ..log.sight import Sight
from ..play.cards.real_damage import next_awaiting_damage
from ..rules.dice.throwing import Die
from ..rules.errors import RulesError
from .access import sight_of
from .choices import usual_settings
from .replies import dialog
from .tokens import required_token


class Invalid(Exception):
    def __init__(self, form: TableForm) -> None:
        self.form = form


def post(request: HttpRequest, viewer: Viewer, form_class: type[TableForm]) -> play.Done:
    """Raises Invalid, RulesError or DiceNeeded, and then nothing is written."""

    def run(sight: Sight, token: str) -> play.Done:
        return _run(form_class(sight, request.GET, request.POST, initial=usual_settings(request)), token)

    return _once(request, viewer, run)


def post_attack(request: HttpRequest, viewer: Viewer) -> play.Done:
    """Likewise. It is the commonest post by far, and builds no form."""
    return _once(request, viewer, lambda sight, token: play.run(viewer, posted_attack(sight, request.POST), token))


def _once(request: HttpRequest, viewer: Viewer, run: Callable[[Sight, str], play.Done]) -> play.Done:
    token = required_token(request, viewer)
    try:
        return run(sight_of(viewer), token)
    except (Invalid, RulesError):
        if done := play.already_done(viewer, token):
            return done
        raise


def _run(form: TableForm, token: str) -> play.Done:
    try:
        if form.is_valid():
            return play.run(form.viewer, form.command(), token)
    except RulesError as refusal:
        form.add_error(None, str(refusal))
    raise Invalid(form)


def ask_for_dice(request: HttpRequest, viewer: Viewer, dice: Iterable[Die]) -> HttpResponse:
    form = FacesForm(dice, request.POST)
    same = {"form_token": request.POST["token"]} if request.POST else {}
    return dialog(request, viewer, "combat/faces.html", form=form, **same)


def ask_for_damage(request: HttpRequest, done: play.Done, **context: Any) -> HttpResponse | None:
    """For the card just written, or else the next hit of its group."""
    entry = done.entry and next_awaiting_damage(done.sight, done.entry)
    if entry is None:
        return None
    body, viewer = entry.body, done.sight.viewer
    form = FacesForm(body.report.awaiting)
    form.title = "Now throw the damage" + (f": {done.sight.name_on(body, body.report.actor)}" if viewer.is_gm else "")
    return dialog(
        request, viewer, "combat/faces.html", form=form, action=card_url(viewer, "damage-dice", body), **context
    )
