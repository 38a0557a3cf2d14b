"""The attack form, read from its HTML."""

import html
import re
from dataclasses import dataclass

from .client import Failure

OPENING = '<form id="attack"'
CONTROL = re.compile(r"<input ([^>]*)>|<select ([^>]*)>(.*?)</select>", re.DOTALL)
ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
OPTION = re.compile(r'<option value="([^"]*)"( selected)?')
ODDS = re.compile(r'<span id="odds"[^>]*>(.*?)</span>', re.DOTALL)
HIDDEN = re.compile(r'<input type="hidden"[^>]*>')
TARGET_HINT = re.compile(r'(<input [^>]*name="target"[^>]*><span class="name">[^<]*</span>) ?<small>[^<]*</small>')

Fields = list[tuple[str, str]]


@dataclass(frozen=True)
class Form:
    drawn: str
    fields: Fields
    """What a browser would submit, untouched."""
    stamp: str

    @property
    def odds(self) -> list[str]:
        return ODDS.findall(self.drawn)

    @property
    def looks(self) -> str:
        """What its owner sees, less how hurt each target is, which the page copies from the roster by itself."""
        return TARGET_HINT.sub(r"\1", HIDDEN.sub("", self.drawn))

    def with_odds(self, reply: str) -> "Form":
        """After a reply that has only the odds and a new stamp."""
        stamp = dict(form_in(OPENING + reply).fields)["stamp"]
        drawn = ODDS.sub(lambda _: ODDS.search(reply)[0], self.drawn)
        return Form(drawn, [(name, stamp if name == "stamp" else value) for name, value in self.fields], stamp)

    def holds(self, choices: dict[str, list[str]]) -> bool:
        return {each for each in self.fields if each[0] in choices} == {
            (name, value) for name, values in choices.items() for value in values
        }


def form_in(page: str) -> Form:
    drawn = page.partition(OPENING)[2].partition("</form>")[0]
    fields = []
    for tag, select, options in CONTROL.findall(drawn):
        if tag.startswith(('type="radio"', 'type="checkbox"')) and " checked" not in tag:
            continue
        given = dict(ATTRIBUTE.findall(tag or select))
        if select:
            given["value"] = max(OPTION.findall(options), key=lambda option: option[1])[0]
        if "name" in given and ("checked" in given or given.get("type") not in ("radio", "checkbox")):
            fields.append((given["name"], html.unescape(given.get("value", "on" if "checked" in given else ""))))
    if not fields:
        raise Failure("the reply has no attack form")
    return Form(drawn, fields, dict(fields).get("stamp", ""))
