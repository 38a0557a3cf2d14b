"""A roll sends only what it changed, and what a scene keeps from the last is never out of date."""

import random
import re
from dataclasses import replace

import pytest

from characters.access import gm_of, player_in, screen_of
from characters.models import Seat
from combat import play
from combat.display.cards import card_for
from combat.live.cards import card_html
from combat.live.render import panels_for
from combat.live.updates import Ticket, updates
from combat.log import reading
from combat.log.scene import scene_of
from combat.log.sight import Sight
from combat.play.attacks import Attack
from combat.play.cards.command import CardRef
from combat.play.cards.corrections import Undo
from combat.play.checks import RollCheck
from combat.play.foes import Show
from combat.play.tracks import Adjust, StepTrack
from combat.play.turns import NextTurn
from combat.rules.errors import RulesError
from combat.rules.registry import rulesets
from combat.scripted.demo import play_opening

from .party import Party
from .people import Filled


def some_command(chance, scene):
    who, whom = (chance.choice(scene.present) for _ in range(2))
    options, (latest,) = scene.rules.options(), reading.latest(scene.campaign.pk, scene.seq, 1)
    attack = Attack(who.key, chance.choice(scene.weapons(who.key)).key, (whom.key,), options)
    others = [
        Adjust(chance.choice(["damage", "heal"]), chance.choice(["1", "4", "30"]), (whom.key,)),
        StepTrack(who.key, chance.choice(list(scene.creature(who.key).tracks)), chance.choice([-1, 1])),
        RollCheck(who.key, chance.choice(scene.rules.checks).key, options),
        Show(whom.key, chance.choice(["hide", "reveal", "defense"])),
        Undo(CardRef.of(latest)),
        NextTurn(),
    ]
    return chance.choice([attack] * 4 + others)


@pytest.mark.parametrize("ruleset", list(rulesets()))
def test_each_viewer_is_sent_what_a_fresh_page_would_show(demo, dice, ruleset):
    campaign, chance, done = demo(ruleset), random.Random(ruleset), set()
    play_opening(campaign)
    seats = [Seat.objects.create(character=each) for each in campaign.characters.filter(role="pc")[:2]]
    viewers = [*(player_in(seat, campaign.key) for seat in seats), screen_of(campaign), gm_of(campaign)]
    tickets = [Ticket(viewer, scene_of(campaign.pk).seq) for viewer in viewers]
    for _ in range(70):
        before = scene_of(campaign.pk)
        command = some_command(chance, before)
        try:
            play.run(viewers[-1], command)
        except RulesError:
            continue
        done.add(type(command))
        had = [" ".join(map(str, ticket.panels.values())) for ticket in tickets]
        events, _ = updates(campaign.pk, tickets)
        fresh = replace(scene_of(campaign.pk), earlier=None)
        heads = {each.thread: each for each in reading.since(campaign.pk, before.seq) if not each.only_flags}
        for ticket, old, event in zip(tickets, had, events, strict=True):
            sight = Sight(ticket.viewer, fresh)
            assert ticket.panels == panels_for(sight), command
            for piece in (piece for panel in ticket.panels.values() for piece in openings(panel)):
                assert piece in old or piece in event.decode()
            for card in filter(None, (card_for(sight, each) for each in heads.values())):
                assert card.flagged or card_html(card, ticket.viewer) in event.decode()
    assert len(done) >= 6


def openings(panel):
    return [panel.opening, *(piece for each in panel.inside for piece in openings(each))]


def sent_after(t, person, act):
    ticket = Ticket(person.viewer, scene_of(t.campaign.pk).seq)
    updates(t.campaign.pk, [ticket])
    act()
    return updates(t.campaign.pk, [ticket])[0][0].decode()


@pytest.mark.parametrize("who", ["gm", "bos", "tv"])
def test_a_hit_sends_its_card_and_the_row_of_its_target_alone(owner, dice, who):
    t = Party(owner)
    rats = [t.foe(f"Rat {number}") for number in (1, 2, 3)]
    roller, person = t.anas, getattr(t, who)
    dice.next(d20=[15], d8=[1])
    event = sent_after(t, person, lambda: roller.attack(rats[1]))
    assert re.findall(r'<(?:li|ol|div|section) id="([\w-]+)"', event) == [f"row-{rats[1].key}"]
    assert event.count("<article") == 1


def test_another_players_form_stands_until_the_odds_on_its_own_target_change(owner, dice):
    t = Party(owner)

    def stamp():
        return t.bos.dialog("attack/").values["stamp"]

    roller, before = t.anas, stamp()
    dice.next(d20=[10, 6, 5, 6], d8=[1, 1])
    for target in (t.goblin, t.ogre, t.ogre):
        roller.attack(target)
        assert stamp() == before
    # The Goblin has now been hit by 15, and missed by 11.
    roller.attack(t.goblin)
    assert stamp() != before


def test_when_only_a_defense_is_better_known_only_the_odds_are_sent(owner, dice):
    t = Party(owner)
    roller, form = t.anas, t.bos.dialog("attack/").values

    def asked():
        address = f"{t.bos.viewer.base}attack/"
        return t.bos.client.get(address, form | {"untouched": ""}, headers={"HX-Request": "true"}).text

    dice.next(d20=[10, 6], d8=[1])
    assert roller.attack(t.goblin) == roller.attack(t.goblin) == ""
    assert ("<form" in asked(), ">about 60%<" in asked()) == (False, True)
    assert Filled(asked()).values["stamp"] == t.bos.dialog("attack/").values["stamp"]
    t.afflict(t.goblin, "prone")
    assert "<form" in asked()


def test_older_cards_are_read_again_when_a_player_becomes_able_to_help(owner):
    t = Party(owner, "daggerheart")
    t.set_tracks(t.bo, hope=0)
    before = [each.status.log_stamp for each in (t.bos, t.anas)]
    t.set_tracks(t.bo, hope=1)
    assert [each.status.log_stamp == old for each, old in zip((t.bos, t.anas), before, strict=True)] == [False, True]
