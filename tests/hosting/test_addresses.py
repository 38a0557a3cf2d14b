"""Which address links give, on machines that are faked from what ifaddr reports on each system."""

import os
import socket
from unittest.mock import Mock

import ifaddr
import pytest
import uvicorn
from uvicorn.server import ServerState

from characters import links
from config.hosting import server
from config.hosting.addresses import lan_addresses, own_hosts
from config.hosting.protocol import ImpatientProtocol
from config.hosting.welcome import welcome
from config.management.commands.serve import host_for_links, other_origins


def unix(name, *addresses):
    return windows(name, name, *addresses)


def windows(description, name, *addresses):
    ips = [ifaddr.IP((each, 0, 0) if ":" in each else each, 24, name) for each in addresses]
    return ifaddr.Adapter("{4D36E972}", description, ips)


@pytest.fixture
def machine(monkeypatch):
    return lambda *adapters: monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


WIFI = windows("Intel(R) Wi-Fi 6 AX201 160MHz", "Wi-Fi", "fe80::5", "2001:db8::23", "10.0.0.23")


@pytest.mark.parametrize(
    "other",
    [
        windows("VirtualBox Host-Only Ethernet Adapter", "Ethernet 2", "192.168.56.2"),
        windows("Hyper-V Virtual Ethernet Adapter #2", "vEthernet (WSL)", "192.168.112.2"),
        windows("VMware Virtual Ethernet Adapter for VMnet8", "VMware Network Adapter VMnet8", "192.168.40.2"),
        windows("TAP-Windows Adapter V9", "Local Area Connection", "192.168.255.6"),
        windows("WireGuard Tunnel", "office", "192.168.2.7"),
        windows("Carte Ethernet virtuelle", "vEthernet (Default Switch)", "192.168.80.2"),
        *(unix(name, "192.168.64.2") for name in ("bridge100", "vnic0", "utun4", "docker0", "virbr0", "wg0", "tun0")),
        windows("An adapter that nobody has heard of", "Ethernet 3", "192.168.99.1"),
        unix("tailscale0", "100.101.102.103"),
    ],
    ids=lambda adapter: adapter.nice_name,
)
def test_the_real_network_comes_first_and_the_other_is_still_offered(machine, other):
    machine(other, WIFI)
    assert list(lan_addresses().items()) == [("10.0.0.23", "Wi-Fi"), (other.ips[0].ip, other.ips[0].nice_name)]


@pytest.mark.parametrize("name", ["en0", "eth0", "wlan0", "wlp3s0", "enp0s31f6", "br0"])
def test_an_ordinary_adapter_is_not_taken_for_a_virtual_one(machine, name):
    machine(unix("docker0", "192.168.0.2"), unix(name, "10.0.0.23"))
    assert next(iter(lan_addresses())) == "10.0.0.23"


def test_the_real_network_comes_first_even_through_hyper_vs_own_switch(machine):
    machine(
        windows("Hyper-V Virtual Ethernet Adapter", "vEthernet (WSL)", "192.168.0.1"),
        windows("Hyper-V Virtual Ethernet Adapter #2", "vEthernet (External)", "192.168.1.20"),
    )
    assert list(lan_addresses()) == ["192.168.1.20", "192.168.0.1"]


def test_addresses_that_no_phone_could_reach_are_answered_to_but_not_offered(machine):
    machine(unix("lo", "127.0.0.1", "::1"), windows("Bluetooth Device", "Bluetooth", "169.254.3.4"), WIFI)
    assert (list(lan_addresses()), list(lan_addresses(6))) == (["10.0.0.23"], ["[2001:db8::23]"])
    assert {"169.254.3.4", "10.0.0.23", "[2001:db8::23]", "[::1]"} <= set(own_hosts())


@pytest.fixture
def laptop(machine, settings, monkeypatch, tmp_path):
    machine(WIFI, unix("bridge100", "192.168.64.1"))
    monkeypatch.setattr(os, "environ", {})
    settings.LAN_ADDRESSES, settings.LAN_ADDRESS = lan_addresses(), "10.0.0.23"
    settings.DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, ["localhost"]


@pytest.mark.parametrize(
    ("listening_on", "dual_stack", "printed", "on_pages", "choices"),
    [
        ("0.0.0.0", False, "10.0.0.23", "10.0.0.23", 2),
        ("::", True, "10.0.0.23", "10.0.0.23", 2),
        ("::", False, "[2001:db8::23]", "[2001:db8::23]", 0),
        ("192.168.64.1", True, "192.168.64.1", "192.168.64.1", 0),
        ("127.0.0.1", True, "127.0.0.1", "localhost", 0),
        ("::1", True, "[::1]", "localhost", 0),
    ],
)
def test_links_give_only_an_address_that_is_listened_on(
    laptop, monkeypatch, rf, listening_on, dual_stack, printed, on_pages, choices
):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: dual_stack)
    assert host_for_links(listening_on) == printed
    assert links.shareable(rf.get("/", headers={"Host": "localhost:8000"}), "/") == f"http://{on_pages}:8000/"
    assert len(links.addresses()) == choices


@pytest.mark.parametrize(("host", "both"), [("::", True), ("0::0", True), ("::1", False), ("0.0.0.0", False)])
def test_listening_on_every_ipv6_address_serves_ipv4_too(monkeypatch, host, both):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
    monkeypatch.setattr(socket, "create_server", create_server := Mock())
    server.listen(host, 8000)
    assert create_server.call_args.kwargs["dualstack_ipv6"] is both


def test_the_console_gives_the_gms_choice_and_lists_the_other_addresses(laptop, db):
    links.choose_address("192.168.64.1")
    host = host_for_links("0.0.0.0")
    said = welcome(f"http://{host}:8000", other_origins(host, 8000))
    assert "ToHit is at http://192.168.64.1:8000/" in said
    assert "choose it on Invite:\n    http://10.0.0.23:8000/  (Wi-Fi)\n\n" in said
    assert "Invite" not in welcome("http://10.0.0.23:8000", {})


@pytest.mark.parametrize(("peer", "client"), [("::ffff:127.0.0.1", "127.0.0.1"), ("2001:db8::23", "2001:db8::23")])
def test_an_ipv4_client_of_a_listener_on_both_is_known_by_its_ipv4_address(peer, client):
    """Or a proxy on this machine would not be believed, and all its visitors would share one rate limit."""
    protocol = ImpatientProtocol(uvicorn.Config(Mock(), log_config=None, ws="none"), ServerState(), {}, Mock())
    protocol.connection_made(Mock(get_extra_info={"peername": (peer, 50_000)}.get))
    assert protocol.client == (client, 50_000)
