"""The QR code in the console, as a terminal would paint it."""

import io
import re
import sys

import pytest
import segno

from config.hosting import welcome

URL = "http://192.168.1.20:8000/join/abcdefgh/"
BLACK, WHITE = 16, 231


def painted(text, ink, paper):
    """The colour of the top and the bottom half of each character, on a terminal with these colours of its own."""
    rows = []
    for line in text.splitlines():
        colours, top, bottom = {"38": ink, "48": paper}, [], []
        for layer, colour, character in re.findall(r"\x1b\[(38|48);5;(\d+)m|\x1b\[0m$|(.)", line):
            if layer:
                colours[layer] = int(colour)
            elif character:
                top.append(colours["38" if character in "▀█" else "48"])
                bottom.append(colours["38" if character in "▄█" else "48"])
        rows += [top, bottom]
    return rows


@pytest.mark.parametrize("theme", [(BLACK, WHITE), (WHITE, BLACK)], ids=["light", "dark"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_it_is_black_on_white_on_any_terminal(monkeypatch, theme, encoding):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    monkeypatch.setattr(welcome, "supports_color", lambda: True)
    text = welcome.qr_code(URL)
    wanted = [[BLACK if dark else WHITE for dark in row] for row in segno.make(URL).matrix_iter(border=2)]
    rows = painted(text.encode(encoding).decode(encoding), *theme)
    if encoding == "utf-8":
        assert rows == [*wanted, [WHITE] * len(wanted)]
    else:
        assert [row[::2] for row in rows[::2]] == wanted
    assert all(line.endswith("\x1b[0m") for line in text.splitlines())


def test_a_log_file_gets_no_colour_codes(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "utf-8"))
    assert set(welcome.qr_code(URL)) == set(" ▀▄█\n")
