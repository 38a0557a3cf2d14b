"""What `tohit serve --demo` adds: each ruleset's sample campaign, played into the middle of its fight."""

from django.db import transaction

from characters.demo import add_demo
from characters.models import Campaign

from ..rules.errors import RulesError
from ..rules.samples import samples
from .fight import StepTaker


@transaction.atomic
def open_demo() -> None:
    """A demo that is already there is left as it is, played or not. If an opening fails, none is added."""
    for campaign in add_demo():
        play_opening(campaign)


def play_opening(campaign: Campaign) -> None:
    taker = StepTaker(campaign)
    for number, step in enumerate(samples(campaign.rules).opening, 1):
        try:
            fault = taker.attempt(step)
        except RulesError as error:
            fault = str(error)
        if fault:
            raise RulesError(f"The demo of {campaign.rules.name} cannot be opened: step {number}: {fault}")
