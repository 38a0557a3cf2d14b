"""The page between choosing entries in the library and having them in a campaign."""

import re
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db.models import Case, Model, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from ..library import adding
from ..library.models import LibraryCreature, LibraryWeapon
from ..models import MAX_COPIES, Campaign, Character, Fight, new_code
from .once import TOKEN, once
from .origin import origin_of
from .owned import owned

MOST = 100
MOST_NAMED = 8


class Picker(forms.Form):
    model: ClassVar[type[Model]]
    verb: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, request: HttpRequest, entries: list[Any]) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.entries = entries
        self.campaigns = owned(Campaign, request).filter(ruleset=entries[0].ruleset).order_by("name")
        self.origin = origin_of(request)

    def save(self) -> tuple[Campaign, str]:
        """The campaign, and what was done. It may move `origin`, as the next entry is likely to follow this one."""
        raise NotImplementedError

    @classmethod
    def page(cls, request: HttpRequest) -> HttpResponse:
        return once(request, partial(cls._page, request))

    @classmethod
    def _page(cls, request: HttpRequest) -> HttpResponse:
        ids = re.findall("[0-9]{1,18}", request.GET.get("ids", ""))[:MOST]
        if not (entries := list(owned(cls.model, request).filter(pk__in=ids))):
            raise Http404
        shelf = reverse(f"admin:characters_{cls.model._meta.model_name}_changelist")
        if len({entry.ruleset for entry in entries}) > 1:
            messages.error(request, "Those are for different rules. Choose entries of one ruleset at a time.")
            return redirect(f"{shelf}?{urlencode(origin_of(request))}")
        form = cls(request, entries)
        if form.is_valid():
            campaign, done = form.save()
            table = campaign.get_absolute_url()
            messages.success(request, format_html('{} <a href="{}">Open the table</a>', done, table))
            return redirect(f"{shelf}?{urlencode({'ruleset': campaign.ruleset, **form.origin})}")
        context = {"title": cls.title, "form": form, "rules": entries[0].rules, TOKEN: new_code()}
        return TemplateResponse(
            request, "admin/characters/imports/pick.html", admin.site.each_context(request) | context
        )


class CreaturePicker(Picker):
    model, verb, title = LibraryCreature, "Add", "Add to a campaign or a fight"

    def __init__(self, request: HttpRequest, entries: list[LibraryCreature]) -> None:
        super().__init__(request, entries)
        self.foes = [each for each in entries if each.role == "npc"]
        self.places: dict[str, Campaign | Fight] = {}
        choices = []
        for campaign in self.campaigns.prefetch_related("fights"):
            here = [
                (f"table:{campaign.pk}", campaign, "at the table now"),
                (f"reserve:{campaign.pk}", campaign, "in reserve"),
                *((f"fight:{fight.pk}", fight, f"in the prepared fight “{fight}”") for fight in campaign.fights.all()),
            ]
            if not self.foes:
                here = [(f"table:{campaign.pk}", campaign, "in the party")]
            self.places |= {key: place for key, place, _ in here}
            choices += [(key, f"{campaign}: {label}") for key, _, label in here]
        if not (usual := self._usual_place()):
            choices.insert(0, ("", "Choose…"))
        self.fields["place"] = forms.ChoiceField(label="Where", choices=choices, initial=usual)
        if self.foes:
            self._ask_about_foes()

    def _usual_place(self) -> str:
        """Where the GM came from. Among several campaigns, a guess could put foes on the wrong table."""
        asked = [f"fight:{self.origin.get('fight')}", f"table:{self.origin.get('campaign')}"]
        if len(self.campaigns) == 1:
            asked.append(f"table:{self.campaigns[0].pk}")
        return next((key for key in asked if key in self.places), "")

    def _ask_about_foes(self) -> None:
        for foe in self.foes:
            self.fields[f"count_{foe.pk}"] = forms.IntegerField(
                label=f"How many: {foe}", label_suffix="", min_value=1, max_value=MAX_COPIES, initial=1
            )
        self.fields["hidden"] = forms.BooleanField(label="Hidden from the players", label_suffix="", required=False)
        own = Character.objects.filter(campaign__in=self.campaigns, role="npc", group="")
        named = set(own.filter(name__in=[foe.name for foe in self.foes]).values_list("campaign", "name"))
        clashes = [
            f"{campaign} has a different {foe}."
            for campaign in self.campaigns
            for foe in self.foes
            if (campaign.pk, foe.name) in named and adding.different_namesake(foe, campaign)
        ]
        if clashes:
            self.fields["namesakes"] = forms.ChoiceField(
                label="For the reserve or a prepared fight",
                choices=[("library", "Add the library's, with a letter after its name"), ("own", "Use the campaign's")],
                required=False,
                help_text=" ".join(clashes),
            )

    def clean_place(self) -> str:
        key: str = self.cleaned_data["place"]
        players = ", ".join(each.name for each in self.entries if each.role == "pc")
        if players and not key.startswith("table"):
            raise forms.ValidationError(
                f"Only foes go in the reserve or a prepared fight. Add these to the party by themselves: {players}."
            )
        return key

    def save(self) -> tuple[Campaign, str]:
        key, hidden = self.cleaned_data["place"], self.cleaned_data.get("hidden", False)
        counts = {each: self.cleaned_data.get(f"count_{each.pk}", 1) for each in self.entries}
        place, use_namesakes = self.places[key], self.cleaned_data.get("namesakes") == "own"
        if isinstance(place, Fight):
            self.origin = {"fight": str(place.pk)}
            foes = adding.add_to_fight(counts, place, hidden, use_namesakes)
            return place.campaign, f"Added to the prepared fight “{place}”: {_listed(foes)}."
        self.origin = {"campaign": str(place.pk)}
        starts = "reserve" if key.startswith("reserve") else "hidden" if hidden else "table"
        added = adding.add_to_campaign(counts, place, starts, use_namesakes)
        return place, f"Added {len(added)} to {place}: {_listed(added)}." if added else f"{place} has them already."


def _listed(characters: list[Character]) -> str:
    names = ", ".join(each.name for each in characters[:MOST_NAMED])
    return names if len(characters) <= MOST_NAMED else f"{names} and {len(characters) - MOST_NAMED:,} more"


class WeaponPicker(Picker):
    model, verb, title = LibraryWeapon, "Give", "Give to a character"

    def __init__(self, request: HttpRequest, entries: list[LibraryWeapon]) -> None:
        super().__init__(request, entries)
        characters = Character.objects.filter(campaign__in=self.campaigns).select_related("campaign")
        first = [each.pk for each in self.campaigns if str(each.pk) == self.origin.get("campaign")]
        elsewhere = Case(When(campaign__in=first, then=0), default=1)
        characters = characters.order_by(elsewhere, "campaign__name", "-role", "name")
        self.fields["character"] = CharacterField(characters, label="To")

    def save(self) -> tuple[Campaign, str]:
        character = self.cleaned_data["character"]
        names = ", ".join(weapon.name for weapon in adding.give(self.entries, character))
        return character.campaign, f"{character} now has: {names}." if names else f"{character} has them already."


class CharacterField(forms.ModelChoiceField[Character]):
    def label_from_instance(self, character: Character) -> str:
        return f"{character} ({character.campaign})"
