"""A button for each command that `play` offers a viewer."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from characters.access import Viewer

from ..log.entries import Body, DeclaredRoll, LogEntry
from ..log.order import ties
from ..log.sight import Sight
from ..play import allows, offers
from ..play.cards.command import CardCommand
from ..play.cards.corrections import Redo, Rejudge, Reveal, Undo
from ..play.cards.fixing import Fix
from ..play.cards.reacting import Opening, React, openings
from ..play.cards.real_damage import TypeDamage
from ..play.cards.saves import RollSave
from ..play.cards.spreading import reaches
from ..play.cards.teamwork import Help, Join, UseOtherRoll, invitations
from ..play.checks import CancelRequest
from ..play.foes import Show
from ..play.turns import MoveUp, Spotlight
from ..rules.abilities.costs import ordinal
from ..rules.teamwork import GROUP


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
    UseOtherRoll: Offer("Use the other roll", "other-roll"),
    Undo: Offer("Undo", "undo"),
    Redo: Offer("Redo", "redo"),
    Fix: Offer("Fix…", "fix", asks=True),
}


def card_url(viewer: Viewer, action: str, body: Body) -> str:
    return f"{viewer.base}{action}/?card={body.card}&version={body.version}"


def card_buttons(sight: Sight, entry: LogEntry) -> Iterator[Offer]:
    viewer, body = sight.viewer, entry.body
    for save in offers.due_saves(sight, entry):
        if isinstance(save, RollSave):
            yield _save_button(sight, save.character, body.card)
        else:
            yield Offer("Roll the rest", f"{viewer.base}roll-the-rest/?card={body.card}", look="urgent")
    yield from (_teamwork_button(sight, body, each) for each in invitations(sight, entry))
    for spread, _, most in reaches(sight, entry):
        label = f"{spread.name}…" if spread.most is None else f"{spread.name}: {most} more…"
        yield Offer(label, f"{card_url(viewer, 'spread', body)}&name={quote(spread.name)}", asks=True, look="urgent")
    for command in offers.on_card(sight, entry):
        if isinstance(command, React):
            yield _reaction_button(sight, entry, command.opening(sight, entry))
        else:
            usual = ON_CARDS[type(command)]
            # The page hides a player's buttons on a roll once a newer one arrives.
            look = usual.look or ("" if viewer.is_gm or isinstance(command, UseOtherRoll) else "latest")
            yield Offer(usual.label, card_url(viewer, usual.url, body), usual.asks, look)


def _reaction_button(sight: Sight, entry: LogEntry, opening: Opening) -> Offer:
    """Its label says no more than tells it from the card's other buttons."""
    body, label = entry.body, opening.label
    alike = [each for each in openings(sight, entry) if each.key == opening.key]
    url = f"{card_url(sight.viewer, 'react', body)}&reaction={quote(opening.key)}&row={opening.row}"
    if opening.slot and opening.grows_with_slot:
        label, url = f"{label} {ordinal(opening.slot)}", f"{url}&slot={opening.slot}"
    if len({each.who for each in alike if each.row == opening.row}) > 1:
        url += f"&character={opening.who}"
    if sight.viewer.is_gm and (len(body.report.results) > 1 or opening.who not in body.cast or "&character" in url):
        label += f": {sight.name_on(body, opening.who) if opening.who in body.cast else sight.name(opening.who)}"
    if opening.answer and len({each.row for each in alike if each.who == opening.who}) > 1:
        label += f" (roll {opening.row + 1})"
    return Offer(label, url, look="urgent")


def _teamwork_button(sight: Sight, body: Body, command: Help | Join) -> Offer:
    query = f"?card={body.card}&character={command.character}"
    whose = f": {sight.name(command.character)}" if sight.viewer.is_gm else ""
    if isinstance(command, Help):
        return Offer(f"Help{whose}", f"{sight.viewer.base}help/{query}")
    team = (
        "group action" if isinstance(body.declared, DeclaredRoll) and body.declared.options.get(GROUP) else "tag team"
    )
    return Offer(f"Join the {team}{whose}…", f"{sight.viewer.base}join-in/{query}", asks=True, look="urgent")


def _save_button(sight: Sight, key: str, card: str) -> Offer:
    url = f"{sight.viewer.base}roll-save/?card={card}&character={key}"
    return Offer(sight.scene.owed(key)[card], url, look="urgent")


def prompts_for(sight: Sight, key: str) -> Iterator[Offer]:
    base = sight.viewer.base
    yield from (_save_button(sight, key, card) for card in sight.scene.owed(key))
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
    # Copies that share a turn move together.
    if allows(sight, MoveUp(key)) and any(slot.keys[0] == key for slot in ties(scene)[key]):
        yield Offer("Move up", f"{base}move-up/?character={key}")
    again = key in scene.fight.turn
    if not (again and scene.creature(key).is_pc) and allows(sight, Spotlight(key)):
        yield Offer("Spotlight again" if again else "Spotlight", f"{base}spotlight/?character={key}")


def copies_buttons(sight: Sight, keys: list[str]) -> Iterator[Offer]:
    hidden = [key for key in keys if sight.scene.is_hidden(key)]
    if len(hidden) > 1 and allows(sight, Show(hidden[0], "reveal", tuple(hidden[1:]))):
        query = urlencode({"character": hidden[0], "how": "reveal", "with": hidden[1:]}, doseq=True)
        yield Offer("Reveal all", f"{sight.viewer.base}show/?{query}")
