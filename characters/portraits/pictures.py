"""What a portrait may be made from. Pillow takes 6 MB, and is loaded only when the first is sent."""

import io
from typing import IO

CONTENT_TYPE = "image/webp"
MAX_BYTES = 32 * 1024 * 1024
MAX_SIDE = 20_000
MAX_MEGAPIXELS = {"JPEG": 65, "PNG": 65, "GIF": 65, "WEBP": 17, "AVIF": 17}
"""The last two take several times as much memory for each pixel."""
KINDS = "JPEG, PNG, GIF, WebP or AVIF"
TOO_MANY_BYTES = f"That file is too large: the limit for a portrait is {MAX_BYTES // 1024**2} MB."


class BadPicture(Exception):
    """Its message is for whoever sent the file."""


def square_of(file: IO[bytes]) -> bytes:
    """The middle of the picture, as WebP. Raises BadPicture. What is past a limit is refused before it is decoded."""
    from .encoding import encoded_square

    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise BadPicture(TOO_MANY_BYTES)
    return encoded_square(file)
