"""Pictures to send as portraits."""

import io

from PIL import Image

RED, BLUE, GREY, WHITE = (255, 0, 0), (0, 0, 255), (128, 128, 128), (255, 255, 255)


def encoded(picture, kind="JPEG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def colour_of(content, at=(128, 128)):
    """One of the colours above, if it is close to it."""
    found = Image.open(io.BytesIO(content)).convert("RGB").getpixel(at)
    close = (each for each in (RED, BLUE, GREY, WHITE) if all(abs(a - b) < 9 for a, b in zip(each, found, strict=True)))
    return next(close, found)
