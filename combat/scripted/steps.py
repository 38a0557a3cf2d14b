"""Turns each kind of step into the commands that the pages would give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from characters.access import Viewer

from ..log import reading
from ..log.countdowns import countdowns
from ..log.entries import DeclaredRoll, LogEntry
from ..log.order import turn_order
from ..log.scene import Scene, scene_of
from ..log.sight import Sight
from ..play import Command, attacks, checks, fights, statuses, tracks, turns
from ..play.cards import corrections, fixing, reacting, spreading, teamwork
from ..play.cards.command import CardRef
from ..play.countdowns import AddCountdown, ChangeCountdown
from ..rules.abilities.costs import slot_levels
from ..rules.attack import Options
from ..rules.creature import Status
from ..rules.documents import read_record
from ..rules.errors import Refused, RulesError
from ..rules.fields import MAX_NAME, UNSTORABLE, Allies, DiceField, Number, Record, quoted, unknown, whole_number
from ..rules.teamwork import GROUP, MINIONS, PARTNER, TeamRuleset, is_group_attack
from ..rules.tracks import TABLE
from . import script
from .script import AnyStep, Names, Values

HELP = "Help"
SPREADS = ("Minion", "Terrifying")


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
                return self._together(self._use(step), step.partners)
            case script.React():
                return [self._react(step)]
            case script.Check():
                check = _named("check", step.what, {key: key for key in scene.rules.check})
                roll = checks.RollCheck(self.key(step.by), check, self.options(step.options), step.difficulty)
                return self._together(roll, step.partners)
            case script.Join():
                return [self._join(self.key(step.by), step.what, step.options)]
            case script.Swap():
                return [teamwork.UseOtherRoll(CardRef.of(self._latest_roll()))]
            case script.Countdown():
                return [AddCountdown(_label(step.what), step.amount, step.secret)]
            case script.Tick():
                tick = ChangeCountdown(self._countdown(step.what), "down" if step.amount > 0 else "up")
                return [tick] * abs(step.amount)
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
                status = Status(_label(step.what), "", attack, save, check, damage, adds.defense)
                return [statuses.AddNamedEffect(status, self.keys(step.at), lasts)]
            case script.Condition():
                condition = _named("condition", step.what, {key: key for key in scene.rules.condition})
                return [
                    statuses.AddCondition(condition, self.keys(step.at), statuses.Duration(step.lasts, step.rounds))
                ]
            case script.Remove():
                return self._remove(step)
            case script.Rest():
                resting = self.keys(step.at) or tuple(each.key for each in scene.players or scene.present)
                return [tracks.Rest(step.what, resting, str(step.amount))]
            case script.Undo():
                return self._undo(self._earlier(step.step))
            case script.Rejudge():
                return [corrections.Rejudge(self._card(self._earlier(step.step).entries[0]))]
            case script.Fix():
                card = self._card(self._earlier(step.step).entries[0])
                targets, notation = None if step.at is None else self.targets(step.at), step.amount
                notation = None if notation is None else str(notation)
                return [fixing.Fix(card, targets, self.options(step.options), notation=notation)]

    def key(self, name: str) -> str:
        return _named("character", name, self._characters())

    def _characters(self) -> dict[str, str]:
        """Of two with one name, it is the one at the table, not the one in reserve."""
        return {each.name: each.key for each in (*self.scene.members.values(), *self.scene.present)}

    def keys(self, names: Names) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.key, [names] if isinstance(names, str) else names)))

    def targets(self, names: Names) -> tuple[str, ...]:
        """Characters, or the ruleset's objects and places."""
        known = {each.name: each.key for each in self.scene.scenery.values()} | self._characters()
        listed = [names] if isinstance(names, str) else names
        return tuple(dict.fromkeys(_named("character", name, known) for name in listed))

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

    def _use(self, step: script.Use) -> attacks.Attack:
        """A spell is cast at its own level, or at the lowest for which the sheet has slots."""
        scene, actor = self.scene, self.key(step.by)
        owned = {each.key: each for each in (*scene.weapons(actor), *scene.members[actor].weapons)}
        ability = owned[_named("weapon", step.what, {each.name: key for key, each in owned.items()})]
        if ability.stats.when != "action":
            raise Refused(f"{ability.name} is not something to choose: it is offered, or happens, at its moment.")
        slot = (
            step.slot
            or scene.sustained_slot(actor, ability)
            or next(iter(slot_levels(scene.creature(actor), ability, left=False)), ability.stats.level)
        )
        spent = {"slot": slot if ability.stats.level else 0, "amount": step.amount}
        options = self.options({name: value for name, value in spent.items() if value} | step.options)
        targets = self.targets(step.at) or ((actor,) if ability.stats.helps else ())
        return attacks.Attack(actor, ability.key, targets, options)

    def _together(self, roll: attacks.Attack | checks.RollCheck, partners: Names) -> Iterator[Command]:
        """They join as a tag team, unless the roll leads a group action or is a Group Attack."""
        keys = self.keys(partners)
        if keys and not isinstance(self.scene.rules, TeamRuleset):
            raise Refused("In these rules, nobody joins in another's roll.")
        if isinstance(roll, attacks.Attack) and keys and self._is_group_attack(roll):
            yield replace(roll, options=roll.options.but(**{MINIONS: keys}))
            return
        if keys and not roll.options[GROUP]:
            roll = replace(roll, options=roll.options.but(**{PARTNER: keys}))
        yield roll
        yield from (self._join(key, "", {}) for key in keys)

    def _is_group_attack(self, attack: attacks.Attack) -> bool:
        return is_group_attack(attacks.carried(self.scene, attack.actor, attack.weapon).stats)

    def _join(self, who: str, what: str, options: Values) -> Command:
        head, sight = self._latest_roll(), Sight(self._gm, self.scene)
        join = teamwork.Join(head.body.card, who, options=self.options(options))
        ways = teamwork.ways_to_join(sight.scene, join.roll(sight, head), who)
        names = {key: key for key in ways if key in sight.scene.rules.check} | {name: key for key, name in ways.items()}
        return replace(join, using=_named("way to join", what, names)) if what else join

    def _latest_roll(self) -> LogEntry:
        """The latest attack or check."""
        for head in reading.heads_backwards(self._gm.campaign_id, self.scene.seq):
            if isinstance(head.body.declared, DeclaredRoll):
                return head
        raise Refused("Nothing has been rolled yet.")

    def _countdown(self, name: str) -> str:
        return _named("countdown", name, {each.setup.name: each.key for each in countdowns(self.scene)})

    def _remove(self, step: script.Remove) -> list[Command]:
        """By its own name; or else whatever brings the condition, or the spell that it concentrates on."""
        if not step.at:
            return [ChangeCountdown(self._countdown(step.what), "remove")]
        creature, wanted = self.scene.creature(self.key(step.at)), _label(step.what).casefold()
        found = [each for each in creature.statuses if wanted in (each.condition, each.name.casefold())]
        found = found or [each for each in creature.statuses if wanted in each.conditions]
        if not found and wanted == creature.concentrating.casefold():
            return [statuses.StopConcentrating(creature.key)]
        if not found:
            raise Refused(f"{creature.name} has no {step.what} to remove.")
        return [statuses.EndStatus(creature.key, each.track) for each in found]

    def _react(self, step: script.React) -> Command:
        """On the latest card with dice, or else on that of the latest `use`."""
        scene, who = self.scene, self.key(step.by)
        names = [*(each.label for each in scene.rules.reactions), *scene.rules.catalogue]
        names += [each.name for member in scene.members.values() for each in member.weapons]
        offered = [HELP, *SPREADS] if isinstance(scene.rules, TeamRuleset) else []
        label, at = _named("reaction", step.what, {name: name for name in (*names, *offered)}), self.keys(step.at)
        if label in SPREADS and label not in names:
            return self._spread(step, label)
        if label in offered and label not in names:
            return teamwork.Help(self._latest_roll().body.card, who)
        rolled = [[each for each in taken.entries if each.body.declared] for taken in self._taken]
        used = [each.entries[:1] for each in self._taken if isinstance(each.step, script.Use) and each.entries]
        for entry in (*next(filter(None, reversed(rolled)), ()), *next(reversed(used), ())):
            head = self._head(entry)
            targets = [each.target for own in head.body.report.results for each in own.with_saves]
            for each in reacting.openings(Sight(self._gm, scene), head):
                aimed = not at or targets[each.row] in at
                if aimed and (each.who, each.label, each.slot) == (who, label, step.slot or each.slot):
                    return reacting.React(CardRef.of(head), each.key, each.row, slot=each.slot, who=who)
        raise Refused(f"{label} is not open to {step.by} on the latest card.")

    def _spread(self, step: script.React, name: str) -> Command:
        """With no `at`, as many as it can reach."""
        head = self._latest_roll()
        assert isinstance(head.body.declared, DeclaredRoll)
        if self.key(step.by) not in (head.body.declared.actor, *(each.who for each in head.body.declared.joined)):
            raise Refused(f"{name} is not open to {step.by} on the latest card.")
        reach = spreading.reach_named(Sight(self._gm, self.scene), head, name)
        return spreading.SpreadTo(CardRef.of(head), name, self.keys(step.at) or tuple(reach.choices[: reach.most]))

    def _undo(self, taken: Taken) -> Iterator[Command]:
        if isinstance(taken.step, script.Initiative):
            raise Refused("Initiative is not undone. Give another “initiative” step instead.")
        for entry in reversed(taken.entries):
            if entry.seq != entry.thread:
                yield corrections.TakeBack(self._card(entry), entry.seq)
            elif entry.thread == self.scene.fight.last_turn:
                yield turns.StepBack()
            elif entry.body.kind == "turn":
                raise Refused("Only the latest turn can be stepped back from.")
            else:
                yield corrections.Undo(self._card(entry))

    def _earlier(self, number: int) -> Taken:
        if not 1 <= number <= len(self._taken):
            raise RulesError(f"step: There is no step {number} before this one.")
        if not self._taken[number - 1].entries:
            raise Refused(f"Step {number} changed nothing.")
        return self._taken[number - 1]

    def _head(self, entry: LogEntry) -> LogEntry:
        return reading.head(self._gm.campaign_id, entry.thread) or entry

    def _card(self, entry: LogEntry) -> CardRef:
        return CardRef.of(self._head(entry))


def _label(name: str) -> str:
    """Of an effect or a countdown."""
    if not 0 < len(name.strip()) <= MAX_NAME or UNSTORABLE.search(name):
        raise RulesError(f"what: {quoted(name)} is not a name of 1 to {MAX_NAME} ordinary characters.")
    return name.strip()


def _named(what: str, name: str, known: Mapping[str, str]) -> str:
    """What a name stands for, whatever its capitals."""
    folded = {each.casefold(): value for each, value in known.items()}
    if name not in known and name.strip().casefold() not in folded:
        raise unknown(what, name, known)
    return known.get(name) or folded[name.strip().casefold()]
