"""Whatever is done and undone, in whatever order, the log stays the truth."""

import json
import random

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from combat.archive import export as archive
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.log import reading, writer
from combat.log.scene import scene_of
from combat.rules.dice import throwing as rules_dice
from combat.rules.tracks import fold

from .party import Party

someone = st.sampled_from(["ana", "bo", "goblin", "ogre"])
some_card = st.integers(0, 50)
amendments = st.sampled_from(
    [{"advantage": 1}, {"bonus": "1d4+5"}, {"extra_damage": "2d6"}, {"verdict-0": "critical"}, {"notation": "2d8"}]
)
QUICK = settings(
    max_examples=3,
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class Evening(RuleBasedStateMachine):
    """A step may be refused, as when the fallen attack. Then it must leave the log as it was."""

    def __init__(self, owner, ruleset, done):
        super().__init__()
        self.t, self.done = Party(owner, ruleset), done
        self.t.fight(self.t.ana, self.t.goblin, self.t.bo, self.t.ogre)

    @property
    def scene(self):
        return scene_of(self.t.campaign.pk)

    def attempt(self, name, post):
        before = self.scene
        if post():
            assert (self.scene.seq, self.scene.state) == (before.seq, before.state)
        else:
            self.done.add(name)

    def on_a_card(self, label, place, send):
        urls = [offer.url for card in self.t.gm.cards for offer in card.offers if offer.label == label]
        if urls:
            self.attempt(label, lambda: send(urls[-1 - place % len(urls)]))

    @rule(actor=someone, target_=someone)
    def attack(self, actor, target_):
        self.attempt("attack", lambda: self.t.gm.attack(getattr(self.t, target_), actor=getattr(self.t, actor)))

    @rule(how=st.sampled_from(["damage", "heal", "temporary"]), amount=st.sampled_from(["3", "2d6", "25"]), who=someone)
    def adjust(self, how, amount, who):
        self.attempt(how, lambda: self.t.gm.post("adjust/", how=how, amount=amount, targets=getattr(self.t, who).key))

    @rule(way=st.sampled_from(["next-turn", "step-back"]))
    def turn(self, way):
        self.attempt(way, lambda: self.t.gm.post(f"{way}/"))

    @rule(place=some_card)
    def undo(self, place):
        self.on_a_card("Undo", place, self.t.gm.post)

    @rule(label=st.sampled_from(["Redo", "Judge again"]), place=some_card)
    def redo_or_judge_again(self, label, place):
        self.on_a_card(label, place, self.t.gm.post)

    @rule(place=some_card, changes=amendments, who=st.none() | someone)
    def amend(self, place, changes, who):
        aim = {"targets": getattr(self.t, who).key} if who else {}
        self.on_a_card("Fix…", place, lambda url: self.t.gm.submit(url, **changes, **aim))

    @invariant()
    def cached_state_equals_a_fresh_fold(self):
        scene = self.scene
        heads = reading.heads(scene.campaign.pk, 0, scene.seq)
        assert scene.state == fold({}, (effect for entry in heads for effect in entry.body.effects))

    @invariant()
    def tracks_stay_within_bounds(self):
        scene = self.scene
        for creature in (scene.table, *map(scene.creature, scene.members)):
            # The stored values, which reading a track would clamp.
            assert all(0 <= creature.values.get(key, 0) <= track.most for key, track in creature.tracks.items())

    def teardown(self):
        campaign = self.t.campaign
        exported = b"".join(archive.pack(campaign.pk))
        moved = import_campaign(exported, campaign.owner)
        assert json.loads(b"".join(archive.pack(moved.pk))) == json.loads(exported) | {"name": moved.name}
        assert scene_of(moved.pk).state == self.scene.state
        assert differences(campaign.pk) == differences(moved.pk) == []


@pytest.mark.parametrize("ruleset", ["bg3", "chase", "daggerheart"])
def test_the_cache_the_bounds_and_an_export_hold_over_any_evening(owner, monkeypatch, ruleset):
    monkeypatch.setattr(writer, "CHECKPOINT_EVERY", 3)
    done = set()

    def evening():
        # Afresh for each example, so that a failure can be repeated.
        monkeypatch.setattr(rules_dice, "_SYSTEM", random.Random(20))
        return Evening(owner, ruleset, done)

    run_state_machine_as_test(evening, settings=QUICK)
    assert done >= {"attack", "Undo", "Fix…"}
