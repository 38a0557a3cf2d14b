"""One evening, played in order by a GM, two phones and a TV."""

import pytest
from playwright.sync_api import expect

from .pages import (
    act,
    attack,
    attack_form,
    cards,
    choose,
    dialog,
    figure,
    more,
    next_turn,
    open_from_menu,
    roll,
    submit,
)
from .party import evening_campaign


class Evening:
    def __init__(self, screens, owner, dice):
        self.campaign, _ = evening_campaign(owner)
        self.screens, self.dice = screens, dice
        self.gm, self.tv = screens.gm(self.campaign), screens.tv(self.campaign)

    def players_arrive(self):
        expect(self.tv.get_by_role("img", name="QR code")).to_be_visible()
        self.fighter, self.wizard = (self.screens.player(self.campaign, name) for name in ("Brannoch", "Isolde"))
        self.players = (self.fighter, self.wizard, self.tv)
        self.fighter.goto(self.campaign.join_path)
        expect(self.fighter.get_by_role("heading", level=1)).to_have_text("Brannoch")
        expect(self.gm.get_by_role("banner")).to_contain_text("2 connected")

    def they_explore(self):
        gm, fighter, wizard = self.gm, self.fighter, self.wizard
        self.dice.next(d20=[11])
        fighter.get_by_role("link", name="Sheet").click()
        check = act(fighter, lambda: submit(fighter, "Strength"))
        expect(check).to_have_accessible_name("Brannoch, Strength: 14.")

        self.dice.next(d6=[2, 5])
        wizard.get_by_text("Dice", exact=True).first.click()
        wizard.get_by_role("textbox", name="Dice").fill("2d6+1 coins")
        free = act(wizard, wizard.get_by_role("button", name="Throw").click)
        expect(free).to_have_accessible_name("Isolde, coins: 8.")

        wizard.get_by_text("Dice", exact=True).first.click()
        wizard.get_by_role("link", name="Write a note").click()
        dialog(wizard).get_by_role("textbox").fill("The door says <b>speak</b>")
        submit(wizard, "Add to the log")
        expect(cards(self.tv).last).to_contain_text("The door says <b>speak</b>")

        gm.get_by_role("link", name="Ask for a roll").click()
        choose(dialog(gm), "Wisdom save")
        submit(gm, "Ask")
        expect(gm.get_by_text("Not answered")).to_have_count(5)
        for phone in (fighter, wizard):
            phone.get_by_role("button", name="Wisdom save").click()
        expect(gm.get_by_text("Not answered")).to_have_count(3)
        for name in ("Wren", "Odo", "Tam"):
            figure(gm, name).get_by_role("button", name="Wisdom save").click()
            expect(figure(gm, name)).not_to_contain_text("Not answered")

    def a_secret_check(self):
        self.dice.next(d20=[17])
        self.fighter.get_by_role("link", name="Sheet").click()
        dialog(self.fighter).get_by_text("Options for the next check").click()
        choose(dialog(self.fighter), "GM only")
        mine, gms, tvs = act(self.fighter, lambda: submit(self.fighter, "Wisdom"), self.gm, self.tv)
        expect(gms).to_have_accessible_name("Brannoch, Wisdom: 17.")
        expect(mine).to_have_accessible_name("Brannoch, Wisdom.")
        expect(tvs).to_have_count(0)
        gms.get_by_role("button", name="Reveal").click()
        for card in (mine, tvs):
            expect(card).to_have_accessible_name("Brannoch, Wisdom: 17.")

    def a_trap_and_a_potion(self):
        for what, amount, shown in (
            ("Damage", "9 piercing", "21 / 30"),
            ("Healing", "4", "25 / 30"),
            ("Temporary HP", "5", "Temporary HP 5"),
        ):
            open_from_menu(self.gm, "Damage or healing")
            choose(dialog(self.gm), what)
            dialog(self.gm).get_by_label("How much").fill(amount)
            choose(dialog(self.gm), "Brannoch", "checkbox")
            submit(self.gm, "Apply")
            expect(self.fighter.get_by_role("banner")).to_contain_text(shown)

    def the_ambush_begins(self):
        gm = self.gm
        self.dice.next(d4=[3, 2, 1, 4, 4])
        gm.get_by_role("link", name="Start a fight").click()
        choose(dialog(gm), "Ambush")
        submit(gm, "Start")
        for number in range(1, 7):
            expect(figure(gm, f"Goblin {number}")).to_contain_text("30 / 30 HP")
        expect(figure(gm, "Shaman")).to_contain_text("hidden")
        expect(gm.locator("#roster .initiative")).to_have_text(["3", "2", "1"])

        for phone in (self.wizard, self.fighter):
            act(phone, phone.get_by_role("button", name="Initiative").click)
        order = self.tv.locator("#roster .name")
        figure(gm, "Isolde").get_by_role("button", name="Move up").click()
        expect(order.first).to_have_text("Isolde")
        figure(gm, "Brannoch").get_by_role("button", name="Move up").click()
        expect(order.first).to_have_text("Brannoch")
        expect(order).to_have_count(12)
        assert all("Shaman" not in page.content() for page in self.players)

    def the_fighter_attacks_twice(self):
        fighter = self.fighter
        next_turn(self.gm, "Brannoch")
        expect(fighter.get_by_role("banner")).to_contain_text("Your turn · round 1")
        self.dice.next(d20=[12, 3], d8=[5])
        choose(attack_form(fighter), "Longsword")
        choose(attack_form(fighter), "Goblin 2")
        expect(attack(fighter)).to_have_accessible_name("Brannoch, Longsword: at Goblin 2, 17, hit, 8 slashing.")
        expect(attack(fighter)).to_have_accessible_name("Brannoch, Longsword: at Goblin 2, 8, miss.")

    def a_double_tap_on_weak_wifi(self):
        before = self.campaign.entry_set.count()
        held = []
        self.fighter.route("**/attack/", lambda route: held.append(route), times=1)
        with self.fighter.expect_request("**/attack/"):
            self.fighter.get_by_role("button", name="Roll", exact=True).dblclick()
        self.fighter.get_by_role("button", name="Roll", exact=True).click(force=True)
        act(self.fighter, lambda: held[0].continue_())
        expect(self.fighter.get_by_role("button", name="Roll", exact=True)).to_be_enabled()
        assert self.campaign.entry_set.count() == before + 1

    def one_has_no_phone(self):
        gm = self.gm
        attack_form(gm).get_by_label("Attacker").select_option(label="Odo")
        choose(attack_form(gm), "Mace")
        choose(attack_form(gm), "Goblin 1")
        choose(more(gm), "Real dice", "checkbox")
        roll(gm)
        dialog(gm).get_by_label("d20").fill("21")
        dialog(gm).get_by_role("button", name="Enter").click()
        expect(dialog(gm)).to_contain_text("A d20 shows a number from 1 to 20.")
        dialog(gm).get_by_label("d20").fill("15")
        dialog(gm).get_by_role("button", name="Enter").click()
        expect(cards(self.tv).last).to_contain_text("Damage is still to be thrown")
        dialog(gm).get_by_label("Damage d6").fill("4")
        submit(gm, "Enter")
        expect(cards(self.tv).last).to_have_accessible_name("Odo, Mace: at Goblin 1, 17, hit, 4 bludgeoning.")
        expect(cards(self.tv).last).to_contain_text("Real dice, typed by the GM")
        expect(cards(self.tv).last).to_contain_text("Odo acts out of turn.")
        more(gm).get_by_label("Real dice").uncheck()

    def a_fireball(self):
        wizard = self.wizard
        next_turn(self.gm, "Isolde")
        choose(attack_form(wizard), "Fireball")
        expect(attack_form(wizard).get_by_role("checkbox", name="Goblin 1")).to_be_visible()
        for name in (*(f"Goblin {number}" for number in range(1, 7)), "Ogre"):
            choose(attack_form(wizard), name, "checkbox")
        self.dice.next(d6=[3, 3, 3, 3, 3, 4, 4, 4], d20=[14, 14, 13, 14, 14, 14, 14])
        _, card = attack(wizard, self.gm)
        expect(card.locator(".damage .total")).to_have_text(["13", "13", "27", "13", "13", "13", "6"])
        expect(card.locator(".die.d6")).to_have_count(8)
        expect(figure(self.gm, "Ogre")).to_contain_text("53 / 59")
        card.get_by_role("button", name="Undo").click()
        expect(figure(self.gm, "Ogre")).to_contain_text("59 / 59")
        expect(figure(self.gm, "Goblin 3")).to_contain_text("30 / 30")

    def six_goblins_attack_while_a_phone_sleeps(self):
        gm, fighter = self.gm, self.fighter
        open_from_menu(gm, "Named effect")
        dialog(gm).get_by_label("Name").fill("Bless")
        dialog(gm).get_by_label("To attacks").fill("1d4")
        choose(dialog(gm), "Brannoch", "checkbox")
        dialog(gm).get_by_label("How long").select_option("rounds")
        dialog(gm).locator("[name=rounds]").fill("10")
        submit(gm, "Add")
        expect(fighter.get_by_role("banner")).to_contain_text("Bless")

        sleep(fighter, True)
        before = cards(fighter).count()
        next_turn(gm, "Goblin ×6")
        attack_form(gm).get_by_role("combobox", name="Goblin 6").select_option(label="Tam")
        self.dice.next(d20=[19, 2, 2, 2, 2, 19], d6=[6, 1])
        roll(gm)
        expect(cards(self.tv).last).to_have_accessible_name("Goblin 6, Scimitar: at Tam, 23, hit, 3 slashing.")
        cards(gm).last.get_by_role("button", name="Undo").click()
        next_turn(gm, "Ogre")
        expect(cards(fighter)).to_have_count(before)

        sleep(fighter, False)
        expect(cards(fighter)).to_have_count(before + 6)
        expect(cards(fighter).last).to_contain_text("Undone")
        expect(fighter.get_by_role("banner")).to_contain_text("22 / 30")
        expect(fighter.get_by_role("banner")).to_contain_text("Ogre · round 1")

    def the_shaman_appears_and_a_character_drops(self):
        gm, wizard = self.gm, self.wizard
        next_turn(gm, "Shaman")
        expect(self.tv.locator("#turn")).to_contain_text("Ogre")
        figure(gm, "Shaman").get_by_role("button", name="Reveal").click()
        expect(self.tv.locator("#turn")).to_contain_text("Shaman")
        choose(attack_form(gm), "Hex")
        choose(attack_form(gm), "Isolde")
        self.dice.next(d20=[18, 4], d10=[9, 9, 9, 9])
        expect(attack(gm)).to_contain_text("Isolde is down.")
        expect(wizard.get_by_role("banner")).to_contain_text("Downed")
        # A death save waits for her own turn.
        while "Isolde" not in (turn := gm.locator("#turn").inner_text()):
            expect(wizard.get_by_role("button", name="Death save")).to_have_count(0)
            gm.get_by_role("button", name="Next turn").click()
            expect(gm.locator("#turn")).not_to_have_text(turn)
        expect(wizard.locator("#turn")).to_contain_text("Your turn")
        save = act(wizard, wizard.get_by_role("button", name="Death save").click)
        expect(save).to_contain_text("failed 1 of 3")

        figure(gm, "Isolde").get_by_role("link").click()
        dialog(gm).get_by_label("Amount").fill("6")
        dialog(gm).get_by_role("button", name="Heal", exact=True).click()
        submit(gm, "Close")
        expect(wizard.get_by_role("banner")).to_contain_text("6 / 20")
        expect(wizard.locator("#header")).not_to_contain_text("Death")

    def the_fight_ends_and_they_rest(self):
        open_from_menu(self.gm, "End the fight")
        submit(self.gm, "End the fight")
        expect(cards(self.tv).last).to_contain_text("Brannoch loses Bless.")
        expect(self.fighter.locator("#header")).not_to_contain_text("Bless")
        open_from_menu(self.gm, "Rest")
        choose(dialog(self.gm), "Long rest")
        submit(self.gm, "Rest")
        expect(self.wizard.get_by_role("banner")).to_contain_text("20 / 20")
        expect(self.fighter.get_by_role("banner")).to_contain_text("30 / 30")


def sleep(phone, asleep):
    phone.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        asleep,
    )


@pytest.fixture
def evening(screens, owner, dice):
    return Evening(screens, owner, dice)


def test_a_whole_evening_needs_no_paper(evening):
    evening.players_arrive()
    evening.they_explore()
    evening.a_secret_check()
    evening.a_trap_and_a_potion()
    evening.the_ambush_begins()
    evening.the_fighter_attacks_twice()
    evening.a_double_tap_on_weak_wifi()
    evening.one_has_no_phone()
    evening.a_fireball()
    evening.six_goblins_attack_while_a_phone_sleeps()
    evening.the_shaman_appears_and_a_character_drops()
    evening.the_fight_ends_and_they_rest()
