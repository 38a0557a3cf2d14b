"""One pass over every address at a table, in each ruleset's demo."""

import pytest

from combat.archive.verify import differences
from combat.log.countdowns import countdowns
from combat.log.scene import scene_of
from combat.rules.registry import rulesets
from combat.views.urls import FORMS
from tests.building import make_campaign, make_character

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
    send(phone, "hp/", how="heal", amount="1")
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
    if not rules.turns.spotlight:
        while phone.post("end-turn/"):
            send(master, "next-turn/")
        posted.add("end-turn")
    send(master, "add-countdown/", name="The tide", size=4)
    (countdown,) = countdowns(scene_of(campaign.pk))
    send(master, f"countdown/?countdown={countdown.key}&how=down")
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
    elsewhere = {"rejudge", "react", "damage-dice", "bring-back"}
    elsewhere |= {"help", "join-in", "other-roll"}  # In test_teamwork.py.
    elsewhere |= {"use"}  # In test_sheet.py.
    elsewhere |= {"spread"}  # In test_adversaries.py.
    # These need an ability, and are posted in the test below.
    elsewhere |= {"stop-concentrating", "roll-save", "roll-the-rest"}
    assert set(FORMS) - posted <= elsewhere | ({"move-up", "end-turn"} if rules.turns.spotlight else {"spotlight"})
    for person in (master, phone):
        assert {page: person.get(page).status_code for page in PAGES} == dict.fromkeys(PAGES, 200)
    for page in ("export.json", "invite/", f"sheet/?character={foe.key}", *(f"{name}/" for name in FORMS)):
        assert master.get(page).status_code == 200
    assert [screen(campaign).get(page).status_code for page in ("", "cards/", "stream/?once")] == [200] * 3
    assert differences(campaign.pk) == []


def test_the_forms_that_need_an_ability_can_be_posted(owner, dice):
    campaign = make_campaign(owner, "5e", players_save=True)
    ward = {"whom": "self", "does": "nothing", "resolution": "automatic", "to_defense": 1, "concentration": True}
    gust = {"resolution": "save_half", "save": "dexterity_save", "save_dc": 12, "damage": "1[force]"}
    hero = make_character(campaign, "Hero", weapons={"Ward": ward})
    foe = make_character(campaign, "Foe", "npc", weapons={"Gust": gust})
    master, phone = gm(campaign), player(hero)

    def use(person, actor):
        assert person.post("attack/", actor=actor.key, weapon=actor.weapons.get().key, target=hero.key) == ""

    for ending in ("stop-concentrating/", f"end-status/?status=status:~ward+{hero.key}"):
        use(phone, hero)
        assert phone.post(ending) == ""
        assert not scene_of(campaign.pk).creature(hero.key).statuses
    for person, route in ((phone, "roll-save"), (master, "roll-the-rest")):
        use(master, foe)
        (card,) = scene_of(campaign.pk).owed(hero.key)
        assert person.post(f"{route}/?card={card}") == ""
        assert not scene_of(campaign.pk).owed(hero.key)


@pytest.mark.parametrize("ruleset", ["bg3", "daggerheart"])
def test_an_empty_post_to_any_form_gets_an_answer_and_never_a_traceback(demo, ruleset):
    master = gm(demo(ruleset))
    answers = {name: master.post(f"{name}/") for name in FORMS}
    unrefused = {name for name, problem in answers.items() if not problem}
    assert unrefused == {"start-fight", "end-fight", "initiative", "new-session"}
