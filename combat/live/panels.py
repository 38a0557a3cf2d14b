"""What stands around the log, as elements that can be sent one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString


@dataclass(frozen=True, slots=True)
class Panel:
    """An element with an id. One that holds others, as the roster holds its rows, has them between its tags."""

    key: str
    opening: SafeString
    inside: tuple["Panel", ...] = ()
    closing: str = ""

    def __str__(self) -> SafeString:
        return SafeString("".join((self.opening, *map(str, self.inside), self.closing)))

    def since(self, old: "Panel | None") -> Iterator[str]:
        """The least that brings a page with the old one up to date."""
        if old is None or old.opening != self.opening or len(old.inside) != len(self.inside):
            yield str(self)
            return
        changed = [(new, was) for new, was in zip(self.inside, old.inside, strict=True) if new is not was]
        if any(new.key != was.key for new, was in changed):
            yield str(self)
        else:
            yield from (html for new, was in changed for html in new.since(was))
