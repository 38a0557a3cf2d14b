"""The same few terms, faces and avatars come up on card after card, so each is rendered once."""

from django import template
from django.utils.safestring import SafeString

from ..display.avatars import Avatar
from ..display.rows import Line
from ..live.remembering import fragment
from ..rules.dice.throwing import Face

register = template.Library()


@register.filter
def terms(lines: tuple[Line, ...]) -> SafeString:
    return SafeString(" · ".join(fragment("combat/_term.html", line=line) for line in lines))


@register.filter
def faces(thrown: tuple[Face, ...], tint: str = "") -> SafeString:
    return SafeString(" ".join(fragment("combat/_face.html", face=face, tint=tint) for face in thrown))


@register.filter
def avatar(shown: Avatar | None, base: str) -> SafeString:
    return fragment("combat/_avatar.html", avatar=shown, base=base if shown.portrait else "") if shown else SafeString()
