"""Portraits in an exported campaign. Each is in it once, however many characters share it."""

import io
from collections.abc import Collection, Iterable, Iterator

import msgspec

from characters.models import Portrait
from characters.portraits.keeping import MAX_PORTRAITS
from characters.portraits.pictures import BadPicture, square_of

from ..rules.errors import RulesError
from .layout import ExportedPortrait


def packed(campaign_id: int, keys: Collection[str]) -> Iterator[bytes]:
    """Each as JSON. One that has been replaced since the keys were read is left out."""
    for key in sorted(keys):
        if portrait := Portrait.objects.filter(campaign=campaign_id, key=key).first():
            yield msgspec.json.encode(ExportedPortrait(key, bytes(portrait.picture)))


def unpacked(items: Iterable[str]) -> dict[str, bytes]:
    """By their keys. Each is checked and encoded afresh, as an upload is. Raises RulesError or msgspec.DecodeError."""
    squares: dict[str, bytes] = {}
    for number, item in enumerate(items, 1):
        if number > MAX_PORTRAITS:
            raise RulesError(f"The limit is {MAX_PORTRAITS:,} portraits in a campaign.")
        portrait = msgspec.json.decode(item, type=ExportedPortrait)
        try:
            squares[portrait.key] = square_of(io.BytesIO(portrait.picture))
        except BadPicture as reason:
            raise RulesError(f"Portrait {number} cannot be used. {reason}") from None
    return squares
