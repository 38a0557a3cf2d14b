"""What each viewer is owed, as server-sent events. Catching up, live delivery and polling all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from characters.access import Viewer

from ..log import reading
from ..log.entries import LogEntry
from ..log.position import position_of
from ..log.scene import Scene, scene_at
from ..log.sight import Sight
from ..models import LogPosition
from .cards import SharedCards
from .panels import Panel
from .render import panels_for

TICKET = "tohit.ticket"
"""Where the stream's view leaves a Ticket in the ASGI scope."""
LOOK_BACK = 30
HEARTBEAT = b"event: heartbeat\ndata: .\n\n"
GOODBYE = b"event: goodbye\ndata: .\n\n"


@dataclass
class Ticket:
    """A viewer whose access has been checked, and how much they have been sent."""

    viewer: Viewer
    cursor: int
    panels: dict[str, Panel] = field(default_factory=dict)
    behind: bool = False


def updates(campaign_id: int, tickets: Sequence[Ticket]) -> tuple[list[bytes], int]:
    """An event, or nothing, for each ticket, whose cursor moves on; and the version of the table that was read."""
    try:
        table = position_of(campaign_id)
    except LogPosition.DoesNotExist:
        return [GOODBYE] * len(tickets), 0
    scene = scene_at(table)
    missed = {cursor: _missed(scene, cursor) for cursor in {ticket.cursor for ticket in tickets}}
    cards = SharedCards()
    made = [_update(Sight(ticket.viewer, scene), ticket, missed[ticket.cursor], cards) for ticket in tickets]
    # Cursors move only once nothing can fail, or an error would make viewers skip cards.
    for ticket, (_, sent) in zip(tickets, made, strict=True):
        ticket.cursor = missed[ticket.cursor][-1].seq if missed[ticket.cursor] else max(ticket.cursor, scene.seq)
        ticket.panels, ticket.behind = sent, ticket.cursor < scene.seq
    return [event for event, _ in made], table.version


def _missed(scene: Scene, cursor: int) -> list[LogEntry]:
    entries = reading.since(scene.campaign.pk, cursor) if cursor < scene.seq else []
    return [entry for entry in entries if entry.seq <= scene.seq]


def cursor_for(sight: Sight) -> str:
    """Where a page's stream starts: at the last entry that it shows, so that reloading it tells of no secret."""
    recent = reading.latest(sight.viewer.campaign_id, sight.scene.seq, LOOK_BACK)
    shown = next((entry for entry in recent if _is_news(sight, entry) and sight.is_shown(entry.body)), None)
    return shown.ref if shown else recent[-1].ref if len(recent) == LOOK_BACK else ""


def _is_news(sight: Sight, entry: LogEntry) -> bool:
    return sight.viewer.is_gm or not entry.only_flags


def _update(
    sight: Sight, ticket: Ticket, entries: list[LogEntry], cards: SharedCards
) -> tuple[bytes, dict[str, Panel]]:
    if not sight.is_admitted:
        return GOODBYE, {}
    heads = sorted({entry.thread: entry for entry in entries if _is_news(sight, entry)}.items())
    shown = [(entry, card) for _, entry in heads if (card := cards.html(sight, entry))]
    parts: list[str] = [card for _, card in shown]
    # The browser's cursor moves only to something that it is shown, or it could count the secrets.
    reached = entries if len(entries) == reading.BATCH else [entry for entry, _ in shown]
    cursor = f"id: {max(reached, key=lambda entry: entry.seq).ref}\n" if reached else ""
    panels = panels_for(sight)
    parts += [html for name, panel in panels.items() for html in panel.since(ticket.panels.get(name))]
    return f"event: update\n{cursor}data: {''.join(parts)}\n\n".encode() if parts else b"", panels
