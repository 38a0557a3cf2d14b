from playwright.sync_api import expect

from ..building import track
from ..web.test_adversaries import TWO_MORE, minions
from .pages import attack, attack_form, choose, dialog, submit


def test_minions_attack_together_and_fall_together(screens, owner, dice):
    t = minions(owner)
    gm, phone = screens.gm(t.campaign), screens.player(t.campaign, "Ash")
    choose(attack_form(gm), "Group Attack")
    expect(attack_form(gm).get_by_role("checkbox", name="Imp 4")).to_be_checked()
    attack_form(gm).get_by_role("checkbox", name="Imp 3").uncheck()
    dice.next(d20=[15])
    card = attack(gm)
    expect(card).to_contain_text("Imp 4 joins the attack.")
    expect(card).not_to_contain_text("Imp 3")

    dice.next(d12=[8, 3], d8=[7])
    card = attack(phone)
    card.get_by_text(TWO_MORE).click()
    expect(dialog(phone).get_by_role("checkbox", name="Imp 3")).to_be_checked()
    submit(phone, "Apply")
    expect(card).to_contain_text("Imp 3 falls to the same blow.")
    assert [track(each) for each in t.imps] == [0, 0, 0, 1]
