"""Everything that people do at a table is a command. `run` decides whether they may, and carries it out."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from characters.access import Viewer

from ..log import reading
from ..log.entries import Body, Kind, LogEntry, Report
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.writer import LogWriter, write
from ..rules.creature import Ruling
from ..rules.dice.notation import Secrecy
from ..rules.dice.throwing import Source, at_random
from ..rules.errors import Refused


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

    def record(self, made: Ruling, kind: Kind = "event", text: str = "", secrecy: Secrecy = "public") -> LogEntry:
        """Add a card with no dice. With no notes and no text either, it is on nobody's screen."""
        after, author = self.scene.after(made.effects), self.viewer.character
        keys = [author, *(note.about for note in made.notes)]
        # Whoever is hidden once it has taken effect is left off players' copies.
        cast = {key: after.snapshot(key) for key in keys if key in after.members}
        report = Report(actor=author if kind == "note" else "", text=text, notes=made.notes, effects=made.effects)
        return self.log.append(Body(kind=kind, report=report, author=author, secrecy=secrecy, cast=cast))


@dataclass(frozen=True)
class Command:
    for_players: ClassVar[bool] = False

    def check(self, sight: Sight) -> None:
        """Raise Refused unless this viewer may give this command now."""

    def carry_out(self, context: Context) -> None:
        """Called only after `check`. If the rules then refuse, nothing is written."""
        raise NotImplementedError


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
        authorise(context.sight, command)
        command.carry_out(context)

    entry, scene = write(viewer.campaign_id, token, act)
    if entry and not ran:
        entry = reading.head(viewer.campaign_id, entry.thread)
    return Done(entry, Sight(viewer, scene), repeated=not ran)
