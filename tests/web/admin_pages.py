"""The admin's pages, filled in as a browser would."""

import re
from html import unescape
from html.parser import HTMLParser

from django.urls import reverse


def page(model, action, *args):
    return reverse(f"admin:characters_{model}_{action}", args=args)


class _Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self._select, self._area = {}, None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self._select = attrs["name"]
        elif tag == "textarea":
            self._area = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = [attrs["value"]]
        elif tag == "input" and attrs["type"] != "submit" and (attrs["type"] != "checkbox" or "checked" in attrs):
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on" * ("checked" in attrs)))

    def handle_data(self, data):
        if self._area:
            self.values[self._area], self._area = [data.strip()], None


def filled(response):
    """What a browser would post from this page if nothing on it were touched."""
    assert response.status_code == 200
    controls = _Controls()
    controls.feed(response.text)
    return controls.values


def save(client, address, form=None, **changes):
    """Presses Save on a page that was opened earlier, or is opened now."""
    return client.post(address, (form or filled(client.get(address))) | changes)


def folds(response):
    """The first fold of each title: whether it is open, and what it says that it holds."""
    found = re.findall(
        r'<details class="folded-fields[^"]*"( open)?>\s*<summary><b>(.*?)</b> <small[^>]*>(.*?)<', response.text
    )
    return {title: (bool(is_open), unescape(holds)) for is_open, title, holds in reversed(found)}
