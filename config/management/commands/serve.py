import ipaddress
import os
import socket
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from characters import links
from combat.archive.set_aside import sweep
from combat.rules.errors import RulesError
from combat.scripted.demo import open_demo

from ...hosting import database, server
from ...hosting.addresses import in_link, lan_addresses
from ...hosting.environment import SetupError, extra_hosts, host_of, tunnel_url
from ...hosting.welcome import welcome

MAX_WORKERS = 64


class Command(BaseCommand):
    help = "Set up the database if need be, and serve the table."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a ready fight in each ruleset, once")
        parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all of them)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--workers", type=int, default=1, help="how many processes serve (default: 1)")
        parser.add_argument("--tunnel", metavar="URL", help="the https address of a tunnel, for players who are away")

    def handle(self, *args: Any, host: str, port: int, workers: int = 1, demo: bool = False, **options: Any) -> None:
        if not 1 <= workers <= MAX_WORKERS:
            raise SetupError(f"--workers takes a number from 1 to {MAX_WORKERS}.")
        if options.get("tunnel") is not None:
            use_tunnel(tunnel_url(options["tunnel"], "--tunnel"))
        if workers > 1 and server.on_windows():
            self.stderr.write("tohit: on Windows, processes cannot share a port, so one serves the table.", str)
            workers = 1
        with server.listen(host, port) as listener:
            # This thread's connection stays open from here on, which tells other processes that a server is running.
            with database.alone():
                database.check_encoding()
                database.check_secret_key()
                database.migrate()
                sweep()
                if demo:
                    add_demo()
            address, port = listener.getsockname()[:2]
            host = host_for_links(address)
            server.stop_when_signalled()
            self.stdout.write(welcome(settings.PUBLIC_URL or f"http://{host}:{port}", other_origins(host, port)))
            self.stdout.flush()
            if workers == 1:
                server.run(listener)
            else:
                server.run_workers(listener, workers)
        database.settle()
        server.leave()


def use_tunnel(url: str) -> None:
    # Workers read their settings from the environment.
    settings.TUNNEL_URL = os.environ["TOHIT_TUNNEL_URL"] = url
    if url:
        settings.ALLOWED_HOSTS.append(host_of(url))
        settings.CSRF_TRUSTED_ORIGINS.append(url)


def add_demo() -> None:
    try:
        open_demo()
    except RulesError as error:
        raise SetupError(str(error)) from None


def host_for_links(listening_on: str) -> str:
    """The address to print. It also holds the links on every page to addresses that are listened on."""
    if listening_on == "0.0.0.0" or (listening_on == "::" and socket.has_dualstack_ipv6()):
        return links.chosen_address() or settings.LAN_ADDRESS or "127.0.0.1"
    host = next(iter(lan_addresses(version=6)), "[::1]") if listening_on == "::" else in_link(listening_on)
    reachable = "" if ipaddress.ip_address(host.strip("[]")).is_loopback else host
    settings.LAN_ADDRESS, settings.LAN_ADDRESSES = reachable, {}
    settings.ALLOWED_HOSTS.append(host)
    # Workers read their settings from the environment.
    os.environ["TOHIT_LAN_ADDRESS"] = reachable
    os.environ["TOHIT_ALLOWED_HOSTS"] = " ".join([*extra_hosts(), host])
    return host


def other_origins(host: str, port: int) -> dict[str, str]:
    return {f"http://{address}:{port}": adapter for address, adapter in links.addresses().items() if address != host}
