"""Whole fights given as JSON, for `tohit play`: a second way in to the commands that the pages give."""

from django.db import transaction

from ..rules.errors import RulesError
from .fight import ScriptedFight
from .script import read_script


def play_fight(document: object) -> dict[str, object]:
    """Plays it in a campaign that is then thrown away. Raises RulesError, with the step and the cause."""
    script = read_script(document)
    with transaction.atomic():
        fight, answers = ScriptedFight(script), []
        for number, step in enumerate(script.steps, 1):
            try:
                answers.append(fight.take(step))
            except RulesError as error:
                raise RulesError(f"step {number}: {error}") from None
        transaction.set_rollback(True)
    return {"steps": answers}
