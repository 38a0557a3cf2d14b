"""Links that work on someone else's phone, and their QR codes."""

from functools import lru_cache
from pathlib import Path

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString, mark_safe

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def shareable(request: HttpRequest, path: str) -> str:
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    _, port = split_domain_port(request.get_host())
    return f"{request.scheme}://{host_for(request)}{':' + port if port else ''}{path}"


def host_for(request: HttpRequest) -> str:
    """The GM's choice, or else the host that the page was asked from."""
    if chosen := chosen_address():
        return chosen
    host, _ = split_domain_port(request.get_host())
    # A GM at the server's own keyboard browses to localhost, which no phone can reach.
    if host in LOOPBACK and settings.LAN_ADDRESS:
        return settings.LAN_ADDRESS
    return host


def addresses() -> dict[str, str]:
    """Those that the GM may choose among, each with its adapter's name."""
    return settings.LAN_ADDRESSES


def chosen_address() -> str:
    """Empty if the GM has chosen none, or if the machine no longer has that one."""
    try:
        address = _choice_file().read_text("ascii", "replace").strip()
    except OSError:
        return ""
    return address if address in addresses() else ""


def choose_address(address: str) -> None:
    _choice_file().write_text(address, "ascii")


def _choice_file() -> Path:
    """Every worker reads it. It is about this machine, so it is not in the database, which others may share."""
    return Path(settings.DATA_DIR) / "address"


@lru_cache(maxsize=256)
def qr_code(url: str) -> SafeString:
    svg = segno.make(url).svg_inline(omitsize=True, dark="#000", light="#fff", border=3, svgclass="qr")
    return mark_safe(svg.replace("<svg", '<svg role="img" aria-label="QR code of the link"', 1))
