import ipaddress
import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from characters.demo import add_demo

from ...hosting import database, server
from ...hosting.environment import SetupError, extra_hosts
from ...hosting.welcome import welcome

EVERYWHERE = ("0.0.0.0", "::")
MAX_WORKERS = 64


class Command(BaseCommand):
    help = "Set up the database if need be, and serve the table."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a ready fight in each ruleset, once")
        parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all of them)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--workers", type=int, default=1, help="how many processes serve (default: 1)")

    def handle(self, *args: Any, host: str, port: int, workers: int = 1, demo: bool = False, **options: Any) -> None:
        if not 1 <= workers <= MAX_WORKERS:
            raise SetupError(f"--workers takes a number from 1 to {MAX_WORKERS}.")
        with server.listen(host, port) as listener:
            # This thread's connection stays open from here on, which tells other processes that a server is running.
            with database.alone():
                database.check_secret_key()
                database.migrate()
                if demo:
                    add_demo()
            address, port = listener.getsockname()[:2]
            shown = f"[{address}]" if ":" in address else address
            if address not in EVERYWHERE:
                # Links must name an address that is listened on. Workers read theirs from the environment.
                reachable = "" if ipaddress.ip_address(address).is_loopback else shown
                settings.LAN_ADDRESS = os.environ["TOHIT_LAN_ADDRESS"] = reachable
                settings.ALLOWED_HOSTS.append(shown)
                os.environ["TOHIT_ALLOWED_HOSTS"] = " ".join([*extra_hosts(), shown])
            shown = settings.LAN_ADDRESS or ("127.0.0.1" if address in EVERYWHERE else shown)
            self.stdout.write(welcome(settings.PUBLIC_URL or f"http://{shown}:{port}"))
            self.stdout.flush()
            if workers == 1:
                server.run(listener)
            else:
                server.run_workers(listener, workers)
        database.settle()
        server.leave()
