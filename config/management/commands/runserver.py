import re
from typing import Any

from django.core.management import CommandParser

from ...hosting.environment import SetupError
from . import serve


class Command(serve.Command):
    help = "The same server as `serve`, on this machine only by default. Django's own could not hold the live log."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("addrport", nargs="?", default="8000", help="a port, or address:port")
        parser.add_argument("--demo", action="store_true", help="add a ready fight in each ruleset, once")
        parser.add_argument("--noreload", action="store_true", help="accepted; this server never reloads")

    def handle(self, *args: Any, **options: Any) -> None:
        given = re.fullmatch(r"(?:\[?(.+?)\]?:)?([0-9]{1,5})", options["addrport"])
        if not given:
            raise SetupError(f"“{options['addrport']}” is neither a port nor address:port.")
        host = "0.0.0.0" if given[1] == "0" else given[1] or "127.0.0.1"
        super().handle(host=host, port=int(given[2]), demo=options["demo"])
