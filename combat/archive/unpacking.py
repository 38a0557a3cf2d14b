"""Reads an exported campaign, plain or gzipped, and checks all that can be checked without the database."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from ..log.entries import Body, DeclaredAttack, DeclaredCheck, DeclaredRest
from ..rules.dice.notation import MAX_SIDES, MAX_TOTAL
from ..rules.errors import RulesError
from ..rules.fields import quoted
from ..rules.registry import find_ruleset
from ..rules.ruleset import Ruleset
from . import portraits
from .json_stream import MAX_VALUE, BadJSON, JSONStream
from .layout import FORMAT, VERSION, ExportedCampaign
from .log_on_disk import LogOnDisk
from .validation import check_log

MAX_UNPACKED = 1024**3
"""The bytes that a gzipped file may unpack to: over 400,000 entries."""
MAX_DEPTH = 20
GZIP = b"\x1f\x8b"
ESCAPES = re.compile(r"(\\\\)|\\u0000")


def unpack(file: IO[bytes], log: LogOnDisk) -> tuple[ExportedCampaign, dict[str, bytes]]:
    """Fills `log`, and returns the rest, with the portraits by their keys. Raises RulesError, with the cause."""
    try:
        parts = _parts(JSONStream(_Text(file).read), log)
        _check_format(parts)
        if "log" not in parts:
            raise RulesError("This is not a whole ToHit campaign: it has no log.")
        exported = msgspec.convert(parts, ExportedCampaign)
    except (BadJSON, msgspec.DecodeError, RecursionError) as error:
        raise RulesError(f"This is not a whole ToHit campaign: {error}") from None
    except UnicodeError:
        raise RulesError("This is not a whole ToHit campaign: it is not text in UTF-8 or UTF-16.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise RulesError("This is not a whole ToHit campaign: the gzipped file is damaged or cut short.") from None
    _check_characters(exported)
    _check_entries(find_ruleset(exported.ruleset), log)
    check_log(log)  # type: ignore[arg-type]
    return exported, parts.get("portraits", {})


def needing_repair(exported: ExportedCampaign) -> Iterator[str]:
    """What is wrong with records that the rules no longer accept. They are imported as they are."""
    ruleset = find_ruleset(exported.ruleset)
    yield from (f"House rules: {each}" for each in ruleset.house_rules.salvage(exported.house_rules)[1])
    for character in exported.characters:
        yield from (f"{character.name}: {each}" for each in ruleset.sheet.salvage(character.sheet)[1])
        for weapon in character.weapons:
            yield from (f"{character.name}, {weapon.name}: {each}" for each in ruleset.weapon.salvage(weapon.stats)[1])


class _Text:
    """A file as text. Windows' shells and editors save JSON as UTF-16, or with a mark at the start."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._gzipped = file.read(2) == GZIP
        file.seek(0)
        self._bytes = gzip.GzipFile(fileobj=file, mode="rb") if self._gzipped else file
        utf16 = self._bytes.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        self._bytes.seek(0)
        self._decoder = codecs.getincrementaldecoder("utf-16" if utf16 else "utf-8-sig")()

    def read(self, size: int) -> str:
        """About this many characters, and none only at the end."""
        while True:
            data = self._bytes.read(size)
            if self._gzipped and self._bytes.tell() > MAX_UNPACKED:
                raise RulesError(
                    f"This file unpacks to more than the limit of {MAX_UNPACKED // 1024**2:,} MB. If you trust it, "
                    "unpack it yourself, and import the JSON on the server with `tohit import_campaign`."
                )
            if (text := self._decoder.decode(data, final=not data)) or not data:
                return text


def _parts(stream: JSONStream, log: LogOnDisk) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    room = MAX_VALUE
    for name in stream.names():
        if name in parts:
            raise BadJSON(f"it has “{name[:40]}” twice.")
        if name == "log":
            parts[name] = None
            for entry in stream.items():
                log.append(_storable(entry))
                _check_last_entry(log)
            continue
        if name == "portraits":
            parts[name] = portraits.unpacked(stream.items())
            continue
        text = stream.value()
        room -= len(name) + len(text)
        if room < 0:
            raise BadJSON(f"apart from its log, it passes the limit of {MAX_VALUE:,} characters.")
        parts[name] = msgspec.json.decode(_storable(text))
        _check_depth(parts[name])
        # Our exports say first what they are, so another kind or version is refused at once.
        if parts.keys() >= {"format", "version"}:
            _check_format(parts)
    stream.end()
    return parts


def _check_last_entry(log: LogOnDisk) -> None:
    """Each entry as it arrives, so that a gigabyte of nonsense is not read to its end."""
    try:
        log[-1]
    except msgspec.DecodeError as error:
        raise RulesError(f"Entry {len(log)} of the log cannot be read: {error}") from None


def _storable(json: str) -> bytes:
    """Release 0.1.0 let a null into lists of names on SQLite. PostgreSQL cannot store one, so it becomes U+FFFD."""
    return (ESCAPES.sub(lambda found: found[1] or "\ufffd", json) if "\\u0000" in json else json).encode()


def _check_depth(value: object, depth: int = 0) -> None:
    """Sheets are kept as they come, and whatever reads them later must not run out of stack."""
    if depth > MAX_DEPTH:
        raise BadJSON("it is nested too deeply.")
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_depth(each, depth + 1)


def _check_format(parts: dict[str, Any]) -> None:
    version = parts.get("version")
    if parts.get("format") != FORMAT or not isinstance(version, int) or version < 1:
        raise RulesError("This is not a campaign exported from ToHit.")
    if version > VERSION:
        raise RulesError(f"This export is format version {version}; upgrade ToHit, which reads {VERSION}.")


def _check_characters(exported: ExportedCampaign) -> None:
    keys = {each.key for each in exported.characters}
    if len(keys) < len(exported.characters):
        raise RulesError("Two characters have the same key.")
    for fight in exported.fights:
        if any(key not in keys for key, _, _ in fight.foes):
            raise RulesError(f"The prepared fight “{fight.name}” lists a foe that is not in the file.")


def _check_entries(ruleset: Ruleset, log: LogOnDisk) -> None:
    refs = set()
    for seq in range(1, len(log) + 1):
        try:
            entry = log[seq - 1]
            if entry.ref in refs:
                raise RulesError("it has the same key as an earlier one.")
            refs.add(entry.ref)
            _check_declared(ruleset, entry.body)
            _check_figures(entry.body)
        except (RulesError, RecursionError) as error:
            raise RulesError(f"Entry {seq} of the log cannot be used: {error}") from None


def _check_declared(ruleset: Ruleset, body: Body) -> None:
    declared = body.declared
    if isinstance(declared, DeclaredAttack | DeclaredCheck) and not declared.actor:
        raise RulesError("nobody makes its roll.")
    if (isinstance(declared, DeclaredAttack) and not declared.targets) or "" in getattr(declared, "targets", ()):
        raise RulesError("a target is missing.")
    if isinstance(declared, DeclaredCheck) and declared.check not in ruleset.check:
        raise RulesError(f"{ruleset.name} has no check called {quoted(declared.check)}.")
    if isinstance(declared, DeclaredRest) and all(each.key != declared.rest for each in ruleset.rests):
        raise RulesError(f"{ruleset.name} has no rest called {quoted(declared.rest)}.")


def _check_figures(body: Body) -> None:
    statuses = (value for values in body.tracks.values() for value in values.values() if isinstance(value, dict))
    if any(isinstance(each, int) and abs(each) > MAX_TOTAL for status in statuses for each in status.values()):
        raise RulesError("a number in one of its effects is out of range.")
    for result in body.report.results:
        if result.target and result.target not in body.cast:
            raise RulesError("it names a character that it does not describe.")
        faces = (face for term in result.roll.natural for face in term.faces) if result.roll else ()
        if any(not 1 <= face.sides <= MAX_SIDES or abs(face.value) > MAX_TOTAL for face in faces):
            raise RulesError("one of its dice is out of range.")
