"""Joining in another's roll: Help, a tag team, a group action. The roll stands until someone does, so nobody waits."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from ...log import reading
from ...log.entries import Body, DeclaredAttack, DeclaredCheck, DeclaredRoll, Joiner, LogEntry
from ...log.scene import Scene, allies_in
from ...log.sight import Sight
from ...rules.abilities.costs import can_pay, pay
from ...rules.attack import Options
from ...rules.dice.throwing import Dice, DiceNeeded, Die
from ...rules.errors import Refused
from ...rules.teamwork import GROUP, HELPERS, PARTNER, TeamRuleset, suits_tag_team
from ...rules.wording import Phrase
from ..command import Command, Context
from ..options import check_options
from ..rolling import USUAL, RollSettings
from ..running import run
from ..running.teamwork import COUNTS, partner_in
from .command import CardCommand, same_dice
from .reacting import is_open, with_tracks_of
from .revising import Revision, as_it_was, change, noting, revise

HELPED = Phrase("helped", "helped")
HELPED_AS = Phrase("helped_as", "added the Help of")
JOINED = Phrase("joined_in", "joined in")
JOINED_AS = Phrase("joined_in_as", "brought in")
TYPED = Phrase("typed_to_join", "typed real dice for that")
CHOSE = Phrase("chose_roll", "chose the roll of")

NOT_OPEN = "That roll is not open to you."


@dataclass(frozen=True)
class TakePart(Command):
    """It names no version of the card, since several players answer one card at once."""

    for_players = True
    rereads_log = True

    card: str
    character: str

    def check(self, sight: Sight) -> None:
        self.check_card(sight, self.head(sight))

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        raise NotImplementedError

    def head(self, sight: Sight) -> LogEntry:
        """A card that this viewer is not shown gets the same refusal as one that does not exist."""
        head = reading.head_of_card(sight.viewer.campaign_id, self.card)
        if head is None or not sight.is_shown(head.body):
            raise Refused("That card is not in the log.")
        return head

    def roll(self, sight: Sight, head: LogEntry) -> DeclaredAttack | DeclaredCheck:
        """Raises Refused unless it is one that this character could take part in."""
        scene, key, declared = sight.scene, self.character, action_roll(sight, head)
        if declared is None or key == declared.actor or not sight.viewer.plays(key) or not scene.is_present(key):
            raise Refused(NOT_OPEN)
        states = (head.body.tracks, scene.state)
        if scene.members[key].role != "pc" or any(scene.creature_with(key, each).helpless for each in states):
            raise Refused(NOT_OPEN)
        return declared


@dataclass(frozen=True)
class Help(TakePart):
    settings: RollSettings = USUAL

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        declared, scene = self.roll(sight, head), sight.scene
        assert isinstance(scene.rules, TeamRuleset)
        taking_part = (*allies_in(_options(scene, declared)), *(each.who for each in declared.joined))
        if self.character in taking_part or declared.verdicts:
            raise Refused(NOT_OPEN)
        if not scene.rules.can_help(scene.creature(self.character)):
            raise Refused(f"{scene.members[self.character].name} has nothing to Help with.")

    def carry_out(self, context: Context) -> None:
        head = self.head(context.sight)
        declared = self.roll(context.sight, head)
        options = _options(context.scene, declared)
        options = options.but(**{HELPERS: (*options[HELPERS], self.character)})
        body = replace(head.body, declared=replace(declared, options=options.as_json()))
        _judge_again(context, head, _said(context, body, self.character, HELPED, HELPED_AS), self)


@dataclass(frozen=True)
class Join(TakePart):
    """A tag team that this character was invited to, or a group action."""

    using: str = ""
    """The key of a weapon or a check. With none, the first that `ways_to_join` gives."""
    options: Options | None = None
    settings: RollSettings = USUAL

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        declared = self.roll(sight, head)
        options = _options(sight.scene, declared)
        invited = self.character in options[PARTNER] or (options[GROUP] and self.character not in options[HELPERS])
        if not invited or any(each.who == self.character for each in declared.joined):
            raise Refused(NOT_OPEN)
        ways = ways_to_join(sight.scene, declared, self.character)
        if not ways or (self.using and self.using not in ways):
            raise Refused("That is no way to join this roll.")
        if self.options:
            check_options(sight, self.options)
            if any(self.options[name] for name in (HELPERS, PARTNER, GROUP)):
                raise Refused("Nobody can join in with one who is joining in.")

    def carry_out(self, context: Context) -> None:
        head = self.head(context.sight)
        declared = self.roll(context.sight, head)
        joiner = self._joiner(context.scene, declared)
        body = replace(head.body, declared=replace(declared, joined=(*declared.joined, joiner)))
        _judge_again(context, head, _said(context, body, self.character, JOINED, JOINED_AS), self)

    def _joiner(self, scene: Scene, declared: DeclaredAttack | DeclaredCheck) -> Joiner:
        """Raises Refused if what it costs has been spent since the roll."""
        key, options = self.character, self.options or scene.rules.options()
        using = self.using or next(iter(ways_to_join(scene, declared, key)))
        if isinstance(declared, DeclaredCheck):
            scene.rules.check[using].costs(scene.attempt(key, options))
            return Joiner(who=key, check=using, options=options.as_json())
        weapon = next(each for each in scene.weapons(key) if each.key == using)
        after = scene.after(scene.rules.costs(scene.attack(key, weapon.stats, options, key, weapon.name)).effects)
        pay(after.creature(key), after.table, weapon, scene.clock, amount=1)
        return Joiner(who=key, weapon=weapon.name, stats=weapon.stats.but(text="").as_json(), options=options.as_json())


@dataclass(frozen=True)
class UseOtherRoll(CardCommand):
    """In a tag team, either partner can have the other roll count."""

    for_players = True

    def check_card(self, sight: Sight, head: LogEntry) -> None:
        declared = action_roll(sight, head)
        partner = partner_in(declared) if declared else None
        if not (declared and partner) or declared.verdicts:
            raise Refused(NOT_OPEN)
        if not any(map(sight.viewer.plays, (declared.actor, partner.who))):
            raise Refused(NOT_OPEN)

    def change_card(self, context: Context, head: LogEntry) -> None:
        body, declared = head.body, head.body.declared
        assert isinstance(declared, DeclaredAttack | DeclaredCheck)
        partner, notes = partner_in(declared), (*body.report.notes, *body.report.results[0].notes)
        assert partner
        counted = next(each.about for each in notes if each.phrase == COUNTS.key)
        other = partner.who if counted == declared.actor else declared.actor
        body = as_it_was(
            context, replace(body, declared=replace(declared, counting=other)), same_dice(context, body, {})
        )
        revise(context, Revision(head, noting(body, change(context, CHOSE, (other,)))))


def action_roll(sight: Sight, head: LogEntry) -> DeclaredAttack | DeclaredCheck | None:
    """What the card declared, if it is a player character's roll that others could still join."""
    rules, body, declared = sight.scene.rules, head.body, head.body.declared
    if not (isinstance(rules, TeamRuleset) and isinstance(declared, DeclaredAttack | DeclaredCheck)):
        return None
    if body.cast[declared.actor].role != "pc" or not is_open(sight, head):
        return None
    if isinstance(declared, DeclaredCheck):
        return declared if declared.check in rules.action_rolls else None
    return declared if any(each.roll and not each.saving for each in sight.results(body)) else None


def ways_to_join(scene: Scene, declared: DeclaredAttack | DeclaredCheck, key: str) -> dict[str, str]:
    """Weapons or checks, by key. The one most like the roll's own comes first."""
    rules = scene.rules
    assert isinstance(rules, TeamRuleset)
    if isinstance(declared, DeclaredAttack):
        fit = (each for each in scene.weapons(key) if suits_tag_team(each.stats))
        able = [each for each in fit if can_pay(scene.creature(key), scene.table, each, scene.clock)]
        return {each.key: each.name for each in sorted(able, key=lambda each: each.name != declared.weapon)}
    actions = sorted(rules.action_rolls, key=lambda each: each != declared.check)
    checks = [rules.action_rolls[each] for each in actions] if declared.options.get(GROUP) else actions
    return {each: rules.check[each].label for each in checks}


def invitations(sight: Sight, head: LogEntry) -> Iterator[Help | Join]:
    """Help has a button only where it could matter, and the GM has it only for those with no phone."""
    if action_roll(sight, head) is None:
        return
    card, undecided = head.body.card, any(not each.outcome.lands for each in sight.results(head.body))
    for member in (each for each in sight.scene.players if sight.viewer.plays(each.key)):
        helps = undecided and not (sight.viewer.is_gm and member.seat)
        commands: tuple[Help | Join, ...] = (Join(card, member.key), Help(card, member.key))
        for command in commands if helps else commands[:1]:
            try:
                command.check_card(sight, head)
            except Refused:
                continue
            yield command
            break


def _options(scene: Scene, declared: DeclaredRoll) -> Options:
    return scene.rules.options.salvage(declared.options)[0]


def _said(context: Context, body: Body, key: str, own: Phrase, on_behalf: Phrase) -> Body:
    return noting(body, change(context, own) if key == context.viewer.character else change(context, on_behalf, (key,)))


def _judge_again(context: Context, head: LogEntry, body: Body, command: Help | Join) -> None:
    """The new dice of the roll are the newcomer's: real if theirs are, whatever the roller's were."""
    settings, body = command.settings, with_tracks_of(context, head, body, command.character)
    if settings.real and not context.scene.campaign.real_dice:
        raise Refused("The GM has switched real dice off for this campaign.")
    known = body.faces
    while needed := _dice_needed(context.scene, body):
        dice = Dice(settings.typed, None) if settings.real else Dice({}, context.source)
        dice.throw(needed)
        body = replace(body, faces=body.faces | dice.used)
    if settings.real and body.faces != known:
        body = noting(body, change(context, TYPED))
    revise(context, Revision(head, as_it_was(context, body, same_dice(context, body, {}))))


def _dice_needed(scene: Scene, body: Body) -> tuple[Die, ...]:
    """Before the roll can be judged. Damage and saves come later, and are not the newcomer's."""
    assert body.declared
    then, saves = scene.as_recorded(body, body.tracks), Dice(body.faces, lambda die: 1)
    try:
        run(then, body.declared, Dice(body.faces, None), saves, body.secrecy)
    except DiceNeeded as needed:
        return needed.dice
    return ()
