"""What a picture becomes, and which ones are refused."""

import io
import random
import struct
import zlib
from contextlib import suppress

import pytest
from PIL import ExifTags, Image, ImageCms, JpegImagePlugin

from characters.portraits.pictures import MAX_BYTES, BadPicture, square_of

from ..pictures import BLUE, GREY, RED, WHITE, colour_of, encoded


def square(content):
    return square_of(io.BytesIO(content))


def flat(mode, colour, size=(1200, 1100)):
    return Image.new(mode, size, colour)


@pytest.mark.parametrize(
    ("picture", "kind", "options", "colour"),
    [
        (("RGB", RED), "JPEG", {"progressive": True}, RED),
        (("RGB", RED), "MPO", {"save_all": True, "append_images": [flat("RGB", BLUE, (9, 9))]}, RED),
        (("CMYK", (0, 255, 255, 0)), "JPEG", {}, RED),
        (("L", 128), "JPEG", {}, GREY),
        (("I;16", 128 * 257), "PNG", {}, GREY),
        (("I;16", 128 * 257), "PNG", {"transparency": 7}, GREY),
        (("1", 1), "PNG", {}, WHITE),
        (("LA", (128, 255)), "PNG", {}, GREY),
        (("RGB", RED, (1, 1)), "PNG", {}, RED),
        (("RGB", RED, (3, 4000)), "PNG", {}, RED),
        (("RGB", RED), "GIF", {"save_all": True, "append_images": [flat("RGB", BLUE)]}, RED),
        (("RGB", RED), "WEBP", {}, RED),
        (("RGB", RED, (64, 48)), "AVIF", {}, RED),
        (("RGB", RED), "JPEG", {"icc_profile": b"nonsense", "exif": b"Exif\0\0nonsense"}, RED),
    ],
)
def test_each_kind_of_picture_becomes_a_small_square_of_its_colour(picture, kind, options, colour):
    made = square(encoded(flat(*picture), kind, **options))
    assert Image.open(io.BytesIO(made)).size == (256, 256)
    assert {colour_of(made, at) for at in ((0, 0), (128, 128), (255, 255))} == {colour}


@pytest.mark.parametrize(("picture", "options"), [(("RGBA", (*RED, 0)), {}), (("P", 0), {"transparency": 0})])
def test_what_is_see_through_stays_so(picture, options):
    assert Image.open(io.BytesIO(square(encoded(flat(*picture), "PNG", **options)))).getpixel((9, 9))[3] == 0


def test_the_middle_is_kept():
    wide = flat("RGB", BLUE, (3000, 1000))
    wide.paste(RED, (990, 0, 2010, 1000))
    made = square(encoded(wide, "PNG"))
    assert (colour_of(made, (0, 0)), colour_of(made, (255, 255))) == (RED, RED)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(("orientation", "corner"), list(enumerate([(9, 9), (246, 9), (246, 246), (9, 246)] * 2, 1)))
def test_a_photo_is_turned_upright_and_keeps_no_metadata(kind, orientation, corner):
    photo, exif = flat("RGB", BLUE, (400, 300)), Image.Exif()
    photo.paste(RED, (0, 0, 200, 150))
    exif[ExifTags.Base.Orientation], exif[ExifTags.IFD.GPSInfo] = orientation, {ExifTags.GPS.GPSLatitudeRef: "N"}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    made = square(encoded(photo, kind, exif=exif, icc_profile=profile, xmp=b"<home/>"))
    assert colour_of(made, corner) == RED
    # The file's one chunk is its pixels.
    assert (made[12:16], struct.unpack("<I", made[16:20])[0]) == (b"VP8 ", len(made) - 20)


def test_a_fifty_megapixel_photo_is_never_decoded_at_its_full_size(monkeypatch):
    photo, sizes, load = encoded(flat("L", 128, (8160, 6144))), set(), JpegImagePlugin.JpegImageFile.load
    monkeypatch.setattr(JpegImagePlugin.JpegImageFile, "load", lambda self: sizes.add(self.size) or load(self))
    assert (colour_of(square(photo)), sizes) == (GREY, {(1020, 768)})


def claiming(width, height):
    """A PNG whose header gives this size. It would be found damaged, if it were decoded."""
    png, header = encoded(flat("L", 0, (1, 1)), "PNG"), b"IHDR" + struct.pack(">IIB4x", width, height, 8)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: claiming(9000, 8000), "9,000 × 8,000 pixels: the limit for its kind of file is 65 megapixels"),
        (lambda: claiming(60_000, 60_000), "the limit is 65 megapixels"),
        (lambda: claiming(1, 20_001), "the limit is 20,000 on a side"),
        (lambda: bytes(MAX_BYTES + 1), "the limit for a portrait is 32 MB"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "cannot read HEIC"),
        (lambda: b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "cannot read HEIC"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (lambda: encoded(flat("RGB", RED, (9, 9)), "EPS"), "not a picture"),
        (lambda: encoded(flat("RGB", RED))[:2000], "damaged or cut short"),
    ],
)
def test_a_refusal_names_its_cause(content, reason):
    with pytest.raises(BadPicture, match=reason):
        square(content())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "AVIF"])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(kind):
    chance, exif = random.Random(1), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    whole = encoded(Image.linear_gradient("L").resize((24, 16)).convert("RGB"), kind, exif=exif)
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        with suppress(BadPicture):
            assert Image.open(io.BytesIO(square(damaged))).size == (256, 256)
