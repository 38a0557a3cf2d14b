"""What ToHit needs from the machine: a data folder, a secret key, and the settings in its environment."""

import ipaddress
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from .addresses import in_link, own_hosts

HOST = r"[a-z0-9.-]+|\[[0-9a-f:.]+\]"


class SetupError(Exception):
    """ToHit cannot start. The message is one line that says what to change."""


def data_folder() -> Path:
    folder = Path(os.environ.get("TOHIT_DATA_DIR") or user_data_path("tohit", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SetupError(
            f"cannot write to the data folder {folder} ({error.strerror}); set TOHIT_DATA_DIR to another."
        ) from None
    return folder


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits for any other process that has locked this path. The lock goes with the process, even if it is killed."""
    from filelock import FileLock  # Most commands need no lock, and start sooner without it.

    try:
        held = FileLock(f"{path}.lock").acquire()
    except OSError as error:
        raise SetupError(f"cannot write beside {path} ({error.strerror}).") from None
    with held:
        yield


def secret_key(folder: Path) -> str:
    if key := os.environ.get("TOHIT_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    try:
        if key := _read_key(path):
            return key
        # Servers that start together must end up with the same one.
        with locked(path):
            if not _read_key(path):
                with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                    draft.write(secrets.token_urlsafe(50))
                Path(draft.name).replace(path)
        return _read_key(path)
    except OSError as error:
        raise SetupError(f"cannot use the secret key in {path} ({error.strerror}).") from None


def _read_key(path: Path) -> str:
    return path.read_text("ascii", "replace").strip() if path.exists() else ""


def public_url() -> str:
    return _origin(os.environ.get("TOHIT_PUBLIC_URL", "").strip(), "TOHIT_PUBLIC_URL")


def tunnel_url(given: str, setting: str = "TOHIT_TUNNEL_URL") -> str:
    url = _origin(given.strip(), setting)
    if not url:
        return ""
    if not url.startswith("https:"):
        raise SetupError(f"{setting} must start with https://, or seats would cross the internet unencrypted.")
    if public_url().startswith("https:"):
        raise SetupError(f"{setting} is for a table on plain HTTP, which an https TOHIT_PUBLIC_URL forbids. Unset one.")
    # Browsers keep one set of cookies for a name, whatever the port.
    host = host_of(url)
    if host in (*own_hosts(), os.environ.get("TOHIT_LAN_ADDRESS"), host_of(public_url())):
        raise SetupError(f"{setting} needs the tunnel's own name, and {host} is how your network reaches ToHit.")
    return url


def discord_origin() -> str:
    """Where webhooks may be, besides Discord's own hosts."""
    given = os.environ.get("TOHIT_DISCORD_ORIGIN", "").strip()
    try:
        return _origin(given, "TOHIT_DISCORD_ORIGIN")
    except SetupError:
        # What was given is not repeated, since it may well be a webhook's secret address.
        raise SetupError("TOHIT_DISCORD_ORIGIN should look like https://relay.example.org, with no path.") from None


def host_of(url: str) -> str:
    """As ALLOWED_HOSTS lists it."""
    return in_link(urlsplit(url).hostname or "")


def _origin(url: str, setting: str) -> str:
    """As a browser's Origin header would give it."""
    parts = re.fullmatch(rf"(https?)://({HOST})(?::([0-9]{{1,5}}))?/*", url.lower())
    if url and not parts:
        raise SetupError(f"{setting} should look like https://table.example.org, with no path, not {url}.")
    if not parts:
        return ""
    scheme, host, port = parts.groups()
    if port and not 1 <= int(port) <= 65_535:
        raise SetupError(f"{setting} names port {port}, which does not exist.")
    host = host.removesuffix(".")
    if not _is_host(host):
        raise SetupError(f"{setting} names {host}, which is neither an address nor a name.")
    return f"{scheme}://{host}" + ("" if port in (None, "443" if scheme == "https" else "80") else f":{port}")


def _is_host(host: str) -> bool:
    if not host.startswith("["):
        return all(host.split("."))
    try:
        ipaddress.IPv6Address(host.strip("[]"))
    except ValueError:
        return False
    return True


def listed(variable: str) -> list[str]:
    return os.environ.get(variable, "").lower().replace(",", " ").split()


def extra_hosts() -> list[str]:
    hosts = listed("TOHIT_ALLOWED_HOSTS")
    for host in hosts:
        if not re.fullmatch(rf"\*|{HOST}", host):
            raise SetupError(f"TOHIT_ALLOWED_HOSTS takes bare names such as table.lan, with no port, not {host}.")
    return hosts


def trusted_proxies() -> list[str]:
    """Whose X-Forwarded-For is believed. Anyone else could dodge the rate limits with it."""
    proxies = listed("TOHIT_PROXIES") or ["127.0.0.1", "::1"]
    for proxy in proxies:
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise SetupError(f"TOHIT_PROXIES takes addresses or networks such as 10.0.0.0/24, not {proxy}.") from None
    return proxies
