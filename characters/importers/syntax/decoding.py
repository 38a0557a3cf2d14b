"""From bytes to plain text, however the file was saved."""

import codecs
import re
import unicodedata

from ..drafts import Unreadable

MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
OTHER_FILES = {
    b"%PDF": "This is a PDF. Open it, copy the stat blocks' text, and paste that.",
    b"\xd0\xcf\x11\xe0": "This is an old or password-protected Office file. Save it as .xlsx or .csv.",
    b"{\\rtf": "This is rich text. Copy the stat blocks' text, and paste that.",
    b"\x1f\x8b": "This file is compressed. Unpack it first.",
}
# Superscripts are footnote marks: folded to digits, they would change the number that they follow.
# Joiners stay inside emoji and the scripts that need them.
INVISIBLE = re.compile(
    "\xad\n?|\x1b\\[[0-9;]{0,20}m|(?<=[ -~])[\u200c\u200d]"
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff²³¹⁰⁴-⁹]"
)
HALF_CHARACTERS = re.compile("[\ud800-\udfff]")
DASHES = re.compile("[\u2010-\u2015\u2212]")


def decode(data: bytes, remarks: list[str]) -> str:
    for start, advice in OTHER_FILES.items():
        if data.startswith(start):
            raise Unreadable(advice)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        if encoding != "utf-8":
            raise Unreadable("This is not text, a spreadsheet or JSON, or it is cut short.") from None
        text = _legacy(data, remarks)
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:2000].rstrip("\0"))) > 5:
        raise Unreadable("This is not text, a spreadsheet or JSON.")
    # The SRD's own PDF puts a tab and a carriage return between words.
    text = text.replace("\t\r \xa0", " ").replace("\ufeff", "").rstrip("\0\x1a")
    return re.sub("\r{1,2}\n|\r|[\x0b\x0c\x85\u2028\u2029]", "\n", text)


def _encoding(data: bytes) -> str:
    if marked := next((name for mark, name in MARKS if data.startswith(mark)), None):
        return marked
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _legacy(data: bytes, remarks: list[str]) -> str:
    """Detection is unreliable on a few accented letters, so it is asked only about whole words of them."""
    from charset_normalizer import from_bytes  # Large, and few servers ever need it.

    guess = from_bytes(data).best() if re.search(rb"[\xa1-\xff]{4}", data) else None
    remarks.append(f"The file is not UTF-8, and was read as {guess.encoding if guess else 'Windows-1252'}.")
    return str(guess) if guess else data.decode("cp1252", errors="replace")


def plain(text: str) -> str:
    """With one kind of dash, space and apostrophe, and nothing invisible."""
    if text.isascii():
        return INVISIBLE.sub("", text)
    text = text.replace("-\xad\u2010\u2011", "-").replace("-\xad\u2010", "-")
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", HALF_CHARACTERS.sub("\ufffd", text)))
    return DASHES.sub("-", text).replace("\u2044", "/").replace("’", "'")


def one_line(text: str) -> str:
    return " ".join(plain(text).split())
