"""The GM's invitations, and who sits where."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.access import Viewer
from characters.links import qr_code, shareable
from characters.models import Seat
from characters.seating import notices_at

from .. import play
from ..log.scene import scene_of
from ..log.sight import Sight
from ..play.seats import AnswerClaim, ChangeLink, FreeAllSeats, FreeSeat, MoveSeat
from ..rules.errors import Refused
from .access import admits, sight_of
from .replies import dialog, done, refusal
from .tokens import optional_token


@require_http_methods(["GET", "POST"])
@admits("gm")
def invite(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    command = _command(request.POST.get("do", ""))
    try:
        if command:
            play.run(viewer, command, optional_token(request, viewer))
    except Refused as reason:
        return _invitation(request, viewer, str(reason))
    if isinstance(command, MoveSeat):
        return _moved_seat(request, viewer, command.character)
    return _invitation(request, viewer)


@admits("gm")
@require_POST
def answer_claim(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    command = AnswerClaim(request.GET.get("claim", ""), approve=request.GET.get("answer") == "approve")
    try:
        play.run(viewer, command, optional_token(request, viewer))
    except Refused as reason:
        return refusal(request, viewer, "Seats", reason)
    return done(request, viewer)


@require_safe
@admits("tv")
def join_code(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The shared screen's corner with the QR code, which it reads again in case the link has changed."""
    return render(request, "combat/_join.html", join_context(request, sight_of(viewer)))


def join_context(request: HttpRequest, sight: Sight) -> dict[str, object]:
    link = shareable(request, sight.scene.campaign.join_path)
    return {"join_link": link, "qr": qr_code(link)}


def _command(button: str) -> play.Command | None:
    match button.split():
        case ["move", character]:
            return MoveSeat(character)
        case ["remove", character]:
            return FreeSeat(character)
        case ["free_all"]:
            return FreeAllSeats()
        case ["approve" | "decline" as answer, claim]:
            return AnswerClaim(claim, approve=answer == "approve")
        case ["join_code"]:
            return ChangeLink("join_code")
        case ["tv_code"]:
            return ChangeLink("tv_code")
    return None


def _invitation(request: HttpRequest, viewer: Viewer, problem: str = "") -> HttpResponse:
    scene = scene_of(viewer.campaign_id)
    link, tv_link = shareable(request, scene.campaign.join_path), shareable(request, scene.campaign.tv_path)
    party = [each for each in scene.members.values() if each.seat or (each.role == "pc" and each.starts != "reserve")]
    context = {"link": link, "qr": qr_code(link), "tv_link": tv_link, "claims": notices_at(viewer.campaign_id)}
    context |= {"join_path": scene.campaign.join_path, "tv_path": scene.campaign.tv_path}
    return dialog(request, viewer, "combat/invite.html", party=party, problem=problem, **context)


def _moved_seat(request: HttpRequest, viewer: Viewer, character: str) -> HttpResponse:
    seats = Seat.objects.filter(character__campaign=viewer.campaign_id).select_related("character")
    seat = next((each for each in seats if each.character.key == character), None)
    if seat is None:
        return _invitation(request, viewer)
    link = shareable(request, seat.path)
    return dialog(request, viewer, "combat/moved_seat.html", seat=seat, link=link, qr=qr_code(link))
