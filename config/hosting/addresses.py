"""This machine's own addresses and names, and which of them phones are likeliest to reach."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

# Linux and macOS give an adapter a short name, such as docker0 or bridge100.
VIRTUAL_NAME = re.compile(
    r"br-|bridge\d|cni|docker|feth|incusbr|ipsec|lx[cd]br|podman|ppp|tap|u?tun|vboxnet|veth|virbr|vmnet|vnic|wg|zt"
)
# Windows describes it, as in "VirtualBox Host-Only Ethernet Adapter", and names it too, as in "vEthernet (WSL)".
VIRTUAL_WORD = re.compile(
    r"anyconnect|hamachi|hyper-v|loopback|nordlynx|tailscale|tunnel|virtual|vmware|vpn|wintun|wireguard|zerotier"
)
HOME_NETWORKS = "192.168."


def lan_addresses(version: int = 4) -> dict[str, str]:
    """Each address as a link would give it, with its adapter's name. The one that phones most likely reach is first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            address = _address_of(each)
            if address.version == version and not address.is_loopback and not address.is_link_local:
                virtual = _is_virtual(adapter.nice_name) or _is_virtual(each.nice_name)
                found.append((virtual, _doubts(address), address, each.nice_name))
    return {in_link(str(address)): name for _, _, address, name in sorted(found)}


def _is_virtual(name: str) -> bool:
    return bool(VIRTUAL_NAME.match(name.lower()) or VIRTUAL_WORD.search(name.lower()))


def _doubts(address: IPv4Address | IPv6Address) -> tuple[bool, ...]:
    """Reasons to think that phones are on some other network, the strongest first."""
    # On Wi-Fi, the router has the first address. If this machine has it, it made that network itself.
    is_router = address.packed[-1] == 1
    return is_router, not address.is_private, not str(address).startswith(HOME_NETWORKS)


def _address_of(found: ifaddr.IP) -> IPv4Address | IPv6Address:
    return ip_address(found.ip if isinstance(found.ip, str) else found.ip[0])


def in_link(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def own_hosts() -> list[str]:
    """Every address and name of this machine, as a Host header would give it."""
    name = socket.gethostname().lower()
    hosts = [in_link(str(_address_of(each))) for adapter in ifaddr.get_adapters() for each in adapter.ips]
    short = name.partition(".")[0]
    return list(dict.fromkeys(["localhost", "127.0.0.1", "[::1]", name, short, f"{short}.local", *hosts]))
