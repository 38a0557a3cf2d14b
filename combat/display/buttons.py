"""A button for each command that `play` offers a viewer."""

from collections.abc import Iterator
from dataclasses import dataclass

from characters.access import Viewer

from ..log.entries import Body, LogEntry
from ..log.sight import Sight
from ..play import allows, offers
from ..play.cards import CardCommand, Redo, Rejudge, Reveal, Undo
from ..play.checks import CancelRequest
from ..play.fixing import Fix
from ..play.foes import Show
from ..play.reacting import React
from ..play.real_damage import TypeDamage
from ..play.turns import MoveUp, Spotlight


@dataclass(frozen=True, slots=True)
class Offer:
    label: str
    url: str
    asks: bool = False
    """It opens a form, where others act in one tap."""
    look: str = ""


ON_CARDS: dict[type[CardCommand], Offer] = {
    TypeDamage: Offer("Type damage", "damage-dice", asks=True, look="urgent"),
    Reveal: Offer("Reveal", "reveal"),
    Rejudge: Offer("Judge again", "rejudge", look="urgent"),
    Undo: Offer("Undo", "undo"),
    Redo: Offer("Redo", "redo"),
    Fix: Offer("Fix…", "fix", asks=True),
}


def card_url(viewer: Viewer, action: str, body: Body) -> str:
    return f"{viewer.base}{action}/?card={body.card}&version={body.version}"


def card_buttons(sight: Sight, entry: LogEntry) -> Iterator[Offer]:
    viewer, body = sight.viewer, entry.body
    for command in offers.on_card(sight, entry):
        if isinstance(command, React):
            reaction, _, row, who = command.opening(sight, entry)
            whose = f": {sight.name_on(body, who)}" if viewer.is_gm and len(body.report.results) > 1 else ""
            url = f"{card_url(viewer, 'react', body)}&reaction={reaction.key}&row={row}"
            yield Offer(reaction.label + whose, url, look="urgent")
        else:
            usual = ON_CARDS[type(command)]
            # The page hides a player's buttons on a roll once a newer one arrives.
            look = usual.look or ("" if viewer.is_gm else "latest")
            yield Offer(usual.label, card_url(viewer, usual.url, body), usual.asks, look)


def prompts_for(sight: Sight, key: str) -> Iterator[Offer]:
    base = sight.viewer.base
    for command in offers.due_checks(sight, key):
        label, url = sight.scene.rules.check[command.key].label, f"{base}check/?actor={key}&check={command.key}"
        yield Offer(label, f"{url}&asked", look="urgent") if command.asked else Offer(label, url)


def roster_buttons(sight: Sight, key: str) -> Iterator[Offer]:
    scene, base = sight.scene, sight.viewer.base
    asked = [check for check in scene.rules.checks if scene.request(key, check.key)]
    for check in (each for each in asked if allows(sight, CancelRequest(key, each.key))):
        label = "Cancel" if len(asked) == 1 else f"Cancel {check.label}"
        yield Offer(label, f"{base}cancel-request/?character={key}&check={check.key}")
    if (reveal := Show(key, "reveal")).is_news(scene) and allows(sight, reveal):
        yield Offer("Reveal", f"{base}show/?character={key}&how=reveal")
    if allows(sight, MoveUp(key)):
        yield Offer("Move up", f"{base}move-up/?character={key}")
    if key not in scene.fight.turn and allows(sight, Spotlight(key)):
        yield Offer("Spotlight", f"{base}spotlight/?character={key}")
