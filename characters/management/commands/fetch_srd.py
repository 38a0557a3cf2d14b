from typing import Any

from ... import importers
from ...importers import fifth
from ...library import srd
from ...library.saving import Destination
from ..importing import ImportCommand


class Command(ImportCommand):
    help = "Fetch the 5e SRD's monsters and spells from GitHub, and import them into a library or a campaign."
    usual_ruleset = fifth.RULESETS[0]

    def read(self, to: Destination, options: dict[str, Any]) -> importers.Reading:
        fifth.check_takes_fifth(to.ruleset)
        fetch = srd.Fetch(to)
        self.stderr.write(f"Fetching {srd.ADDRESS}", str)
        for step in fetch.progress():
            self.stderr.write(step, str)
        return fetch.reading()
