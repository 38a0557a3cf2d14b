"""Links that work on someone else's phone, and their QR codes."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import SafeString, mark_safe

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class OtherLink(NamedTuple):
    for_whom: str
    url: str


def through_tunnel(request: HttpRequest) -> bool:
    """Beside a tunnel, nothing else brings TLS. The Host header would not tell, as a visitor can choose it."""
    return bool(settings.TUNNEL_URL) and request.is_secure()


def shareable(request: HttpRequest, path: str) -> str:
    """For someone who reaches the server the same way as this request."""
    if through_tunnel(request):
        return f"{settings.TUNNEL_URL}{path}"
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    _, port = split_domain_port(request.get_host())
    return f"{request.scheme}://{host_for(request)}{':' + port if port else ''}{path}"


def other_link(request: HttpRequest, path: str) -> OtherLink | None:
    """For someone at the tunnel's other end. It can name the server's own address, so it is for GMs only."""
    if not settings.TUNNEL_URL:
        return None
    if not through_tunnel(request):
        return OtherLink("For someone who is away", f"{settings.TUNNEL_URL}{path}")
    address = chosen_address() or settings.LAN_ADDRESS
    origin = settings.PUBLIC_URL or (address and f"http://{address}:{request.get_port()}")
    return OtherLink("On the server's own network", f"{origin}{path}") if origin else None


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


def may_choose_address(request: HttpRequest) -> bool:
    """Whoever is away cannot see which network the phones are on."""
    return not through_tunnel(request)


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
