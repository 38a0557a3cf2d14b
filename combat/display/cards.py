"""Turns an entry into a card for one viewer. Pages, streams and exports get cards, never entries."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from characters.access import Viewer

from ..log import offers, reading
from ..log.entries import Body, Change, DeclaredAttack, LogEntry
from ..log.sight import Sight
from ..rules.damage import Portion
from ..rules.resolve import Result
from .rows import Row, notes_for, row_for

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PAGE = 30
SEARCH_DEPTH = 2_000
"""Entries looked at for one page, so that a search that finds nothing still answers at once."""


@dataclass(frozen=True, slots=True)
class Offer:
    label: str
    url: str
    asks: bool = False
    """It opens a form, where others act in one tap."""
    look: str = ""


@dataclass(frozen=True, slots=True)
class Card:
    id: str
    at: datetime
    kind: str
    session: int
    actor: str = ""
    actor_key: str = ""
    title: str = ""
    text: str = ""
    rows: tuple[Row, ...] = ()
    shared: bool = False
    notes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    history: tuple[str, ...] = ()
    undone: bool = False
    flagged: bool = False
    own: bool = False
    offers: tuple[Offer, ...] = ()
    subjects: frozenset[str] = frozenset()

    @property
    def order(self) -> int:
        return (self.at - EPOCH) // timedelta(microseconds=1)

    @property
    def sentence(self) -> str:
        """The card in brief, for a screen reader and for search."""
        parts = []
        for row in self.rows:
            damage = "" if row.damage is None else f"{row.damage} {row.damage_type}"
            total = "" if row.total is None else str(row.total)
            parts.append(", ".join(filter(None, (row.target and f"at {row.target}", total, row.word.lower(), damage))))
        opening = ", ".join(filter(None, (self.actor, self.title)))
        said = ": ".join(filter(None, (opening, "; ".join(parts) or self.text or " ".join(self.notes))))
        return f"{'Undone. ' if self.undone else ''}{said.rstrip('.')}."

    @property
    def all_notes(self) -> tuple[str, ...]:
        return (*(note for row in self.rows for note in row.notes), *self.notes)


def card_for(sight: Sight, entry: LogEntry) -> Card | None:
    """None if this viewer is not to know that anything happened."""
    body, viewer = entry.body, sight.viewer
    if not _is_party_to(viewer, body):
        return None
    card, report = _heading(sight, entry), body.report
    if body.secrecy == "blind" and not viewer.is_gm:
        return replace(card, subjects=frozenset({report.actor}))
    rows, notes = _rows(sight, body), notes_for(sight, body, report.notes)
    history = [each for each in body.history if viewer.is_gm or not each.secret]
    # A card that has been moved to a hidden target is already on the players' screens, and must be changed there.
    was_shown = any(not sight.hides(body, key) for change in history for key in change.about)
    if not (rows or was_shown or (not report.results and (notes or report.text))):
        return None
    return replace(
        card,
        rows=rows,
        shared=report.shared,
        notes=notes,
        history=tuple(_change(sight, body, each) for each in history),
        flagged=body.flagged and viewer.is_gm and not body.undone,
        offers=tuple(_offers(sight, entry)),
        subjects=_subjects(sight, body, rows),
    )


def _is_party_to(viewer: Viewer, body: Body) -> bool:
    """A secret card is for its author, and unless it is blind, for the player on whose behalf the GM rolled."""
    if body.secrecy == "public" or viewer.is_gm:
        return True
    return viewer.plays(body.author) or (body.secrecy == "gm" and viewer.plays(body.report.actor))


def _heading(sight: Sight, entry: LogEntry) -> Card:
    """Who did what, without what came of it."""
    body, actor = entry.body, entry.body.report.actor
    unseen = sight.hides(body, actor)
    disguised = isinstance(body.declared, DeclaredAttack) and (unseen or bool(sight.alias_on(body, actor)))
    return Card(
        id=body.card,
        at=body.began or entry.at,
        kind=body.kind,
        session=entry.session,
        actor=sight.name_on(body, actor) if actor or body.kind in ("dice", "note") else "",
        actor_key="" if unseen else actor,
        title="attack" if disguised else body.report.title,
        text=body.report.text,
        tags=tuple(_tags(sight, body)),
        undone=body.undone,
        own=offers.is_own_roll(sight.viewer, body),
    )


def _subjects(sight: Sight, body: Body, rows: tuple[Row, ...]) -> frozenset[str]:
    noted = (note.about for note in body.report.notes if not note.numbers or sight.knows_numbers(note.about))
    named = {body.report.actor, *(row.target_key for row in rows), *noted}
    return frozenset(key for key in named if key and not sight.hides(body, key))


def _rows(sight: Sight, body: Body) -> tuple[Row, ...]:
    actor, results = body.report.actor, body.report.results
    shown = [each for each in results if not sight.hides(body, each.target or actor)]
    if not shown and actor and not sight.hides(body, actor):
        shown = [_at_nobody(each) for each in results[:1]]
    rows: list[Row] = []
    earlier = None
    for result in shown:
        row = row_for(sight, body, result)
        # Several targets share one damage roll, which is shown once.
        if body.report.shared and earlier and result.damage and result.damage.terms == earlier.terms:
            row = replace(row, damage_faces=(), damage_terms=())
        # The terms name its effects and talents, which could tell what it is.
        if sight.hides(body, actor):
            row = replace(row, terms=row.terms if result.saving else (), damage_terms=())
        earlier = result.damage or earlier
        rows.append(row)
    return tuple(rows)


def _at_nobody(result: Result) -> Result:
    """A result against a hidden target, less all that is the target's own."""
    damage = result.damage and replace(
        result.damage, portions=tuple(Portion(each.type, each.rolled, each.rolled) for each in result.damage.portions)
    )
    return replace(result, roll=None if result.saving else result.roll, defense_terms=(), damage=damage)


def _who(sight: Sight, body: Body, key: str) -> str:
    return sight.name_on(body, key) if key else "the GM"


def _tags(sight: Sight, body: Body) -> Iterator[str]:
    if body.secrecy != "public":
        blind = body.secrecy == "blind" and body.author
        yield "Blind: only the GM sees the result" if blind else "Secret: for the GM"
    if body.second_hand:
        yield "With the dice of the roll that was undone"
    if body.typists:
        yield f"Real dice, typed by {' and '.join(_who(sight, body, key) for key in body.typists)}"
    if body.report.awaiting and not body.undone:
        yield "Damage is still to be thrown"


def _change(sight: Sight, body: Body, change: Change) -> str:
    text = change.text
    if not sight.sees_dice_of(body.report.actor):
        text = text.partition(":")[0]
    names = ", ".join(sight.name_on(body, key) for key in change.about if not sight.hides(body, key))
    who = _who(sight, body, change.who)
    return f"{who[0].upper()}{who[1:]} {text} {names or ('someone unseen' if change.about else '')}".strip()


def card_url(viewer: Viewer, action: str, body: Body) -> str:
    return f"{viewer.base}{action}/?card={body.card}&version={body.version}"


def _offers(sight: Sight, entry: LogEntry) -> Iterator[Offer]:
    body, viewer = entry.body, sight.viewer
    if viewer.kind == "tv":
        return

    def url(action: str, more: str = "") -> str:
        return card_url(viewer, action, body) + more

    if offers.may_type_damage(sight, entry):
        yield Offer("Type damage", url("damage-dice"), asks=True, look="urgent")
    for reaction, _, row, who in offers.reactions(sight, entry):
        several = viewer.is_gm and len(body.report.results) > 1
        label = f"{reaction.label}: {sight.name_on(body, who)}" if several else reaction.label
        yield Offer(label, url("react", f"&reaction={reaction.key}&row={row}"), look="urgent")
    if offers.may_reveal(sight, entry):
        yield Offer("Reveal", url("reveal"))
    if offers.may_correct(sight, entry):
        look = "" if viewer.is_gm else "latest"
        if body.flagged and viewer.is_gm and not body.undone:
            yield Offer("Judge again", url("rejudge"), look="urgent")
        yield Offer("Redo", url("redo"), look=look) if body.undone else Offer("Undo", url("undo"), look=look)
        if body.declared and not body.undone:
            yield Offer("Fix…", url("fix"), asks=True, look=look)


def page_of_cards(sight: Sight, before: str = "", character: str = "", words: str = "") -> tuple[list[Card], str]:
    """The latest cards, or those before one, oldest first; and where the next page begins, if there is one.

    Search looks only at what this viewer is shown.
    """
    campaign_id = sight.viewer.campaign_id
    last = (reading.seq_of(campaign_id, before) or 1) - 1 if before else sight.scene.seq
    wanted = words.casefold().split()
    cards: list[Card] = []
    further = ""
    for looked, entry in enumerate(reading.heads_backwards(campaign_id, last)):
        card = card_for(sight, entry)
        if card and (not character or character in card.subjects):
            text = " ".join((card.sentence, card.text, *card.all_notes)).casefold() if wanted else ""
            if all(word in text for word in wanted):
                if len(cards) == PAGE:
                    further = cards[-1].id
                    break
                cards.append(card)
        if looked >= SEARCH_DEPTH:
            further = entry.body.card
            break
    return cards[::-1], further


def session_cards(sight: Sight, session: int | None) -> Iterator[Card]:
    """Every card of one game session, or of them all, oldest first."""
    campaign_id = sight.viewer.campaign_id
    span = (0, sight.scene.seq) if session is None else reading.session_span(campaign_id, session)
    for entry in reading.heads(campaign_id, *span):
        if session in (None, entry.session) and (card := card_for(sight, entry)):
            yield card
