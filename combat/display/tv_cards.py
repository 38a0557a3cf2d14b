"""A card as the shared screen lays it out: large while it is the latest, and afterwards in one line."""

from collections import Counter
from dataclasses import dataclass

from .cards import Card
from .rows import Fortune, Line, Row

PASSING = ("turn", "event", "edit")
MOST_LISTED = 3
STRONGEST_FIRST: tuple[Fortune, ...] = ("great", "bad", "good")


@dataclass(frozen=True, slots=True)
class TvCard:
    card: Card

    @property
    def is_passing(self) -> bool:
        """It is only ever a line, and leaves the large roll where it is."""
        return self.card.kind in PASSING

    @property
    def results(self) -> list[Row]:
        """Less the saves that they set off."""
        return [row for row in self.card.rows if not row.further]

    @property
    def only(self) -> Row | None:
        return self.results[0] if len(self.results) == 1 else None

    @property
    def small_rows(self) -> tuple[Row, ...]:
        return self.card.rows[1:] if self.only else self.card.rows

    @property
    def aim(self) -> Row | None:
        """A row that stands for them all, if they have one target."""
        return self.results[0] if self.card.target else None

    @property
    def fortune(self) -> Fortune:
        found = () if self.card.undone else {row.fortune for row in self.results}
        return next((each for each in STRONGEST_FIRST if each in found), "")

    @property
    def large_dice(self) -> tuple[Line, ...]:
        """Those of the roll, or where nothing was rolled to hit, those of the damage."""
        row = self.only
        if row is None:
            return ()
        lines = row.natural if row.total is not None else (Line("", row.damage_faces),)
        return tuple(line for line in lines if line.faces)

    @property
    def dice_count(self) -> int:
        return sum(len(line.faces) for line in self.large_dice)

    @property
    def shared_damage(self) -> Row | None:
        """The row that holds the one damage roll of an area."""
        return next((row for row in self.results if row.damage_faces), None)

    @property
    def outcome(self) -> str:
        """What came of it, for its line."""
        if len(self.results) <= MOST_LISTED:
            return "; ".join(filter(None, map(self._in_brief, self.results)))
        words = Counter(row.word.lower() or "helped" for row in self.results)
        return ", ".join(f"{count} {word}" for word, count in words.items())

    def _in_brief(self, row: Row) -> str:
        whom = "" if self.only or self.aim else row.target
        total = "" if row.total is None or row.target else str(row.total)
        amount = "" if row.damage is None else f"{'+' if row.helps else ''}{row.damage} {row.damage_type}"
        said = ", ".join(filter(None, (total, row.word, amount)))
        return f"{whom} {said}".strip()
