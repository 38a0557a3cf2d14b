"""People at a table, who post its forms as a browser with htmx would."""

import html
import re
from html.parser import HTMLParser

from django.test import Client

from characters.access import gm_of, player_in, screen_of
from characters.gms import changes
from characters.models import Seat
from combat.display.cards import page_of_cards
from combat.display.header import header_of
from combat.display.roster import roster_of
from combat.forms.base import new_token
from combat.log.scene import scene_of
from combat.log.sight import Sight

TICKED = ("checkbox", "radio")


class Filled(HTMLParser):
    """What a browser would post from a page's first form, if nothing on it were touched."""

    def __init__(self, page):
        super().__init__()
        self.action, self.values, self.labels = None, {}, []
        self._select = self._label = None
        self.feed(page.partition("</form>")[0])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.action = attrs.get("action")
        elif tag == "select":
            self._select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = [attrs["value"]]
        elif tag == "input" and "name" in attrs and (attrs.get("type") not in TICKED or "checked" in attrs):
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on" * ("checked" in attrs)))
        self._label = self._label or tag == "label"

    def handle_endtag(self, tag):
        self._label = self._label and tag != "label"

    def handle_data(self, data):
        if self._label and data.strip():
            self.labels.append(data.strip())


class Person:
    def __init__(self, client, viewer):
        self.client, self.viewer = client, viewer

    def get(self, path="", **query):
        return self.client.get(self._url(path), query or None)

    def post(self, path, **data):
        """Returns the refusal or the error on the form, or "" if it was done. The reply is kept as `self.reply`."""
        self.reply = self.client.post(self._url(path), {"token": new_token(), **data}, headers={"HX-Request": "true"})
        assert self.reply.status_code == 200
        problems = re.findall(r'class="problem"[^>]*>(.*?)</p>', self.reply.text, re.DOTALL)
        return html.unescape(" ".join(problems))

    def do(self, path, **data):
        assert self.post(path, **data) == ""

    def attack(self, target, weapon=None, actor=None, **options):
        """`target` is a character or a list of them; `weapon` is a name; the GM gives an `actor`."""
        member = self.sight.scene.members[actor.key if actor else self.viewer.character]
        weapon = next(each for each in member.weapons if weapon in (None, each.name))
        targets = [each.key for each in (target if isinstance(target, list) else [target])]
        return self.post("attack/", actor=member.key, weapon=weapon.key, target=targets, **options)

    def offer(self, label, card=-1):
        """The address behind a button on one of this person's cards."""
        return next(offer.url for offer in self.cards[card].offers if offer.label == label)

    def tap(self, label, card=-1):
        return self.post(self.offer(label, card))

    def dialog(self, path):
        return Filled(self.client.get(self._url(path), headers={"HX-Request": "true"}).text)

    def submit(self, form, **changes):
        """Sends a form as it was drawn, with these changes. `form` is its address, or a Filled."""
        form = self.dialog(form) if isinstance(form, str) else form
        return self.post(form.action, **form.values | changes)

    def fix(self, card=-1, **changes):
        return self.submit(self.offer("Fix…", card), **changes)

    @property
    def asked(self):
        """The names of the real dice that the last reply asks for."""
        return Filled(self.reply.text).labels

    def throw(self, *faces):
        """Types the real dice that the last reply asks for."""
        form = Filled(self.reply.text)
        names = [name for name in form.values if name.startswith("face:")]
        return self.submit(form, **dict(zip(names, faces, strict=True)))

    def offers(self, card=-1):
        return [offer.label for offer in self.cards[card].offers]

    def stream(self, after=""):
        return self.get("stream/", once="", after=after).text

    @property
    def roster(self):
        return {figure.name: figure for figure in roster_of(self.sight)}

    @property
    def status(self):
        return header_of(self.sight)

    @property
    def sight(self):
        return Sight(self.viewer, scene_of(self.viewer.campaign_id))

    @property
    def cards(self):
        return page_of_cards(self.sight)[0]

    def _url(self, path):
        return path if path.startswith("/") else self.viewer.base + path


def gm(campaign, user=None):
    client = Client()
    client.force_login(user or campaign.owner)
    return Person(client, gm_of(campaign, user))


def co_gm(campaign, user, name="Sam"):
    """Invited by the owner, who goes by Olga."""
    changes.accept(changes.invite(campaign, campaign.owner_id, "Olga"), user, name)
    return gm(campaign, user)


def player(character):
    client = Client()
    client.post(character.campaign.join_path, {"character": character.key})
    return Person(client, player_in(Seat.objects.get(character=character), character.campaign.key))


def screen(campaign):
    return Person(Client(), screen_of(campaign))
