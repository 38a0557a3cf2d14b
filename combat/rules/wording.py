"""What the log says in words. An entry holds a phrase's key and its values, and is worded when it is shown."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Values: TypeAlias = Mapping[str, int | str]

_PHRASES: dict[str, "Phrase"] = {}


@dataclass(frozen=True, slots=True)
class Phrase:
    """Declare each once, at the top of a module. Its text may be reworded; its key is stored, and must stay."""

    key: str
    text: str
    """With a place for each value, as in "gains {amount} Hope."."""
    tells: str = ""
    """The key of a track that its values give away."""
    vague: str = ""
    """What is said instead to someone who may not know that track."""

    def __post_init__(self) -> None:
        if _PHRASES.setdefault(self.key, self) != self:
            raise ValueError(f"Two phrases have the key “{self.key}”.")

    def said(self, values: Values) -> str:
        return self.text.format_map(values)


def words(key: str, values: Values, stored: str, secret_tracks: Container[str] = ()) -> str:
    """In today's words. What has no phrase that this release knows is shown as it was stored."""
    if (phrase := _PHRASES.get(key)) is None:
        return stored
    try:
        return phrase.vague if phrase.tells in secret_tracks else phrase.said(values)
    except KeyError:
        return stored


def listed(names: Sequence[str]) -> str:
    """Such as "acid, cold and fire"."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
