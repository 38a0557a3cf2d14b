"""What ToHit needs from the machine: a data folder, a secret key, and its own addresses."""

import ipaddress
import os
import re
import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ifaddr
from platformdirs import user_data_path

HOST = r"[a-z0-9.-]+|\[[0-9a-f:.]+\]"
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "utun", "vethernet")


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
    """As a browser's Origin header would give it."""
    url = os.environ.get("TOHIT_PUBLIC_URL", "").strip()
    parts = re.fullmatch(rf"(https?)://({HOST})(?::([0-9]{{1,5}}))?/*", url.lower())
    if url and not parts:
        raise SetupError(f"TOHIT_PUBLIC_URL should look like https://table.example.org, with no path, not {url}.")
    if not parts:
        return ""
    scheme, host, port = parts.groups()
    return f"{scheme}://{host}" + ("" if port in (None, "443" if scheme == "https" else "80") else f":{port}")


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


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, with the one that phones most likely reach first."""
    found = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback and not address.is_link_local:
                found.append((virtual, not str(address).startswith("192.168."), not address.is_private, str(address)))
    return [address for *_, address in sorted(found)]


def own_hosts() -> list[str]:
    """Every address and name of this machine, as a Host header would give it."""
    name = socket.gethostname().lower()
    addresses = [each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips]
    hosts = [each if isinstance(each, str) else f"[{each[0]}]" for each in addresses]
    short = name.partition(".")[0]
    return list(dict.fromkeys(["localhost", "127.0.0.1", "[::1]", name, short, f"{short}.local", *hosts]))
