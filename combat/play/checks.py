"""Checks and saves, and the GM's requests for them."""

from dataclasses import dataclass

from ..log.entries import DeclaredCheck
from ..log.scene import Scene
from ..log.sight import Sight
from ..log.state import RollRequest, set_request
from ..rules.attack import Options
from ..rules.creature import note_on, ruling
from ..rules.dice.notation import Secrecy
from ..rules.errors import Refused
from ..rules.ruleset import Check
from ..rules.tracks import Effect
from ..rules.wording import Phrase
from .command import Command, Context, check_targets, played
from .options import check_options
from .rolling import USUAL, RollSettings, roll

ASKS = Phrase("asks", "The GM asks {names} for {check}.")
ASKS_EVERYONE = Phrase("asks_everyone", "The GM asks everyone for {check}.")
NOT_ASKED = Phrase("not_asked", "need not roll {check} after all.")

ANSWERED = "That has already been answered."


@dataclass(frozen=True)
class RollCheck(Command):
    """If the GM has asked for this check, it is the answer, and takes the request's difficulty and secrecy."""

    for_players = True

    actor: str
    key: str
    options: Options
    difficulty: int | None = None
    asked: bool = False
    """It is meant only as that answer."""
    settings: RollSettings = USUAL

    def check(self, sight: Sight) -> None:
        scene, name = sight.scene, played(sight, self.actor).name
        check = check_named(scene, self.key)
        check_options(sight, self.options)
        if self.difficulty is not None and not sets_difficulty(sight):
            raise Refused("Only the GM sets a difficulty.")
        # The GM and the player have the same button. A second answer would be a second roll, and not a secret one.
        if self.asked and not scene.request(self.actor, self.key):
            raise Refused(ANSWERED)
        if check.offered and not check.offered(scene.attempt(self.actor, self.options)):
            raise Refused(f"{check.label} is not open to {name} just now.")
        refuse_if_gone(scene, self.actor)
        if check.once_a_turn and scene.fight.is_on and not scene.in_turn(self.actor):
            raise Refused(f"{check.label} waits for {name}'s own turn.")
        if check.once_a_turn and scene.fight.is_on and scene.has_made(self.actor, self.key):
            raise Refused(f"{name} has already rolled {check.label} this turn.")

    def carry_out(self, context: Context) -> None:
        scene = context.scene
        request = scene.request(self.actor, self.key) or RollRequest(None, "public")
        declared = DeclaredCheck(
            actor=self.actor,
            check=self.key,
            options=self.options.as_json(),
            difficulty=request.difficulty if self.difficulty is None else self.difficulty,
            uses_turn=scene.rules.check[self.key].once_a_turn and scene.fight.is_on,
        )
        roll(context, "check", declared, self.settings, f"check {self.key}", request.secrecy)


@dataclass(frozen=True)
class AskForRoll(Command):
    key: str
    targets: tuple[str, ...]
    difficulty: int | None = None
    secrecy: Secrecy = "public"

    def check(self, sight: Sight) -> None:
        check_targets(sight, self.targets)
        if check_named(sight.scene, self.key) not in usual_checks(sight.scene):
            raise Refused("The rules offer that roll by themselves, when it is due.")
        for key in self.targets:
            if not sight.scene.creature(key).is_pc:
                raise Refused("Roll for a foe from its sheet.")
            refuse_if_gone(sight.scene, key)

    def carry_out(self, context: Context) -> None:
        scene = context.scene
        label, names = scene.rules.check[self.key].label, [scene.members[key].name for key in self.targets]
        if len(names) == len(askable(scene)) > 1:
            note = note_on("", ASKS_EVERYONE, check=label)
        else:
            note = note_on("", ASKS, names=", ".join(names), check=label)
        requests = (request(scene, key, self.key, self.difficulty, self.secrecy) for key in self.targets)
        context.record(ruling(*requests, note), secrecy=_card_secrecy(self.secrecy))


@dataclass(frozen=True)
class CancelRequest(Command):
    character: str
    key: str

    def check(self, sight: Sight) -> None:
        played(sight, self.character)
        if not sight.scene.request(self.character, self.key):
            raise Refused(ANSWERED)

    def carry_out(self, context: Context) -> None:
        asked = context.scene.request(self.character, self.key)
        note = note_on(self.character, NOT_ASKED, check=check_named(context.scene, self.key).label)
        made = ruling(set_request(self.character, self.key, None), note)
        context.record(made, secrecy=_card_secrecy(asked.secrecy if asked else "public"))


def _card_secrecy(asked: Secrecy) -> Secrecy:
    """A secret request shows only on the phones that must answer it."""
    return "public" if asked == "public" else "gm"


def request(scene: Scene, key: str, check: str, difficulty: int | None = None, secrecy: Secrecy = "public") -> Effect:
    return set_request(key, check, RollRequest(difficulty, secrecy, scene.session, scene.fight.fights_ended))


def check_named(scene: Scene, key: str) -> Check:
    if key not in scene.rules.check:
        raise Refused("Tap the check or save to roll.")
    return scene.rules.check[key]


def usual_checks(scene: Scene) -> list[Check]:
    """Those that can be rolled or asked for at any time."""
    return [each for each in scene.rules.checks if not each.offered]


def askable(scene: Scene) -> list[str]:
    return [each.key for each in scene.players if not scene.creature(each.key).beyond_healing]


def sets_difficulty(sight: Sight) -> bool:
    return sight.viewer.is_gm


def refuse_if_gone(scene: Scene, key: str) -> None:
    if fate := scene.creature(key).beyond_healing:
        raise Refused(f"{scene.members[key].name} is {fate.label}, and rolls nothing.")
