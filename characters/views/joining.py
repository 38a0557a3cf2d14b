"""How a player gets to the table: a join link, a tap on a character, and no account."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from .. import access
from ..forms import CharacterForm, form_for, sheet_fields
from ..limits import JOINS, trying
from ..models import Campaign, Character, Seat

MAX_PARTY = 30
"""Players cannot create characters past this many. The GM can."""


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    """Names no campaign that this browser has not joined."""
    return render(request, "characters/home.html", {"seats": access.seats_of(request)})


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    campaign = _campaign(request, code)
    if seat := access.seat_of(request, campaign.key):
        return _to_table(seat)
    taken = False
    if request.method == "POST":
        wanted = request.POST.get("character", "")
        character = next((each for each in _free(campaign) if each.key == wanted), None)
        if character and (seat := _sit(character)):
            return _to_table(seat)
        taken = True
    return render(request, "characters/join.html", {"campaign": campaign, "free": _free(campaign), "taken": taken})


@never_cache
def join_as_new(request: HttpRequest, code: str) -> HttpResponse:
    campaign = _campaign(request, code)
    if not campaign.players_edit:
        raise Http404
    if seat := access.seat_of(request, campaign.key):
        return _to_table(seat)
    rules = campaign.rules
    form_class = form_for(CharacterForm, rules, rules.sheet, sheet_fields(rules, "", "pc"))
    form = form_class(request.POST or None, instance=Character(campaign=campaign))
    if form.is_bound and campaign.characters.filter(role="pc").count() >= MAX_PARTY:
        form.add_error(None, f"The party already has {MAX_PARTY} characters. Ask the GM to add yours.")
    if not form.is_valid():
        return render(request, "characters/new.html", {"campaign": campaign, "form": form})
    with transaction.atomic():
        return _to_table(Seat.objects.create(character=form.save()))


@never_cache
def take_seat(request: HttpRequest, secret: str) -> HttpResponse:
    """A tap is needed, so that a chat app's preview of the link takes nothing."""
    with trying(request, secret):
        seat = get_object_or_404(access.usable_seats().select_related("character__campaign"), secret=secret)
    return _to_table(seat) if request.method == "POST" else render(request, "characters/seat.html", {"seat": seat})


def _campaign(request: HttpRequest, code: str) -> Campaign:
    with trying(request, code):
        # A link that is typed on a phone may get capitals.
        campaign = get_object_or_404(Campaign, join_code=code.lower())
    if request.method == "POST":
        JOINS.spend(campaign.join_code)
    return campaign


def _free(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.filter(role="pc", seat=None).exclude(starts="reserve")


def _sit(character: Character) -> Seat | None:
    try:
        with transaction.atomic():
            return Seat.objects.create(character=character)
    except IntegrityError:
        return None


def _to_table(seat: Seat) -> HttpResponse:
    response = redirect(access.player_in(seat, seat.character.campaign.key).base)
    access.remember(response, seat)
    return response
