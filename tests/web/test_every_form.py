"""One pass over every address at a table, in each ruleset's demo."""

import pytest

from combat.archive.verify import differences
from combat.rules.registry import rulesets
from combat.views.urls import FORMS

from .people import gm, player, screen

PAGES = ("", "attack/", "cards/", "stream/?once", "sheet/", "log/", "recap/", "export.md", "export.csv")


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_every_form_can_be_posted_and_every_page_opened(demo, dice, ruleset):
    campaign = demo(ruleset)
    rules, master = campaign.rules, gm(campaign)
    hero = campaign.characters.filter(role="pc").first()
    foe = campaign.characters.filter(role="npc", starts="table").first()
    phone, check = player(hero), next(each.key for each in rules.checks if not each.offered)
    posted = set()

    def send(person, path, **changes):
        posted.add(path.removeprefix(person.viewer.base).partition("/")[0])
        assert person.submit(path, **changes) == "", path

    send(master, "add-foes/", count=2)
    send(master, "start-fight/")
    send(master, "ask/")
    send(master, next(offer.url for offer in master.roster[hero.name].offers if "Cancel" in offer.label))
    send(phone, "check/", check=check)
    send(phone, "dice/", dice="2d6+3")
    send(phone, "note/", text="A draught from the north door.")
    send(master, f"adjust/?character={hero.key}", amount="1")
    send(master, f"tracks/?character={foe.key}", **{"track-hp": 2})
    send(phone, "step/?track=hp&by=-1")
    send(master, f"effect/?character={hero.key}", name="Bless", attack="1d4")
    send(master, f"end-status/?character={hero.key}&status=status:~bless")
    send(master, f"condition/?character={foe.key}", condition=rules.conditions[0].key)
    send(master, f"show/?character={foe.key}&how=defense")
    send(master, "initiative/", **{hero.key: 99, foe.key: 99})
    if rules.turns.spotlight:
        send(master, f"spotlight/?character={hero.key}")
    else:
        second = list(master.roster.values())
        send(master, next(offer.url for each in second for offer in each.offers if offer.label == "Move up"))
    send(master, "next-turn/")
    send(master, "step-back/")
    send(phone, "attack/", real="on", secrecy="gm")
    assert phone.throw(*[4] * len(phone.asked)) == ""
    send(master, master.offer("Fix…"), **{"verdict-0": "hit"})
    if "Type damage" in phone.offers():
        form = phone.dialog(phone.offer("Type damage"))
        assert phone.submit(form, **{name: 1 for name in form.values if name.startswith("face:")}) == ""
    for label in ("Reveal", "Undo", "Redo"):
        send(master, master.offer(label))
    send(master, "attack/")
    assert phone.post("odds/") == master.post("odds/") == ""
    send(master, "end-fight/")
    send(master, "rest/")
    send(master, "new-session/")

    # Those that need a particular card are posted in test_corrections.py, test_real_dice.py and test_the_fallen.py.
    assert set(FORMS) - posted <= {"spotlight", "move-up", "rejudge", "react", "damage-dice", "bring-back"}
    for person in (master, phone):
        assert {page: person.get(page).status_code for page in PAGES} == dict.fromkeys(PAGES, 200)
    for page in ("export.json", "invite/", f"sheet/?character={foe.key}", *(f"{name}/" for name in FORMS)):
        assert master.get(page).status_code == 200
    assert [screen(campaign).get(page).status_code for page in ("", "cards/", "stream/?once")] == [200] * 3
    assert differences(campaign.pk) == []


@pytest.mark.parametrize("ruleset", ["bg3", "daggerheart"])
def test_an_empty_post_to_any_form_gets_an_answer_and_never_a_traceback(demo, ruleset):
    master = gm(demo(ruleset))
    answers = {name: master.post(f"{name}/") for name in FORMS}
    unrefused = {name for name, problem in answers.items() if not problem}
    assert unrefused == {"start-fight", "end-fight", "initiative", "new-session"}
