"""The views that give commands."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from characters.access import Viewer

from .. import play
from ..forms.aiming import back_to_weapon
from ..forms.base import TableForm, new_token
from ..forms.draft import AttackDraft
from ..forms.keeping import kept_after_roll, new_odds, still_stands
from ..forms.rolls import CheckForm, DiceForm
from ..live.drawing import draw
from ..rules.dice.throwing import DiceNeeded
from ..rules.errors import RulesError
from ..rules.tracks import TABLE
from .access import SEATED, admits, is_htmx, sight_of
from .choices import remember_attack, remember_settings, usual_settings
from .posting import Invalid, ask_for_damage, ask_for_dice, post, post_attack
from .replies import dialog, done, refusal
from .sheets import sheet_dialog
from .table import attack_context, table_page
from .tokens import TOKEN


@require_http_methods(["GET", "POST"])
@admits(*SEATED)
def act(request: HttpRequest, viewer: Viewer, form_class: type[TableForm]) -> HttpResponse:
    if not play.may_give(viewer, form_class.gives):
        raise PermissionDenied
    try:
        if request.method == "GET":
            return _show(request, form_class(sight_of(viewer), request.GET, initial=usual_settings(request)))
        posted = post(request, viewer, form_class)
    except Invalid as invalid:
        return _show(request, invalid.form)
    except DiceNeeded as needed:
        return ask_for_dice(request, viewer, needed.dice)
    except RulesError as reason:
        return refusal(request, viewer, form_class.title or "That cannot be done", reason)
    if _stays_in_sheet(request, form_class):
        return sheet_dialog(request, posted.sight, request.GET.get("character", ""))
    reply = ask_for_damage(request, posted) or done(request, viewer)
    if "secrecy" in request.POST and form_class in (CheckForm, DiceForm) and not is_htmx(request):
        remember_settings(reply, viewer, request.POST)
    return trigger_client_event(reply, "repeated") if posted.repeated else reply


def _stays_in_sheet(request: HttpRequest, form_class: type[TableForm]) -> bool:
    return form_class.in_sheet and is_htmx(request) and request.GET.get("character") != TABLE


def _show(request: HttpRequest, form: TableForm) -> HttpResponse:
    """A refusal of something tapped on a sheet is shown on that sheet."""
    if form.errors and isinstance(form, CheckForm) and "check" not in request.GET:
        return sheet_dialog(request, form.sight, form.actor.key, form)
    if form.errors and _stays_in_sheet(request, type(form)):
        return sheet_dialog(request, form.sight, form.character(), problem=form.problem)
    if form.errors and (not form.fields or "check" in request.GET):
        return refusal(request, form.viewer, form.title, form.problem)
    return dialog(request, form.viewer, form.template, form=form)


@require_http_methods(["GET", "POST"])
@admits(*SEATED)
def attack(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method == "GET":
        return _redrawn(request, viewer, request.GET)
    if "redraw" in request.POST:
        return _redrawn(request, viewer, request.POST)
    try:
        posted = post_attack(request, viewer)
    except DiceNeeded as needed:
        return ask_for_dice(request, viewer, needed.dice)
    except RulesError as reason:
        return _redrawn(request, viewer, request.POST, str(reason))
    kept = kept_after_roll(posted.sight, request.POST)
    if posted.sight.scene.fight.is_on:
        back_to_weapon(kept)
    reply = _after_attack(request, posted, kept)
    remember_attack(reply, viewer, kept)
    if not is_htmx(request):
        remember_settings(reply, viewer, request.POST)
    return reply


def _after_attack(request: HttpRequest, posted: play.Done, kept: QueryDict) -> HttpResponse:
    viewer = posted.sight.viewer
    if not is_htmx(request):
        return ask_for_damage(request, posted) or redirect(f"{viewer.base}?{kept.urlencode()}")
    if posted.repeated or not still_stands(posted.sight, request.POST):
        problem = "That roll had already been made." if posted.repeated else ""
        context = attack_context(AttackDraft(posted.sight, kept), new_token(), problem)
    else:
        context = {"attack_token": new_token()}
    return ask_for_damage(request, posted, **context) or done(request, viewer, **context)


def _redrawn(request: HttpRequest, viewer: Viewer, data: QueryDict, problem: str = "") -> HttpResponse:
    """It keeps its token: if a roll went through and its reply was lost, tapping again must not roll twice."""
    sight = sight_of(viewer)
    if "untouched" in data and is_htmx(request) and (odds := new_odds(sight, data)):
        return HttpResponse(draw("odds.html", odds=odds[0], stamp=odds[1]))
    token = data["token"] if TOKEN.fullmatch(data.get("token", "")) else new_token()
    form = AttackDraft(sight, data)
    context = attack_context(form, str(token), problem)
    if not is_htmx(request):
        reply = table_page(request, sight, context)
    elif problem:
        reply = done(request, viewer, **context)
    else:
        reply = render(request, "combat/_attack.html", context | {"viewer": viewer})
    remember_attack(reply, viewer, kept_after_roll(sight, form.values))
    return reply
