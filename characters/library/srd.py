"""Fetches the 5e SRD's monsters. This is the only request that ToHit ever makes of another machine."""

import hashlib
import ssl
import time
from collections.abc import Iterator
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

import truststore

from ..importers import Reading, Unreadable

COMMIT = "bfd3db4bcc31699cce703b46feb9af3f0ff08999"
ADDRESS = f"https://raw.githubusercontent.com/5e-bits/5e-database/{COMMIT}/src/2014/en/5e-SRD-Monsters.json"
SHA256 = "cbf1b6d0a94f6e13afd1480d647d288c61ba0ddc3d3a7842d1501852dc954237"
SIZE = 1_340_631
SECONDS = 60.0
SILENCE = 10.0
SOURCE = "SRD 5.1 by Wizards of the Coast, CC BY 4.0"
CREDIT = (
    "This work includes material taken from the System Reference Document 5.1 (“SRD 5.1”) by Wizards of the Coast LLC "
    "and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the "
    "Creative Commons Attribution 4.0 International License available at "
    "https://creativecommons.org/licenses/by/4.0/legalcode. It was compiled by the 5e-bits/5e-database project, and "
    "ToHit keeps only each monster's figures and attacks."
)


class FetchFailed(Unreadable):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The SRD was not fetched: {cause}. On a machine that is online, save {ADDRESS} and then upload it on "
            "the import page, or give it to `tohit import`."
        )


def is_the_srd(data: bytes) -> bool:
    return len(data) == SIZE and hashlib.sha256(data).hexdigest() == SHA256


def credited(reading: Reading) -> Reading:
    reading.format = SOURCE
    reading.remarks.append(CREDIT)
    return reading


def download(into: bytearray) -> Iterator[int]:
    """Yields the percentage received, by tens. Raises FetchFailed unless it ends with exactly the pinned file."""
    deadline, reported = time.monotonic() + SECONDS, 0
    try:
        with urlopen(ADDRESS, timeout=min(SILENCE, SECONDS), context=_system_certificates()) as response:
            # read1 returns whatever has arrived, so a trickle cannot hold it past the deadline.
            while len(into) <= SIZE and (piece := response.read1(65_536)):
                into += piece
                if time.monotonic() > deadline:
                    raise FetchFailed(f"it took more than {SECONDS:g} seconds")
                if (percent := min(10, 10 * len(into) // SIZE) * 10) > reported:
                    yield (reported := percent)
    except HTTPError as error:
        error.close()
        raise FetchFailed(f"the server answered {error.code}") from None
    except (OSError, HTTPException) as error:
        raise FetchFailed(
            f"the server could not be reached, or fell silent ({getattr(error, 'reason', error)})"
        ) from None
    if not is_the_srd(bytes(into)):
        raise FetchFailed("what arrived does not match the checksum")


def _system_certificates() -> ssl.SSLContext:
    """Python from python.org has none of its own on macOS, so the system is asked whom it trusts."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
