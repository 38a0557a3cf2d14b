"""A player's evening on WebKit, as on an iPhone."""

import os
from urllib.parse import urlsplit

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.building import make_campaign, make_character
from tests.web import people

from . import webkit

# Selenium's own class for WebKitGTK sets this off.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")

PATIENCE = 60
WATCH_FOR_ERRORS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""
IS_IN_VIEW = """
const box = arguments[0].getBoundingClientRect();
return arguments[0].contains(document.elementFromPoint(box.left + box.width / 2, box.bottom - 2));
"""


class Phone:
    def __init__(self, driver, wifi):
        self.driver, self.wifi = driver, wifi
        self._wait = WebDriverWait(driver, PATIENCE, 0.05, [StaleElementReferenceException])

    def until(self, condition, what):
        return self._wait.until(lambda _: condition(), f"Gave up waiting until {what}.")

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), f"there is a {selector}")

    def tap(self, text):
        path = f"//*[self::button or self::a or self::label][starts-with(normalize-space(), '{text}')]"

        def shown():
            return next((each for each in self.driver.find_elements(By.XPATH, path) if each.is_displayed()), None)

        target = self.until(shown, f"{text} is shown")
        self.until(lambda: self.shows(target) and not target.get_attribute("aria-disabled"), f"{text} can be tapped")
        target.click()

    def shows(self, element):
        return self.driver.execute_script(IS_IN_VIEW, element)

    def cards(self, count):
        """What each says, once there are at least this many. The newest must be in view."""
        newest = self.find(f"#log > article:nth-child(n + {count}):last-child")
        self.until(lambda: self.shows(newest), "the newest card is in view")
        return [card.get_attribute("aria-label") for card in self.driver.find_elements(By.CSS_SELECTOR, "#log > *")]


@pytest.fixture
def phone(origin, tmp_path):
    if not webkit.is_installed():
        reason = "The WebKit test needs Linux, with WebKitWebDriver and Xvfb: `apt install webkit2gtk-driver xvfb`."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with webkit.WiFi(urlsplit(origin).port) as wifi, webkit.launch(wifi, tmp_path) as driver:
        driver.set_window_rect(0, 0, 390, 844)
        yield Phone(driver, wifi)


def test_a_player_joins_rolls_sees_live_cards_and_misses_nothing_while_the_wifi_is_down(phone, origin, owner, dice):
    campaign = make_campaign(owner, "bg3")
    weapons = {"Sword": {"damage": "1d8[slashing]"}, "Club": {"damage": "1d4[bludgeoning]"}}
    make_character(campaign, "Wren", weapons=weapons, max_hp=20)
    make_character(campaign, "Ogre", "npc", defense=10, max_hp=50)
    gm = people.gm(campaign)

    phone.driver.get(origin + campaign.join_path)
    phone.tap("Wren")
    phone.find("body[data-live='streaming']")
    phone.driver.execute_script(WATCH_FOR_ERRORS)
    assert phone.driver.execute_script("return isSecureContext") is False

    dice.next(d20=[15], d8=[6])
    phone.tap("Sword")
    phone.tap("Roll")
    expected = ["Wren, Sword: at Ogre, 17, hit, 6 slashing."]
    assert phone.cards(1) == expected

    def gm_says(text):
        assert gm.post("note/", text=text) == ""
        expected.append(f"The GM: {text}")

    gm_says("The ogre roars.")
    assert phone.cards(2) == expected

    phone.wifi.switch_off()
    phone.until(lambda: "No connection" in phone.find("#banner").text, "it says that it is offline")
    for number in range(12):
        gm_says(f"Missed {number}.")
    phone.wifi.switch_on()
    assert phone.cards(14) == expected
    phone.until(lambda: phone.find("#banner").text == "", "the banner has gone")

    dice.next(d20=[12], d4=[3])
    phone.tap("Club")
    phone.tap("Roll")
    assert phone.cards(15) == [*expected, "Wren, Club: at Ogre, 14, hit, 3 bludgeoning."]

    phone.tap("Sheet")
    phone.until(lambda: "Wren" in phone.find("dialog[open]").text, "the sheet is open")
    assert phone.driver.execute_script("return faults") == []
    assert phone.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
