"""What `tohit serve` prints once it is listening."""

import io
import sys
from collections.abc import Mapping
from itertools import zip_longest

import segno
from django.conf import settings
from django.core.management.color import supports_color
from django.urls import reverse

from characters.models import Campaign
from characters.views.first_gm import setup_code

MOST_LISTED = 12
# From the 256 colours, since themes change the first 16.
BLACK_INK, BLACK_PAPER, WHITE_PAPER, PLAIN = "\x1b[38;5;16m", "\x1b[48;5;16m", "\x1b[48;5;231m", "\x1b[0m"
HALF_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def welcome(origin: str, others: Mapping[str, str]) -> str:
    """`others` are the machine's other origins, each with its adapter's name."""
    campaigns = list(Campaign.objects.order_by("pk"))
    own = [campaign for campaign in campaigns if not campaign.is_demo]
    first = own[-1] if own else campaigns[0] if campaigns else None
    lines = [qr_code(origin + (first.join_path if first else "/"))]
    lines.append(f"ToHit is at {origin}/" + (f". The QR code joins {first.name}." if first else ""))
    if settings.TUNNEL_URL:
        lines.append(f"Through the tunnel, it is at {settings.TUNNEL_URL}/")
    if campaigns:
        lines.append("\nPlayers join here:")
    for each in campaigns[-MOST_LISTED:]:
        lines.append(f"  {each.name}, {each.rules.name}\n    {origin}{each.join_path}")
        if settings.TUNNEL_URL:
            lines.append(f"    {settings.TUNNEL_URL}{each.join_path}  (for a player who is away)")
    if len(campaigns) > MOST_LISTED:
        lines.append("  The links of older campaigns are in the admin.")
    if others:
        lines.append("\nIf phones cannot connect, try another of this machine's addresses, and choose it on Invite:")
        lines += [f"    {other}/  ({adapter})" for other, adapter in others.items()]
    if first and first.is_demo:
        lines.append(f"\nWatch {first.name} on a TV, or in a second window:\n    {origin}{first.tv_path}")
    if code := setup_code():
        then = ", and run the demo's fight" if first and first.is_demo else ""
        lines.append(f"\nCreate the GM's account{then} (this link works once):")
        lines.append(f"    {origin}{reverse('setup', args=[code])}")
    else:
        lines.append(f"\nThe GM signs in here:\n    {origin}{reverse('admin:index')}")
    lines.append(f"\nYour data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
    encoding = sys.stdout.encoding or "utf-8"
    return "\n".join(lines).encode(encoding, "replace").decode(encoding)


def qr_code(url: str) -> str:
    """Black on white, whatever the terminal's own colours are. Not every camera reads one that is inverted."""
    code = segno.make(url)
    # Two rows to a line need block characters, which not every terminal's encoding has.
    compact = (sys.stdout.encoding or "").lower().startswith("utf")
    if not supports_color():
        out = io.StringIO()
        code.terminal(out, compact=compact, border=2)
        return out.getvalue()
    rows = [list(row) for row in code.matrix_iter(border=2)]
    if compact:
        pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
        lines = ["".join(HALF_BLOCKS[pair] for pair in zip(top, bottom, strict=True)) for top, bottom in pairs]
    else:
        lines = ["".join(f"{BLACK_PAPER if dark else WHITE_PAPER}  " for dark in row) for row in rows]
    return "".join(f"{BLACK_INK}{WHITE_PAPER}{line}{PLAIN}\n" for line in lines)
