"""Turns whatever picture is sent into a small, upright square that holds nothing but its pixels."""

import io
import struct
import threading
import warnings
from contextlib import suppress
from typing import IO

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from .pictures import KINDS, MAX_MEGAPIXELS, MAX_SIDE, BadPicture

SIDE = 256
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
BROKEN_FILE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error)
"""What Pillow's readers raise for a broken file."""

# Our own limit is lower, and its message goes to whoever sent the file.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)
_one_at_a_time = threading.Lock()


def encoded_square(file: IO[bytes]) -> bytes:
    try:
        with _opened(file) as picture:
            _check_size(picture)
            # However many are sent, memory holds one.
            with _one_at_a_time:
                square = _upright(_in_srgb(_shrunk(picture), picture), picture)
                picture.close()
    except Image.DecompressionBombError:
        raise BadPicture(f"That picture is too large: the limit is {MAX_MEGAPIXELS['JPEG']} megapixels.") from None
    except BROKEN_FILE:
        raise BadPicture("That picture is damaged or cut short.") from None
    square.info.clear()
    square.save(encoded := io.BytesIO(), "WEBP", quality=82)
    return encoded.getvalue()


def _opened(file: IO[bytes]) -> Image.Image:
    # Closing a picture frees its memory, and would close the caller's file too.
    file.seek(0)
    content = file.read()
    try:
        return Image.open(io.BytesIO(content), formats=list(MAX_MEGAPIXELS))
    except UnidentifiedImageError:
        if content[4:8] == b"ftyp" and content[8:12] in HEIC_BRANDS:
            raise BadPicture("ToHit cannot read HEIC photos. Send it as a JPEG, or send a screenshot of it.") from None
        raise BadPicture(f"That file is not a picture that ToHit can read. Send a {KINDS}.") from None


def _check_size(picture: Image.Image) -> None:
    # Many cameras' JPEGs hold a second picture, and Pillow calls those MPO.
    most = MAX_MEGAPIXELS.get(picture.format or "", MAX_MEGAPIXELS["JPEG"])
    size = f"That picture is {picture.width:,} × {picture.height:,} pixels"
    if picture.width * picture.height > most * 1_000_000:
        raise BadPicture(f"{size}: the limit for its kind of file is {most} megapixels.")
    if max(picture.size) > MAX_SIDE:
        raise BadPicture(f"{size}: the limit is {MAX_SIDE:,} on a side.")


def _shrunk(picture: Image.Image) -> Image.Image:
    """A JPEG is decoded at as little as an eighth of its size. Others go a band at a time, so none is copied whole."""
    picture.draft(None, (2 * SIDE, 2 * SIDE))
    factor = max(1, min(picture.size) // (2 * SIDE))
    side = min(picture.size) // factor * factor
    left, top = (picture.width - side) // 2, (picture.height - side) // 2
    mode = "CMYK" if picture.mode == "CMYK" else "RGBA" if picture.has_transparency_data else "RGB"
    reduced = Image.new(mode, (side // factor, side // factor))
    for start in range(0, side, 32 * factor):
        band = picture.crop((left, top + start, left + side, top + min(side, start + 32 * factor)))
        reduced.paste(_in_8_bits(band).convert(mode).reduce(factor), (0, start // factor))
    return reduced.resize((SIDE, SIDE), Image.Resampling.LANCZOS)


def _in_8_bits(band: Image.Image) -> Image.Image:
    """Pillow would clip 16-bit greys to white."""
    return band.point(lambda grey: grey / 257).convert("L") if band.mode.startswith("I") else band


def _in_srgb(square: Image.Image, original: Image.Image) -> Image.Image:
    """Phones use a wider range of colours, which would look dull once its profile is dropped."""
    mode = "RGBA" if square.mode == "RGBA" else "RGB"
    if profile := original.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(square, io.BytesIO(profile), srgb, outputMode=mode) or square
    return square.convert(mode)


def _upright(square: Image.Image, original: Image.Image) -> Image.Image:
    """A picture whose EXIF cannot be read is taken as it lies."""
    with suppress(*BROKEN_FILE):
        square.getexif()[ExifTags.Base.Orientation] = original.getexif().get(ExifTags.Base.Orientation, 1)
    return ImageOps.exif_transpose(square)
