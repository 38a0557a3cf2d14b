"""Turns each kind of step into the commands that the pages would give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from characters.access import Viewer

from ..log import reading
from ..log.entries import LogEntry
from ..log.order import turn_order
from ..log.scene import Scene, scene_of
from ..log.sight import Sight
from ..play import Command, attacks, cards, checks, fights, fixing, reacting, statuses, tracks, turns
from ..rules.attack import Options
from ..rules.creature import Status
from ..rules.documents import read_record
from ..rules.errors import Refused, RulesError
from ..rules.fields import Allies, DiceField, Number, Record, quoted, unknown, whole_number
from ..rules.tracks import TABLE
from . import script
from .script import AnyStep, Names, Values


@dataclass
class Taken:
    step: AnyStep
    entries: list[LogEntry] = field(default_factory=list)
    """What it wrote. Nothing, if it was refused."""


class Adds(Record):
    attack = DiceField("To attacks")
    save = DiceField("To saves")
    check = DiceField("To checks")
    damage = DiceField("To damage")
    defense = Number("To defense", 0, -30, 30)


class Translator:
    """Each command is made only once the one before it has been carried out."""

    def __init__(self, gm: Viewer, taken: Sequence[Taken]) -> None:
        self._gm, self._taken = gm, taken

    @property
    def scene(self) -> Scene:
        return scene_of(self._gm.campaign_id)

    def commands(self, step: AnyStep) -> Iterable[Command]:
        scene = self.scene
        match step:
            case script.Start():
                return self._start(step)
            case script.Next():
                return [self._next()]
            case script.End():
                return [fights.EndFight()]
            case script.Spotlight():
                return [turns.Spotlight(self.key(step.at))]
            case script.Initiative():
                return [turns.SetInitiative(dict.fromkeys(self.keys(step.at), step.amount))]
            case script.Use():
                actor = self.key(step.by)
                weapon = _named("weapon", step.what, {each.name: each.key for each in scene.weapons(actor)})
                return [attacks.Attack(actor, weapon, self.keys(step.at), self.options(step.options))]
            case script.React():
                return [self._react(step)]
            case script.Check():
                check = _named("check", step.what, {key: key for key in scene.rules.check})
                return [checks.RollCheck(self.key(step.by), check, self.options(step.options), step.difficulty)]
            case script.Heal():
                return [tracks.Adjust("heal", str(step.amount), self.keys(step.at))]
            case script.Temporary():
                return [tracks.Adjust("temporary", str(step.amount), self.keys(step.at))]
            case script.Damage():
                return [tracks.Adjust("damage", str(step.amount), self.keys(step.at))]
            case script.Revive():
                return [tracks.BringBack(self.key(step.at))]
            case script.Set():
                subject = self.key(step.at) if step.at else TABLE
                return [tracks.SetTracks(subject, self.tracks(subject, step.tracks))]
            case script.Effect():
                adds, lasts = read_record("adds", Adds, step.adds), statuses.Duration(step.lasts, step.rounds)
                attack, save, check, damage = map(str, (adds.attack, adds.save, adds.check, adds.damage))
                status = Status(step.what, "", attack, save, check, damage, adds.defense)
                return [statuses.AddNamedEffect(status, self.keys(step.at), lasts)]
            case script.Condition():
                condition = _named("condition", step.what, {key: key for key in scene.rules.condition})
                return [
                    statuses.AddCondition(condition, self.keys(step.at), statuses.Duration(step.lasts, step.rounds))
                ]
            case script.Remove():
                status = Status(step.what, step.what if step.what in scene.rules.condition else "")
                return [statuses.EndStatus(self.key(step.at), status.track)]
            case script.Rest():
                resting = self.keys(step.at) or tuple(each.key for each in scene.players or scene.present)
                return [tracks.Rest(step.what, resting, str(step.amount))]
            case script.Undo():
                return self._undo(self._earlier(step.step))
            case script.Rejudge():
                return [cards.Rejudge(self._card(self._earlier(step.step).entries[0]))]
            case script.Fix():
                card = self._card(self._earlier(step.step).entries[0])
                targets, notation = None if step.at is None else self.keys(step.at), step.amount
                notation = None if notation is None else str(notation)
                return [fixing.Fix(card, targets, self.options(step.options), notation=notation)]

    def key(self, name: str) -> str:
        return _named("character", name, {each.name: each.key for each in self.scene.members.values()})

    def keys(self, names: Names) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.key, [names] if isinstance(names, str) else names)))

    def options(self, values: Values) -> Options:
        """Allies are given by name."""
        chosen = read_record("options", self.scene.rules.options, values)
        allies = [name for name in chosen.given if isinstance(chosen.fields[name], Allies)]
        return chosen.but(**{name: self.keys(chosen[name]) for name in allies})

    def tracks(self, subject: str, values: object) -> dict[str, int]:
        known = self.scene.creature(subject).tracks
        if not isinstance(values, Mapping):
            raise RulesError(f"{quoted(values)} is not a JSON object.")
        for key in values:
            if key not in known:
                raise unknown("track", key, known)
        return {key: whole_number(value, 0, known[key].most) for key, value in values.items()}

    def _start(self, step: script.Start) -> Iterator[Command]:
        order = self.keys(step.order) or tuple(self.scene.members)
        yield fights.StartFight(order=order)
        yield turns.Spotlight(order[0]) if order and self.scene.rules.turns.spotlight else turns.NextTurn()

    def _next(self) -> Command:
        """A spotlight follows the order that the fight was started with."""
        scene = self.scene
        if not scene.rules.turns.spotlight or not scene.fight.turn:
            return turns.NextTurn()
        order = [key for slot in turn_order(scene, scene.present) for key in slot.keys]
        after = order.index(scene.fight.turn[0]) + 1
        able = (key for key in order[after:] + order[:after] if not scene.creature(key).is_out)
        return turns.Spotlight(next(able, order[0]))

    def _react(self, step: script.React) -> Command:
        scene, who = self.scene, self.key(step.by)
        labels = {each.label: each.label for each in scene.rules.reactions}
        label = _named("reaction", step.what, labels)
        used = [
            each.entries[0] for each in self._taken if isinstance(each.step, script.Use | script.Check) and each.entries
        ]
        if used:
            head = self._head(used[-1])
            for opening in reacting.openings(Sight(self._gm, scene), head):
                if (opening.who, opening.reaction.label) == (who, label):
                    return reacting.React(cards.CardRef.of(head), opening.reaction.key, opening.row)
        raise Refused(f"{label} is not open to {step.by} on the latest card.")

    def _undo(self, taken: Taken) -> Iterator[Command]:
        for entry in reversed(taken.entries):
            if entry.seq != entry.thread:
                yield cards.TakeBack(self._card(entry), entry.seq)
            elif entry.thread == self.scene.fight.last_turn:
                yield turns.StepBack()
            elif entry.body.kind == "turn":
                raise Refused("Only the latest turn can be stepped back from.")
            else:
                yield cards.Undo(self._card(entry))

    def _earlier(self, number: int) -> Taken:
        if not 1 <= number <= len(self._taken):
            raise RulesError(f"step: There is no step {number} before this one.")
        if not self._taken[number - 1].entries:
            raise Refused(f"Step {number} changed nothing.")
        return self._taken[number - 1]

    def _head(self, entry: LogEntry) -> LogEntry:
        return reading.head(self._gm.campaign_id, entry.thread) or entry

    def _card(self, entry: LogEntry) -> cards.CardRef:
        return cards.CardRef.of(self._head(entry))


def _named(what: str, name: str, known: Mapping[str, str]) -> str:
    """What a name stands for, whatever its capitals."""
    folded = {each.casefold(): value for each, value in known.items()}
    if name not in known and name.strip().casefold() not in folded:
        raise unknown(what, name, known)
    return known.get(name) or folded[name.strip().casefold()]
