"""What a player is asked to roll. The most pressing takes the place of their attack form."""

from dataclasses import dataclass, replace

from ..log import reading
from ..log.sight import Sight
from ..play.offers import due_checks
from ..rules.errors import RulesError
from ..rules.ruleset import Check
from .avatars import Avatar
from .buttons import Offer
from .cards import card_for
from .summary import check_summary


@dataclass(frozen=True, slots=True)
class Question:
    offer: Offer
    about: str
    """Who or what calls for it, and what is added to it."""
    avatar: Avatar | None = None
    real_dice: bool = False


def question_for(sight: Sight, prompts: tuple[Offer, ...]) -> Question | None:
    """The first of a player's prompts, if a card or the GM waits for it, or if it is the one roll left to them."""
    scene, key = sight.scene, sight.viewer.character
    if not prompts:
        return None
    if owed := next(iter(scene.owed(key).items()), None):
        cause, avatar = _cause(sight, owed[0])
        check = next((each for each in scene.rules.checks if each.label == owed[1]), None)
    else:
        command = next(due_checks(sight, key))
        cause, avatar, check = "The GM asks for it" if command.asked else "", None, scene.rules.check[command.key]
        if not command.asked and not (check.plan and len(prompts) == 1 and scene.creature(key).is_down):
            return None
    bonus = _bonus(sight, check) if check else ""
    about = " · ".join(filter(None, (cause, bonus and f"{bonus} to your roll")))
    return Question(prompts[0], about, avatar, scene.campaign.real_dice)


def _cause(sight: Sight, card_id: str) -> tuple[str, Avatar | None]:
    head = reading.head_of_card(sight.viewer.campaign_id, card_id)
    if head is None or (card := card_for(sight, head, buttons=False)) is None:
        return "", None
    mine = (row.name for row in card.rows if row.waiting and row.target_key == sight.viewer.character)
    causes = filter(None, (card.actor, card.title, next(mine, "")))
    return ", ".join(dict.fromkeys(causes)), card.avatar


def _bonus(sight: Sight, check: Check) -> str:
    scene = sight.scene
    try:
        return check_summary(
            check, replace(scene.attempt(sight.viewer.character, scene.rules.options()), check=check.key)
        )
    except RulesError:
        return ""
