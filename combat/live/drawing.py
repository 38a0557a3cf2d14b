"""Draws what the stream sends, from templates/streamed. Jinja does it several times faster than Django's templates."""

from collections.abc import MutableMapping
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.template.defaultfilters import linebreaksbr
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import slugify
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from characters.seating import Notice

from ..display.avatars import Avatar
from ..display.rows import Line
from ..rules.dice.throwing import Face


def draw(template: str, **context: object) -> SafeString:
    """On one line, which is how an event stream must carry it. Users' line breaks are already <br>."""
    return SafeString(" ".join(_environment().get_template(template).render(context).split()))


# The same few avatars, faces and terms come up on card after card. Each is some hundred bytes.


def avatar(shown: Avatar | None, base: str) -> SafeString:
    return _avatar(shown, base if shown.portrait else "") if shown else SafeString()


@lru_cache(1024)
def _avatar(shown: Avatar, base: str) -> SafeString:
    return draw("avatar.html", avatar=shown, base=base)


def faces(thrown: tuple[Face, ...], tint: str = "") -> SafeString:
    return SafeString(" ".join([_face(face, tint) for face in thrown]))


@lru_cache(1024)
def _face(face: Face, tint: str) -> SafeString:
    return draw("face.html", face=face, tint=tint)


def terms(lines: tuple[Line, ...]) -> SafeString:
    return SafeString(" · ".join([draw("term.html", line=line) if line.faces else _term(line) for line in lines]))


@lru_cache(1024)
def _term(line: Line) -> SafeString:
    return draw("term.html", line=line)


def shortened(label: str) -> SafeString:
    """Where there is little room, only its first three letters are in view."""
    html = '<span class="name"><span class="short" aria-hidden="true">{}</span><span class="full">{}</span></span>'
    return format_html(html, label[:3], label)


def claim_sentence(claim: Notice) -> SafeString:
    return draw("claim.html", claim=claim)


class PlainEnvironment(Environment):
    def make_globals(self, d: MutableMapping[str, object] | None) -> dict[str, object]:
        """No template uses any, and Jinja would copy them for every drawing."""
        return {}


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(settings.ASSETS) / "templates/streamed")
    reloads = settings.DEBUG
    environment = PlainEnvironment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=reloads)
    filters = (avatar, claim_sentence, faces, terms, shortened, linebreaksbr, slugify)
    environment.filters |= {each.__name__: each for each in filters}
    return environment
