"""The same few terms and faces come up on card after card, so each is rendered once."""

from functools import lru_cache

from django import template
from django.utils.safestring import SafeString

from ..display.rows import Line
from ..live.render import one_line
from ..rules.dice.throwing import Face

register = template.Library()


@register.filter
def terms(lines: tuple[Line, ...]) -> SafeString:
    return SafeString(" · ".join(map(_term, lines)))


@register.filter
def faces(thrown: tuple[Face, ...], name: str = "") -> SafeString:
    return SafeString(" ".join(_face(face, name) for face in thrown))


@lru_cache(maxsize=2048)
def _term(line: Line) -> SafeString:
    return one_line("combat/_term.html", line=line)


@lru_cache(maxsize=1024)
def _face(face: Face, name: str) -> SafeString:
    return one_line("combat/_face.html", face=face, name=name)
