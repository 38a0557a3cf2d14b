"""Fetches the 5e SRD's monsters and spells. Apart from Discord's, these are the only requests that ToHit makes."""

import hashlib
import ssl
import time
from collections.abc import Iterator
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

import truststore

from .. import importers
from ..importers import Reading, Unreadable
from .saving import Destination

COMMIT = "bfd3db4bcc31699cce703b46feb9af3f0ff08999"
ADDRESS = f"https://raw.githubusercontent.com/5e-bits/5e-database/{COMMIT}/src/2014/en/5e-SRD-Monsters.json"
SHA256 = "cbf1b6d0a94f6e13afd1480d647d288c61ba0ddc3d3a7842d1501852dc954237"
SIZE = 1_340_631
SPELLS = "5e-SRD-Spells.json"
"""It is beside the monsters."""
SPELLS_SHA256 = "6ba39de71c28b8fa5439c1a0bdc0f57874aadc7b09b7281ac805e7fe16019d6f"
SPELLS_SIZE = 607_779
SECONDS = 60.0
SILENCE = 10.0
SOURCE = "SRD 5.1 by Wizards of the Coast, CC BY 4.0"
CREDIT = (
    "This work includes material taken from the System Reference Document 5.1 (“SRD 5.1”) by Wizards of the Coast LLC "
    "and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the "
    "Creative Commons Attribution 4.0 International License available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode. It was compiled by the 5e-bits/5e-database project, and "
    "ToHit rearranges each monster and spell into its own records."
)


class FetchFailed(Unreadable):
    def __init__(self, cause: str, address: str = "") -> None:
        what = "The SRD was" if address in ("", ADDRESS) else "The SRD's spells were"
        super().__init__(
            f"{what} not fetched: {cause}. On a machine that is online, save {address or ADDRESS} and then upload it "
            "on the import page, or give it to `tohit import`."
        )


def is_the_srd(data: bytes) -> bool:
    """Its monsters, or its spells."""
    return (len(data), hashlib.sha256(data).hexdigest()) in ((SIZE, SHA256), (SPELLS_SIZE, SPELLS_SHA256))


def credited(reading: Reading) -> Reading:
    reading.format = SOURCE
    reading.remarks.append(CREDIT)
    return reading


class Fetch:
    """Go through `progress`, and then ask for the `reading`."""

    def __init__(self, to: Destination) -> None:
        self.to, self.monsters, self.spells, self.remarks = to, bytearray(), bytearray(), list[str]()

    def progress(self) -> Iterator[str]:
        """Raises FetchFailed without the monsters. Without the spells, it goes on and says so."""
        yield from (f"{percent}%" for percent in download(self.monsters))
        if self.to.campaign and self.to.owner_id is None:
            self.remarks.append("The spells are left out: they go to a GM's library, and this campaign has no GM yet.")
            return
        yield "Spells…"
        address = f"{ADDRESS.rpartition('/')[0]}/{SPELLS}"
        try:
            yield from (f"{percent}%" for percent in _download(address, SPELLS_SIZE, SPELLS_SHA256, self.spells))
        except FetchFailed as error:
            self.spells.clear()
            self.remarks.append(str(error))

    def reading(self) -> Reading:
        reading = importers.read(bytes(self.monsters), self.to.ruleset)
        if self.spells:
            spells = importers.read(bytes(self.spells), self.to.ruleset)
            reading.drafts += spells.drafts
            reading.problems += spells.problems
        reading.remarks += self.remarks
        return credited(reading)


def download(into: bytearray) -> Iterator[int]:
    """The monsters."""
    return _download(ADDRESS, SIZE, SHA256, into)


def _download(address: str, size: int, sha256: str, into: bytearray) -> Iterator[int]:
    """Yields the percentage received, by tens. Raises FetchFailed unless it ends with exactly the pinned file."""
    deadline, reported = time.monotonic() + SECONDS, 0
    try:
        with urlopen(address, timeout=min(SILENCE, SECONDS), context=_system_certificates()) as response:
            # read1 returns whatever has arrived, so a trickle cannot hold it past the deadline.
            while len(into) <= size and (piece := response.read1(65_536)):
                into += piece
                if time.monotonic() > deadline:
                    raise FetchFailed(f"it took more than {SECONDS:g} seconds", address)
                if (percent := min(10, 10 * len(into) // size) * 10) > reported:
                    yield (reported := percent)
    except HTTPError as error:
        error.close()
        raise FetchFailed(f"the server answered {error.code}", address) from None
    except (OSError, HTTPException) as error:
        raise FetchFailed(
            f"the server could not be reached, or fell silent ({getattr(error, 'reason', error)})", address
        ) from None
    if hashlib.sha256(into).hexdigest() != sha256:
        raise FetchFailed("what arrived does not match the checksum", address)


def _system_certificates() -> ssl.SSLContext:
    """Python from python.org has none of its own on macOS, so the system is asked whom it trusts."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
