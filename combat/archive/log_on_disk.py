"""A log that is being imported. It waits in a temporary file, as in memory a long one would take gigabytes."""

import io
from array import array
from collections.abc import Sequence
from typing import IO, overload

import msgspec

from ..log.entries import LogEntry

_ENTRY = msgspec.json.Decoder(LogEntry)


class LogOnDisk(Sequence[LogEntry]):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("Q", [0])

    def append(self, entry: bytes) -> None:
        """As JSON, which is not looked at until it is read."""
        self._file.seek(0, io.SEEK_END)
        self._offsets.append(self._offsets[-1] + self._file.write(entry))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, place: int) -> LogEntry: ...
    @overload
    def __getitem__(self, place: slice) -> list[LogEntry]: ...
    def __getitem__(self, place: int | slice) -> LogEntry | list[LogEntry]:
        """Raises msgspec.DecodeError."""
        places = range(len(self))[place]
        if isinstance(places, range):
            return [self[each] for each in places]
        self._file.seek(self._offsets[places])
        return _ENTRY.decode(self._file.read(self._offsets[places + 1] - self._offsets[places]))
