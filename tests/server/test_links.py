"""The address in links, across real processes. The adapters are faked, and the servers stay on loopback."""

import re

from .clients import Table

ADAPTERS = """
import ifaddr
from django.conf import settings
from config.hosting.addresses import lan_addresses
from config.management.commands import serve
ifaddr.get_adapters = lambda: [ifaddr.Adapter(each, each, [ifaddr.IP(each, 24, "Wi-Fi")]) for each in {addresses}]
settings.LAN_ADDRESSES = lan_addresses()
settings.LAN_ADDRESS = next(iter(settings.LAN_ADDRESSES))
serve.host_for_links = lambda address: address
"""


def test_a_choice_reaches_other_processes_and_outlasts_them_while_the_address_exists(host):
    def serve(*addresses):
        return Table(host.serve_after(ADAPTERS.format(addresses=addresses)).port, host.keys)

    def address_on(table):
        return re.search(r"http://([\d.]+):\d+/join/", table.tv.get().text)[1]

    first, second = serve("192.168.1.20", "10.0.0.23"), serve("192.168.1.20", "10.0.0.23")
    assert address_on(second) == "192.168.1.20"
    first.gm.post("address/", address="10.0.0.23")
    assert address_on(second) == "10.0.0.23"
    host.stop()
    assert address_on(serve("192.168.1.20", "10.0.0.23")) == "10.0.0.23"
    assert address_on(serve("192.168.1.20")) == "192.168.1.20"
