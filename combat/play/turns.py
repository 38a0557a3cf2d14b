"""Initiative, turns and the spotlight. Everyone acts once a round, whatever happens to the order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from characters.access import gm_of

from ..log import reading
from ..log.entries import DeclaredUpkeep
from ..log.order import Slot, ties, turn_order
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.state import MADE, WITHDRAWN, set_fight, set_request, set_standing
from ..rules.creature import Ruling, note_on, ruling
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE
from ..rules.teamwork import TeamRuleset
from ..rules.tracks import Effect, expire
from ..rules.wording import Phrase
from .cards.revising import Revision, revise
from .cards.saves import roll_owed_saves
from .command import Command, Context, check_seen, played
from .rolling import USUAL, roll
from .running.changes import endings
from .running.upkeep import is_due

ROUND = Phrase("round", "Round {number}")


def turn_name(sight: Sight) -> str:
    """Tells this turn from others. A player can name only their own, and by nothing that would count secret rolls."""
    scene, viewer = sight.scene, sight.viewer
    if viewer.is_gm:
        return f"{scene.fight.fights_ended}-{scene.fight.last_turn}"
    is_theirs = viewer.character and scene.in_turn(viewer.character)
    return f"{scene.fight.fights_ended}-{scene.fight.shown_round}" if is_theirs else ""


@dataclass(frozen=True)
class TurnCommand(Command):
    """Leaves a turn. If someone else has just left it, there is nothing to do, and nothing to complain of."""

    turn: str = ""
    """The name of the turn that was on the screen. Without one, it is whichever turn is on."""

    def check(self, sight: Sight) -> None:
        if not self._is_late(sight):
            self.check_turn(sight)

    def check_turn(self, sight: Sight) -> None:
        raise NotImplementedError

    def carry_out(self, context: Context) -> None:
        if not self._is_late(context.sight):
            self.leave_turn(context)

    def leave_turn(self, context: Context) -> None:
        raise NotImplementedError

    def _is_late(self, sight: Sight) -> bool:
        return bool(self.turn) and self.turn != turn_name(sight)


@dataclass(frozen=True)
class NextTurn(TurnCommand):
    def check_turn(self, sight: Sight) -> None:
        check_in_fight(sight.scene)

    def leave_turn(self, context: Context) -> None:
        roll_owed_saves(context, context.scene.fight.turn)
        scene = context.scene
        if scene.rules.turns.spotlight:
            Spotlight(_next_player(scene)).carry_out(context)
            return
        slots = turn_order(scene, scene.present)
        number, acted = scene.fight.round, _acted(scene, slots)
        # Those who are out are passed over, but effects that last until their turn still end.
        moments: list[str] = []
        for new_round in (not scene.fight.turn, True):
            if new_round:
                number, acted = number + 1, []
                moments.append(f"round:{number}")
            for slot in slots:
                waiting = [key for key in slot.keys if key not in acted]
                acted += waiting
                moments += [moment for key in waiting for moment in (f"turn:{key}", f"round:{number}:{key}")]
                if able := [key for key in waiting if not scene.creature(key).is_out]:
                    _hand_over(context, able, number, moments, ruling(*set_fight(acted=acted)))
                    return
                moments += [f"end:{key}" for key in waiting]
        raise Refused("Nobody is left to take a turn.")


@dataclass(frozen=True)
class EndTurn(TurnCommand):
    """A player's own. While a hidden foe acts it moves no real turn, and is not refused, which would tell of it."""

    for_players = True

    def check_turn(self, sight: Sight) -> None:
        if sight.scene.rules.turns.spotlight:
            raise Refused("The GM moves the spotlight.")
        scene, key = sight.scene, sight.viewer.character
        # The hidden foe whose turn it really is may have been revealed since.
        overtaken = key not in scene.fight.turn and any(map(scene.is_seen, scene.fight.turn))
        if not key or not scene.in_turn(key) or overtaken:
            raise Refused("It is not your turn.")

    def leave_turn(self, context: Context) -> None:
        key, fight = context.viewer.character, context.scene.fight
        if key in fight.turn:
            NextTurn().carry_out(context)
        if key in (*fight.turn, *(fight.acted or ())):
            _pass_over_the_hidden(context)


def _pass_over_the_hidden(context: Context) -> None:
    """A turn that its player has ended cannot seem to run on, so players are shown the next that they could see."""
    scene, fight = context.scene, context.scene.fight
    if any(map(scene.is_seen, fight.turn)):
        return
    slots, acted = turn_order(scene, scene.present), fight.acted or ()
    seen = [[key for key in slot.keys if scene.is_seen(key) and not scene.creature(key).is_out] for slot in slots]
    waiting = next(filter(None, ([key for key in keys if key not in acted] for keys in seen)), None)
    keys, number = waiting or next(filter(None, seen), []), fight.round + (not waiting)
    said = note_on("", ROUND, number=number) if number != fight.shown_round else ""
    context.record(ruling(*set_fight(shown_turn=keys, shown_round=number)), "turn", said)


def _acted(scene: Scene, slots: list[Slot]) -> list[str]:
    """In a fight that release 0.1.0 began, it is everyone down to whoever is acting."""
    fight = scene.fight
    if fight.acted is not None:
        return list(fight.acted)
    last = max((place for place, slot in enumerate(slots) if set(slot.keys) & set(fight.turn)), default=-1)
    return [key for slot in slots[: last + 1] for key in slot.keys]


@dataclass(frozen=True)
class Spotlight(Command):
    character: str

    def check(self, sight: Sight) -> None:
        scene, name = sight.scene, played(sight, self.character).name
        check_in_fight(scene)
        if not scene.rules.turns.spotlight:
            raise Refused("These rules go by initiative, not by a spotlight.")
        if scene.creature(self.character).is_out:
            raise Refused(f"{name} is out of the fight.")

    def carry_out(self, context: Context) -> None:
        roll_owed_saves(context, context.scene.fight.turn)
        scene, key = context.scene, self.character
        if scene.members[key].role == "pc":
            made = ruling(*scene.table.reset("turn"), *set_fight(last_player=key))
        else:
            made = scene.rules.turns.seize(scene.table)
        if isinstance(scene.rules, TeamRuleset):
            everyone = [scene.creature(each.key) for each in scene.present]
            made = made.plus(scene.rules.spotlit(scene.creature(key), scene.table, everyone))
        _hand_over(context, [key], 0, [f"turn:{key}"], made)


def _next_player(scene: Scene) -> str:
    keys = [each.key for each in scene.players if not scene.creature(each.key).is_out]
    if not keys:
        raise Refused("Nobody is left to take the spotlight.")
    last = scene.fight.last_player
    return keys[(keys.index(last) + 1) % len(keys)] if last in keys else keys[0]


def _hand_over(context: Context, keys: list[str], number: int, moments: Iterable[str], made: Ruling) -> None:
    scene, fight = context.scene, context.scene.fight
    seen = any(scene.is_seen(key) for key in keys)
    # The turn that players are shown runs on through those of hidden foes.
    ended = [key for key in dict.fromkeys(fight.turn + fight.shown_turn) if seen or key not in fight.shown_turn]
    effects = [effect for key in ended if key in scene.members for effect in scene.creature(key).reset("turn_end")]
    effects += [effect for key in keys for effect in scene.creature(key).reset("turn")]
    # What began in this turn, and lasts until its end, lasts until the end of the next.
    effects.append(expire(*(f"end:{key}" for key in fight.turn), sparing_turn=fight.last_turn))
    effects += [expire(*moments), *set_fight(turn=keys, round=number, last_turn=scene.seq + 1)]
    if seen:
        effects += set_fight(shown_turn=keys, shown_round=number) + turn_is_over(scene)
    made = made.plus(ruling(*effects))
    made = made.plus(ruling(*endings(scene, made, (each.key for each in scene.present))))
    context.record(made, "turn", note_on("", ROUND, number=number) if seen and number != fight.shown_round else "")
    _upkeep(context, (DeclaredUpkeep(actor=key, moment="end") for key in fight.turn if scene.is_present(key)))
    for key in keys:
        _upkeep(context, (DeclaredUpkeep(actor=key, moment="start"), DeclaredUpkeep(actor=key, moment="recharge")))


def _upkeep(context: Context, steps: Iterable[DeclaredUpkeep]) -> None:
    """Its cards are the GM's, whoever ended the turn. A foe's recharge is secret."""
    as_gm = Context(context.log, gm_of(context.scene.campaign), context.source)
    for declared in steps:
        if is_due(context.scene, declared):
            secret = declared.moment == "recharge" and not context.scene.creature(declared.actor).is_pc
            roll(as_gm, "check", declared, USUAL, at_least="gm" if secret else "public")


def turn_is_over(scene: Scene) -> list[Effect]:
    """Undone dice are kept no longer, and what is rolled once a turn can be rolled again."""
    return scene.clearing(WITHDRAWN, MADE)


@dataclass(frozen=True)
class StepBack(TurnCommand):
    def check_turn(self, sight: Sight) -> None:
        if not sight.scene.fight.last_turn:
            raise Refused("No turn has been taken yet.")

    def leave_turn(self, context: Context) -> None:
        head = reading.head(context.viewer.campaign_id, context.scene.fight.last_turn)
        if head is None or head.session != context.scene.session:
            raise Refused("That turn began in an earlier game session, which is closed.")
        cards = (head, *reading.followers(context.viewer.campaign_id, head.thread, after=head.thread))
        revise(context, *(Revision(each, replace(each.body, undone=True)) for each in cards if not each.body.undone))


@dataclass(frozen=True)
class SetInitiative(Command):
    """For each character named, and those who share its turn."""

    values: Mapping[str, int | None]

    def check(self, sight: Sight) -> None:
        check_seen(sight, self.values)

    def carry_out(self, context: Context) -> None:
        scene, effects = context.scene, list[Effect]()
        for slot in turn_order(scene, scene.present):
            for value in {self.values[key] for key in slot.keys if key in self.values} - {slot.initiative}:
                for key in slot.keys:
                    effects += set_standing(key, initiative=value, secret_initiative=None)
                    effects += [] if value is None else [set_request(key, INITIATIVE, None)]
        if effects:
            context.record(ruling(*effects), "turn")


@dataclass(frozen=True)
class MoveUp(Command):
    """Swap with the one above, among those with the same initiative."""

    character: str

    def check(self, sight: Sight) -> None:
        played(sight, self.character)
        check_in_fight(sight.scene)
        if self.character not in ties(sight.scene):
            raise Refused("Only a tie can be reordered. To move further, change the initiative.")

    def carry_out(self, context: Context) -> None:
        tied = list(ties(context.scene)[self.character])
        place = next(place for place, slot in enumerate(tied) if self.character in slot.keys)
        tied[place - 1 : place + 1] = tied[place], tied[place - 1]
        ranks = [
            effect for rank, slot in enumerate(tied) for key in slot.keys for effect in set_standing(key, rank=rank)
        ]
        context.record(ruling(*ranks), "turn")


def check_in_fight(scene: Scene) -> None:
    if not scene.fight.is_on:
        raise Refused("No fight is on. Start one first.")
