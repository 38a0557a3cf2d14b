"""Takes a script's steps one by one, as the GM, and remembers what each did."""

from django.db import transaction

from characters.access import gm_of
from characters.models import Campaign

from .. import play
from ..log import reading
from ..log.scene import scene_of
from ..play.statuses import AddCondition
from ..play.tracks import SetTracks
from ..rules.dice.throwing import Die, Listed, Source, at_random
from ..rules.documents import read_faces, read_record
from ..rules.errors import Refused, RulesError
from ..rules.registry import find_ruleset
from ..rules.tracks import TABLE
from .answers import answer
from .cast import add_cast
from .script import AnyStep, React, Script, read_step
from .steps import Taken, Translator


class StepTaker:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.gm = campaign, gm_of(campaign)
        self.taken: list[Taken] = []

    def take(self, value: object) -> dict[str, object]:
        """Returns what `tohit play` prints for it."""
        refusal = self.attempt(value)
        taken = self.taken[-1]
        # The later cards that catch up with a reaction are not its own.
        cards = {each.thread: each for each in taken.entries[: 1 if isinstance(taken.step, React) else None]}
        shown = answer(scene_of(self.campaign.pk), [each for each in cards.values() if not each.body.undone])
        return {"refused": refusal} | shown if refusal else shown

    def attempt(self, value: object) -> str:
        """Returns why the rules forbid it, if they do, and then nothing changes. Nonsense raises RulesError."""
        step, before = read_step(value), scene_of(self.campaign.pk).seq
        taken, refusal = Taken(step), ""
        try:
            with transaction.atomic():
                self._carry_out(step)
        except Refused as reason:
            refusal = str(reason)
        scene = scene_of(self.campaign.pk)
        taken.entries += [
            each for each in reading.everything(self.campaign.pk, scene.seq, before) if not each.only_flags
        ]
        self.taken.append(taken)
        return refusal

    def _carry_out(self, step: AnyStep) -> None:
        listed = read_faces(step.faces)
        source = _source(listed, step.others)
        for command in Translator(self.gm, self.taken).commands(step):
            play.run(self.gm, command, source=source)
        if listed:
            listed.check_used_up()


class ScriptedFight(StepTaker):
    """In a new campaign, with the script's cast."""

    def __init__(self, script: Script) -> None:
        rules = find_ruleset(script.ruleset)
        house = read_record("house_rules", rules.house_rules, script.house_rules).as_json()
        super().__init__(Campaign.objects.create(name="A scripted fight", ruleset=rules.key, house_rules=house))
        cast = add_cast(self.campaign, script.cast)
        self._set_tracks("table", TABLE, script.table)
        for each in cast:
            self._set_tracks(each.character.name, each.character.key, each.tracks or {})
            for condition in each.conditions:
                play.run(self.gm, AddCondition(condition, (each.character.key,)))

    def _set_tracks(self, name: str, key: str, tracks: object) -> None:
        try:
            if tracks != {}:
                play.run(self.gm, SetTracks(key, Translator(self.gm, []).tracks(key, tracks)))
        except RulesError as error:
            raise RulesError(f"{name}: tracks: {error}") from None


def _source(listed: Listed | None, others: int | None) -> Source:
    if others is None:
        return listed or at_random

    def face(die: Die) -> int:
        return listed(die) if listed and listed.has_face_for(die) else min(others, die.sides)

    return face
