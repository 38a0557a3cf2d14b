"""How a player gets to the table: a join link, a tap on a character, and no account."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from .. import access, seating
from ..demo import unowned_demos
from ..forms import CharacterForm, form_for, sheet_fields
from ..limits import JOINS, trying
from ..links import through_tunnel
from ..models import Campaign, Character, Seat
from ..portraits.serving import picture_response
from .first_gm import setup_code
from .tiles import tile_of, tiles_of

MAX_PARTY = 30
"""Players cannot create characters past this many. The GM can."""
JUST_TAKEN = "Someone has just taken that character."
NOT_APPROVED = "The GM has not moved that seat to this phone. Ask them, or choose again."


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    """Names no campaign that this browser has not joined, except a demo with no GM yet, on its own network."""
    seats = [(seat.character.campaign, tile_of(seat.character)) for seat in access.seats_of(request)]
    demos = [] if settings.PUBLIC_URL or through_tunnel(request) else unowned_demos()
    return render(request, "characters/home.html", {"seats": seats, "demos": demos, "has_gm": not setup_code()})


def _joined_by(request: HttpRequest, code: str) -> Campaign:
    with trying(request, code):
        # A link that is typed on a phone may get capitals.
        return get_object_or_404(Campaign, join_code=code.lower())


@require_safe
def picture(request: HttpRequest, code: str, key: str) -> HttpResponse:
    """The portrait of someone whom the join page lists."""
    campaign = _joined_by(request, code)
    if not (_free(campaign) | _taken(campaign)).filter(portrait=key).exists():
        raise Http404
    return picture_response(campaign.pk, key)


def for_the_unseated(view: Callable[[HttpRequest, Campaign, str], HttpResponse]) -> Callable[..., HttpResponse]:
    """The view gets the join link's campaign, and the phone's mark. A phone with a seat goes to the table instead."""

    @wraps(view)
    @never_cache
    def guarded(request: HttpRequest, code: str) -> HttpResponse:
        campaign = _joined_by(request, code)
        if request.method == "POST":
            # Counted apart, so that nobody on the internet can keep the room from joining.
            JOINS.spend((campaign.join_code, through_tunnel(request)))
        phone = access.phone_of(request, campaign)
        if seat := access.seat_of(request, campaign.key) or access.seat_given_to(phone, campaign):
            return _to_table(seat)
        response = view(request, campaign, phone)
        access.mark_phone(response, campaign, phone)
        return response

    return guarded


@for_the_unseated
def join(request: HttpRequest, campaign: Campaign, phone: str) -> HttpResponse:
    if request.method != "POST":
        return _join_page(request, campaign, NOT_APPROVED if "unapproved" in request.GET else "")
    if "claim" in request.POST:
        return _claim(request, campaign, phone)
    character = _named(_free(campaign), request.POST.get("character", ""))
    # The other half of a double tap may have got there a moment ago.
    seat = (character and seating.sit(character, phone)) or access.seat_given_to(phone, campaign)
    return _to_table(seat) if seat else _join_page(request, campaign, JUST_TAKEN)


def _claim(request: HttpRequest, campaign: Campaign, phone: str) -> HttpResponse:
    character = _named(_taken(campaign), request.POST["claim"])
    if character is None:
        return redirect(campaign.join_path)
    try:
        seating.claim(character.seat, phone)
    except seating.TooManyClaims:
        return _join_page(request, campaign, "Too many phones are waiting for the GM. Try again once they answer.")
    return redirect("await_seat", campaign.join_code)


def _join_page(request: HttpRequest, campaign: Campaign, problem: str) -> HttpResponse:
    free, taken = tiles_of(campaign, _free(campaign)), tiles_of(campaign, _taken(campaign))
    context = {"campaign": campaign, "free": free, "taken": taken, "problem": problem}
    return render(request, "characters/join.html", context)


@for_the_unseated
def await_seat(request: HttpRequest, campaign: Campaign, phone: str) -> HttpResponse:
    """The page asks for itself again until the GM has answered."""
    if claim := seating.claims_at(campaign.pk).filter(phone=phone).select_related("seat__character").first():
        context = {"campaign": campaign, "claim": claim, "tile": tile_of(claim.seat.character)}
        return render(request, "characters/waiting.html", context)
    # The GM may have approved it since this request began.
    seat = access.seat_given_to(phone, campaign)
    return _to_table(seat) if seat else redirect(f"{campaign.join_path}?unapproved")


@for_the_unseated
def join_as_new(request: HttpRequest, campaign: Campaign, phone: str) -> HttpResponse:
    if not campaign.players_edit:
        raise Http404
    rules = campaign.rules
    form_class = form_for(CharacterForm, rules, rules.sheet, sheet_fields(rules, "", "pc"))
    form = form_class(request.POST or None, instance=Character(campaign=campaign))
    if form.is_bound and campaign.characters.filter(role="pc").count() >= MAX_PARTY:
        form.add_error(None, f"The party already has {MAX_PARTY} characters. Ask the GM to add yours.")
    if not form.is_valid():
        return render(request, "characters/new.html", {"campaign": campaign, "form": form})
    seat = seating.sit(form.save(commit=False), phone) or access.seat_given_to(phone, campaign)
    return _to_table(seat) if seat else _join_page(request, campaign, "This phone already has a seat. Ask your GM.")


@never_cache
def take_seat(request: HttpRequest, secret: str) -> HttpResponse:
    """A tap is needed, so that a chat app's preview of the link takes nothing."""
    with trying(request, secret):
        seat = get_object_or_404(access.usable_seats().select_related("character__campaign"), secret=secret)
    if request.method == "POST":
        return _to_table(seat)
    context = {"campaign": seat.character.campaign, "tile": tile_of(seat.character)}
    return render(request, "characters/seat.html", context)


def _free(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.filter(role="pc", seat=None).exclude(starts="reserve")


def _taken(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.filter(role="pc", seat__isnull=False).select_related("seat")


def _named(characters: QuerySet[Character], key: str) -> Character | None:
    return next((each for each in characters if each.key == key), None)


def _to_table(seat: Seat) -> HttpResponse:
    response = redirect(access.player_in(seat, seat.character.campaign.key).base)
    access.remember(response, seat)
    return response
