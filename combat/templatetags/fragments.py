"""Pieces of what the stream sends, for the pages that show them too."""

from django import template

from ..live.drawing import avatar, claim_sentence, faces, shortened

register = template.Library()
for each in (avatar, claim_sentence, faces, shortened):
    register.filter(each)
