"""What `tohit serve` prints once it is listening."""

import io
import sys

import segno
from django.conf import settings
from django.urls import reverse

from characters.models import Campaign
from characters.views.first_gm import setup_code

MOST_LISTED = 12


def welcome(origin: str) -> str:
    campaigns = list(Campaign.objects.order_by("pk"))
    own = [campaign for campaign in campaigns if not campaign.is_demo]
    first = own[-1] if own else campaigns[0] if campaigns else None
    lines = [_qr_code(origin + (first.join_path if first else "/"))]
    lines.append(f"ToHit is at {origin}/" + (f". The QR code joins {first.name}." if first else ""))
    if campaigns:
        lines.append("\nPlayers join here:")
        lines += [
            f"  {each.name}, {each.rules.name}\n    {origin}{each.join_path}" for each in campaigns[-MOST_LISTED:]
        ]
    if len(campaigns) > MOST_LISTED:
        lines.append("  The links of older campaigns are in the admin.")
    if code := setup_code():
        lines.append(f"\nCreate the GM's account (this link works once):\n    {origin}{reverse('setup', args=[code])}")
    else:
        lines.append(f"\nThe GM signs in here:\n    {origin}{reverse('admin:index')}")
    lines.append(f"\nYour data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
    encoding = sys.stdout.encoding or "utf-8"
    return "\n".join(lines).encode(encoding, "replace").decode(encoding)


def _qr_code(url: str) -> str:
    out = io.StringIO()
    # The compact form needs block characters, which not every terminal's encoding has.
    segno.make(url).terminal(out, compact=(sys.stdout.encoding or "").lower().startswith("utf"), border=2)
    return out.getvalue()
