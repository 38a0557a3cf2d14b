"""The recap of a long evening, on a small phone."""

import pytest

from combat.scripted.demo import play_opening
from combat.scripted.fight import StepTaker

from .test_screens import misfits, violations

ROUNDS = 12


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_two_fights_fit_a_small_phone_and_axe_finds_nothing(screens, demo, scheme):
    campaign = demo("5e")
    play_opening(campaign)
    table = StepTaker(campaign)
    table.take({"do": "end"})
    table.take({"do": "start", "order": "Dagny"})
    table.take({"do": "damage", "at": "Slag Hulk", "amount": 120})
    while table.take({"do": "next"})["table"]["round"] < ROUNDS:
        pass
    phone = screens.player(campaign, "Orla", {"width": 360, "height": 640}, color_scheme=scheme)
    phone.goto(f"{phone.url}recap/")
    phone.get_by_text("All the figures").click()
    assert phone.get_by_role("img", name="Round ").count() == 2 + ROUNDS
    assert violations(phone) + misfits(phone) == []
