import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from ... import importers
from ...library import srd
from ...library.saving import Destination
from ..importing import ImportCommand


class Command(ImportCommand):
    help = (
        "Import creatures from stat blocks, a spreadsheet or an Obsidian vault, or from the JSON or XML of the SRD, "
        "Open5e, 5etools, Foundry, D&D Beyond, Improved Initiative or Fight Club."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="or - for standard input")
        super().add_arguments(parser)
        parser.add_argument(
            "--map",
            action="append",
            metavar="HEADING=MEANING",
            help="what a spreadsheet's column holds: name, defense, max_hp, attack1.damage, ignore…",
        )

    def read(self, to: Destination, options: dict[str, Any]) -> importers.Reading:
        pairs = [each.rpartition("=") for each in options["map"] or ()]
        if not all(heading for heading, _, _ in pairs):
            raise CommandError("--map takes a heading and its meaning, as in --map 'Toughness=max_hp'.")
        data = _contents(options["file"])
        reading = importers.read(data, to.ruleset, {heading.strip(): target.strip() for heading, _, target in pairs})
        return srd.credited(reading) if srd.is_the_srd(data) else reading


def _contents(path: str) -> bytes:
    """No more than is needed to tell that it is too large."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(importers.MAX_BYTES + 1)
        with Path(path).open("rb") as file:
            return file.read(importers.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
