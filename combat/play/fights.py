"""Starting and ending fights and game sessions."""

from dataclasses import dataclass

from characters.models import Fight

from ..log.scene import Scene
from ..log.sight import Sight
from ..log.state import ASKED, set_fight, set_standing
from ..rules.creature import Ruling, note_on, ruling
from ..rules.errors import Refused
from ..rules.ruleset import INITIATIVE
from ..rules.tracks import Effect, expire
from ..rules.wording import Phrase
from .cards.saves import roll_owed_saves
from .checks import askable, request
from .command import Command, Context, check_seen
from .foes import Wave, bring, foes_roll_initiative
from .running.changes import endings
from .turns import check_in_fight, turn_is_over

BEGINS = Phrase("fight_begins", "A fight begins.")
ENDS = Phrase("fight_ends", "The fight ends.")
SESSION = Phrase("session", "Session {number}")


@dataclass(frozen=True)
class StartFight(Command):
    """One card brings the foes and starts it, so that Undo takes back both. Initiative already rolled stands."""

    prepared: int | None = None
    """The id of a prepared fight."""
    order: tuple[str, ...] = ()
    """Characters who each take a turn of their own, in this order. Then nobody rolls initiative."""

    def check(self, sight: Sight) -> None:
        check_seen(sight, self.order)
        if sight.scene.fight.is_on:
            raise Refused("A fight is already on.")

    def carry_out(self, context: Context) -> None:
        arrivals = Ruling() if self.prepared is None else _prepared_foes(context, self.prepared)
        scene = context.scene.after(arrivals.effects)
        effects = [*_clear_turns(scene), *set_fight(is_on=True)]
        for place, key in enumerate(self.order):
            effects += set_standing(key, initiative=len(self.order) - place)
        if INITIATIVE in scene.rules.check and not self.order:
            effects += [
                request(scene, key, INITIATIVE) for key in askable(scene) if scene.standing(key).initiative is None
            ]
        context.record(arrivals.plus(ruling(*effects)), text=note_on("", BEGINS))
        if not self.order:
            foes_roll_initiative(context)


def _prepared_foes(context: Context, fight_id: int) -> Ruling:
    """An original that is at the table is one of the number. Until it has been in play, a copy takes its place."""
    scene = context.scene
    fight = Fight.objects.filter(campaign=scene.campaign.pk, pk=fight_id).first()
    if fight is None:
        raise Refused("That prepared fight has been deleted.")
    waves, leaving, counted = [], [], set()
    for line in fight.foes.select_related("character"):
        key, number = line.character.key, line.count
        if scene.is_present(key) and key not in counted and not scene.creature(key).is_out:
            counted.add(key)
            if key in scene.state or (number == 1 and line.hidden == scene.is_hidden(key)):
                number -= 1
            else:
                leaving.append(key)
        if number:
            waves.append(Wave(key, number, line.hidden))
    return bring(context, waves, leaving)


@dataclass(frozen=True)
class EndFight(Command):
    """Timed effects end, defeated foes leave the table, and it is too late to react or to answer a request."""

    def check(self, sight: Sight) -> None:
        check_in_fight(sight.scene)

    def carry_out(self, context: Context) -> None:
        roll_owed_saves(context, context.scene.state)
        scene = context.scene
        effects = [*_clear_turns(scene), expire("fight"), *set_fight(fights_ended=scene.fight.fights_ended + 1)]
        effects += _clear_initiative(scene) + scene.keeping_alias_numbers()
        # Release 0.1.0's requests do not lapse by themselves.
        effects += scene.clearing(ASKED)
        for creature in (scene.creature(each.key) for each in scene.present if each.role == "npc"):
            if creature.is_out:
                effects += set_standing(creature.key, present=False, cleared_away=creature.is_down or None)
        made = ruling(*effects)
        staying = [each.key for each in scene.after(effects).present]
        context.record(made.plus(ruling(*endings(scene, made, staying))), text=note_on("", ENDS))


@dataclass(frozen=True)
class NewSession(Command):
    """Earlier cards close, and requests for rolls lapse."""

    def carry_out(self, context: Context) -> None:
        roll_owed_saves(context, context.scene.state)
        scene = context.scene
        # A fight that is still on goes on next time.
        made = ruling(*scene.clearing(ASKED), *([] if scene.fight.is_on else _clear_initiative(scene)))
        made = made.plus(ruling(*(effect for key in scene.members for effect in scene.creature(key).reset("session"))))
        context.record(made, "session", note_on("", SESSION, number=scene.session + 1))


def _clear_turns(scene: Scene) -> list[Effect]:
    """Nothing of one fight's turns is carried into the next."""
    effects = set_fight(
        is_on=None,
        round=None,
        turn=None,
        shown_round=None,
        shown_turn=None,
        acted=None,
        last_turn=None,
        last_player=None,
    )
    effects += scene.table.reset("fight") + turn_is_over(scene)
    return effects + [effect for member in scene.present for effect in scene.creature(member.key).reset("fight")]


def _clear_initiative(scene: Scene) -> list[Effect]:
    """Of those who have left the table too, since a correction can bring one back."""
    keys = [key for key in scene.members if scene.is_present(key) or scene.standing(key).initiative is not None]
    return [effect for key in keys for effect in set_standing(key, initiative=None, secret_initiative=None, rank=None)]
