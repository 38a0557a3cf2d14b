"""Everything that people do at a table is a command. `run` decides whether they may, and carries it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from characters.access import Viewer

from ..log import reading
from ..log.entries import Body, Kind, LogEntry, Report
from ..log.scene import Scene, scene_of
from ..log.sheets import Member
from ..log.sight import Sight
from ..log.writer import LogWriter, write
from ..rules.creature import Note, Ruling
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Source, at_random
from ..rules.errors import Refused
from .running.blows import settled

GONE = "That character is no longer at the table."


@dataclass(frozen=True)
class Context:
    """What a command is carried out with: the locked log, whoever gave it, and where new faces come from."""

    log: LogWriter
    viewer: Viewer
    source: Source = at_random

    @property
    def scene(self) -> Scene:
        return self.log.scene

    @property
    def sight(self) -> Sight:
        return Sight(self.viewer, self.scene)

    def record(
        self, made: Ruling, kind: Kind = "event", text: str | Note = "", secrecy: Secrecy = "public"
    ) -> LogEntry:
        """Add a card with no dice. With no notes and no text either, it is on nobody's screen."""
        after, author = self.scene.after(made.effects), self.viewer.character
        changed = dict.fromkeys(each.subject for each in made.effects if each.subject in after.members)
        made = made.plus(*(settled(after.creature(key)) for key in changed))
        keys = [author, *(note.about for note in made.notes)]
        # Whoever is hidden once it has taken effect is left off players' copies.
        cast = {key: after.snapshot(key) for key in keys if key in after.members}
        said = Note("", text) if isinstance(text, str) else text
        report = Report(
            actor=author if kind == "note" else "",
            text=said.text,
            phrase=said.phrase,
            values=said.values,
            notes=made.notes,
            effects=made.effects,
        )
        return self.log.append(Body(kind=kind, report=report, author=author, secrecy=secrecy, cast=cast))


@dataclass(frozen=True)
class Command:
    for_players: ClassVar[bool] = False
    rereads_log: ClassVar[bool] = False
    """It may read a whole game session before it writes, so it takes the lock only then."""

    def check(self, sight: Sight) -> None:
        """Raise Refused unless this viewer may give this command now."""

    def carry_out(self, context: Context) -> None:
        """Called only after `check`. If the rules then refuse, nothing is written."""
        raise NotImplementedError

    def afterwards(self, context: Context) -> None:
        """Called once, even where one command carries out several others."""


class Done(NamedTuple):
    entry: LogEntry | None
    """The first card that the command wrote or changed, as it now stands."""
    sight: Sight
    repeated: bool
    """Its token had been used, so nothing more was done."""


def may_give(viewer: Viewer, kind: type[Command]) -> bool:
    return viewer.is_gm or (viewer.kind == "play" and kind.for_players)


def authorise(sight: Sight, command: Command) -> None:
    if not may_give(sight.viewer, type(command)):
        raise Refused("Only the GM can do that.")
    command.check(sight)


def allows(sight: Sight, command: Command) -> bool:
    """Whether to show a button for it."""
    try:
        authorise(sight, command)
    except Refused:
        return False
    return True


def run(viewer: Viewer, command: Command, token: str = "", source: Source = at_random) -> Done:
    """Raises RulesError or DiceNeeded, and then nothing is written. A token that wrote an entry works only once."""
    ran = False

    def act(log: LogWriter) -> None:
        nonlocal ran
        ran, context = True, Context(log, viewer, source)
        log.gm = log.scene.sheets.gms.get(viewer.proof, "")
        authorise(context.sight, command)
        command.carry_out(context)
        command.afterwards(context)

    entry, scene = write(viewer.campaign_id, token, act, lock_late=command.rereads_log)
    if entry and not ran:
        entry = reading.head(viewer.campaign_id, entry.thread)
    return Done(entry, Sight(viewer, scene), repeated=not ran)


def already_done(viewer: Viewer, token: str) -> Done | None:
    """For a retry that no longer makes a command, because its target has since left or its card has changed."""
    if entry := reading.by_token(viewer.campaign_id, token):
        return Done(reading.head(viewer.campaign_id, entry.thread), Sight(viewer, scene_of(viewer.campaign_id)), True)
    return None


def played(sight: Sight, key: str) -> Member:
    """A character at the table that is this viewer's to play. Raises Refused."""
    if not sight.viewer.plays(key) or not sight.scene.is_present(key):
        raise Refused(GONE)
    return sight.scene.members[key]


def check_seen(sight: Sight, keys: Iterable[str]) -> None:
    """A hidden foe gets the same refusal as one that does not exist."""
    if not all(map(sight.sees, keys)):
        raise Refused(GONE)


def check_targets(sight: Sight, keys: tuple[str, ...]) -> None:
    if not keys:
        raise Refused("Choose at least one character.")
    if len(set(keys)) < len(keys):
        raise Refused("Choose each character once.")
    check_seen(sight, keys)
