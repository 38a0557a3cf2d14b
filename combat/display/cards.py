"""Turns an entry into a card for one viewer. Pages, streams and exports get cards, never entries."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from ..log import reading
from ..log.entries import Body, Change, DeclaredAttack, LogEntry
from ..log.sight import Sight
from ..rules.dice.notation import Secrecy
from ..rules.dice.wording import in_words, sentence_in_words
from ..rules.resolve import Result
from ..rules.wording import words
from .avatars import Avatar, avatar_on
from .buttons import Offer, card_buttons
from .masking import masked, secret_names
from .rows import Row, noted, row_for

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
PAGE = 30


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
    secrecy: Secrecy = "public"
    """For the GM: as secret as the most secret thing on it."""
    offers: tuple[Offer, ...] = ()
    subjects: frozenset[str] = frozenset()
    avatar: Avatar | None = None
    """The actor's."""
    by: str = ""
    """Which GM did it, where there were several: "Sam (GM)"."""

    @property
    def order(self) -> int:
        return (self.at - EPOCH) // timedelta(microseconds=1)

    @property
    def only(self) -> Row | None:
        return self.rows[0] if len(self.rows) == 1 else None

    @property
    def target(self) -> str:
        """The one whom all of it is aimed at, unless that is the actor."""
        rows = [row for row in self.rows if not row.further]
        is_one = len({(row.target_key, row.target) for row in rows}) == 1
        return rows[0].target if is_one and rows[0].target != self.actor else ""

    @property
    def toll(self) -> int | None:
        """All that several attacks on one target have dealt it."""
        dealt = [row.damage for row in self.rows if row.target == self.target and row.damage and not row.helps]
        return sum(dealt) if self.target and len(dealt) > 1 else None

    @property
    def sentence(self) -> str:
        """The card in brief, for a screen reader."""
        parts = []
        for row in self.rows:
            damage = "" if row.damage is None else f"{row.damage} {row.damage_type}"
            total = "" if row.total is None else str(row.total)
            parts.append(", ".join(filter(None, (row.target and f"at {row.target}", total, row.word.lower(), damage))))
        opening = ", ".join(filter(None, (self.actor, self.title)))
        said = ": ".join(filter(None, (opening, "; ".join(parts) or self.text or " ".join(self.notes))))
        return f"{'Undone. ' if self.undone else ''}{said.rstrip('.')}."

    @property
    def printed(self) -> str:
        """Every word on it, for search."""
        rows = (word for row in self.rows for word in row.printed)
        return " ".join((self.sentence, self.by, self.text, *rows, *self.notes, *self.tags, *self.history))


def card_for(sight: Sight, entry: LogEntry, buttons: bool = True) -> Card | None:
    """None if this viewer is not to know that anything happened. With no buttons, it is the same for an audience."""
    body = entry.body
    if not sight.is_shown(body):
        return None
    card = _heading(sight, entry)
    if sight.sees_outcome(body):
        rows = _rows(sight, body)
        card = replace(
            card,
            rows=rows,
            shared=body.report.shared,
            notes=noted(sight, body, body.report.notes),
            history=tuple(_change(sight, body, each.upgraded()) for each in sight.changes(body)),
            flagged=body.flagged and sight.viewer.is_gm and not body.undone,
            subjects=_subjects(sight, body, rows),
        )
    else:
        title = card.title if sight.is_party_to(body) else "made this secret"
        card = replace(card, title=title, subjects=frozenset({body.report.actor}))
    return with_buttons(sight, entry, card) if buttons else card


def with_buttons(sight: Sight, entry: LogEntry, card: Card) -> Card:
    """The audience's card, with what is this viewer's alone."""
    body, viewer = entry.body, sight.viewer
    own = bool(body.declared and body.author) and body.author == viewer.character
    offers = tuple(card_buttons(sight, entry)) if viewer.kind != "tv" and sight.sees_outcome(body) else ()
    return replace(card, own=own, offers=offers) if own or offers else card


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
        title="attack" if disguised else _title(body),
        text=words(body.report.phrase, body.report.values, body.report.text),
        tags=tuple(_tags(sight, body)),
        undone=body.undone,
        secrecy=_secrecy(sight, body),
        avatar=avatar_on(sight, body, actor),
        by=_gm(body.gm),
    )


def _title(body: Body) -> str:
    """Dice thrown by themselves, with no label, go by their notation."""
    report = body.report
    tally = report.results[0].roll if body.kind == "dice" and report.results else None
    return in_words(report.title) if tally and tally.natural[0].dice == f"({report.title})" else report.title


def _secrecy(sight: Sight, body: Body) -> Secrecy:
    if body.secrecy != "public" or not sight.viewer.is_gm:
        return body.secrecy
    players = sight.onlooker
    withheld = any(players.hides(body, key) or players.alias_on(body, key) for key in body.cast)
    return "gm" if withheld or not players.is_shown(body) else "public"


def _subjects(sight: Sight, body: Body, rows: tuple[Row, ...]) -> frozenset[str]:
    about = (note.about for note in sight.notes(body, body.report.notes))
    named = {body.report.actor, *(row.target_key for row in rows), *about}
    return frozenset(key for key in named if key and not sight.hides(body, key))


def _rows(sight: Sight, body: Body) -> tuple[Row, ...]:
    actor = body.report.actor
    rows: list[Row] = []
    earlier = None
    for result in sight.results(body):
        row = row_for(sight, body, result)
        # Several targets share one damage roll, which is shown once.
        if body.report.shared and earlier and result.damage and result.damage.terms == earlier.terms:
            row = replace(row, damage_faces=(), damage_terms=())
        # The terms name its effects and talents, which could tell what it is.
        if sight.hides(body, actor):
            row = replace(row, terms=row.terms if result.saving else (), damage_terms=())
        if body.kind == "dice":
            row = replace(row, terms=tuple(each for each in row.terms if each.text != _title(body)))
        earlier = result.damage or earlier
        rows += [row, *(_further(sight, body, each) for each in result.saves)]
    names = None if sight.viewer.is_gm else secret_names(sight, body)
    return tuple(masked(row, names) for row in rows) if names else tuple(rows)


def _further(sight: Sight, body: Body, result: Result) -> Row:
    row = replace(row_for(sight, body, result), further=True)
    return replace(row, damage_terms=()) if sight.hides(body, body.report.actor) else row


def _gm(name: str) -> str:
    return name and f"{name} (GM)"


def _who(sight: Sight, body: Body, key: str) -> str:
    return sight.name_on(body, key) if key else "the GM"


def _tags(sight: Sight, body: Body) -> Iterator[str]:
    if body.secrecy != "public":
        blind = body.secrecy == "blind" and body.author
        yield "Blind: only the GM sees the result" if blind else "Secret: for the GM"
    if body.again_after:
        yield "Rolled again after an undo"
    elif body.second_hand:
        yield "With the dice of the roll that was undone"
    if body.kind == "adjust" and body.author:
        yield f"Entered by {_who(sight, body, body.author)}"
    if body.typists:
        yield f"Real dice, typed by {' and '.join(_who(sight, body, key) for key in body.typists)}"
    if body.report.awaiting and not body.undone and sight.sees_outcome(body):
        yield "Damage is still to be thrown"


def _change(sight: Sight, body: Body, change: Change) -> str:
    text = words(change.phrase, change.values, change.text)
    if change.detail and sight.sees_dice_of(body.report.actor):
        text = f"{text}: {sentence_in_words(change.detail)}"
    names = ", ".join(sight.name_on(body, key) for key in change.about if not sight.hides(body, key))
    who = _gm(change.gm) or _who(sight, body, change.who)
    return f"{who[0].upper()}{who[1:]} {text} {names or ('someone unseen' if change.about else '')}".strip()


def page_of_cards(
    sight: Sight, before: str = "", character: str = "", search: str = "", buttons: bool = True
) -> tuple[list[Card], str]:
    """The latest cards, or those before one, oldest first; and where the next page begins, if there is one.

    Search looks only at what this viewer is shown.
    """
    campaign_id = sight.viewer.campaign_id
    last = (reading.seq_of(campaign_id, before) or 1) - 1 if before else sight.scene.seq
    wanted = search.casefold().split()
    cards: list[Card] = []
    for entry in reading.heads_backwards(campaign_id, last):
        if character and character not in entry.body.cast:
            continue
        card = card_for(sight, entry, buttons)
        if card is None or (character and character not in card.subjects):
            continue
        printed = card.printed.casefold() if wanted else ""
        if all(word in printed for word in wanted):
            if len(cards) == PAGE:
                return cards[::-1], cards[-1].id
            cards.append(card)
    return cards[::-1], ""


def session_cards(sight: Sight, session: int | None) -> Iterator[Card]:
    """Every card of one game session, or of them all, oldest first."""
    campaign_id = sight.viewer.campaign_id
    span = (0, sight.scene.seq) if session is None else reading.session_span(campaign_id, session)
    for entry in reading.heads(campaign_id, *span):
        if session in (None, entry.session) and (card := card_for(sight, entry, buttons=False)):
            yield card
