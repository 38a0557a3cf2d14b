"""Commands are checked by `play` alone, whatever a form would have let through."""

import ast
from pathlib import Path

import pytest

from combat import play
from combat.archive.verify import differences
from combat.forms.rolls import DiceForm
from combat.log import writer
from combat.log.writer import LogWriter
from combat.play.attacks import Attack
from combat.play.cards.command import CardRef
from combat.play.cards.corrections import Undo
from combat.play.cards.fixing import Fix, Rulings
from combat.play.checks import RollCheck
from combat.play.notes import WriteNote
from combat.play.tracks import Adjust, StepTrack
from combat.rules.errors import Refused

from ..building import track
from ..web.party import Party


@pytest.fixture
def t(owner, dice):
    return Party(owner, "daggerheart", ogre={"alias": "Shape"})


def swing(t, actor, target, **options):
    scene = t.gm.sight.scene
    return Attack(actor.key, scene.weapons(actor.key)[0].key, (target.key,), scene.rules.options(options))


def test_a_player_is_refused_what_is_the_gms_or_another_players(t):
    mine = CardRef.of(play.run(t.anas.viewer, swing(t, t.ana, t.ogre)).entry)
    options = t.campaign.rules.options()
    refusals = {
        "Only the GM can do that": Adjust("heal", "5", (t.ana.key,)),
        "no longer at the table": swing(t, t.bo, t.ogre),
        "Only the GM can set": swing(t, t.ana, t.bo, armor_slot=True),
        "Only a player character": swing(t, t.ana, t.goblin, helpers=(t.ogre.key,)),
        "its own attacker": swing(t, t.ana, t.ana),
        "Only the GM sets a difficulty": RollCheck(t.ana.key, "agility", options, difficulty=1),
        "Only the GM can overrule": Fix(mine, rulings=Rulings(damages={0: 99})),
        "is no longer at": StepTrack("table", "fear", -1),
    }
    for reason, command in refusals.items():
        with pytest.raises(Refused, match=reason):
            play.run(t.anas.viewer, command)
    assert t.gm.sight.scene.seq == 1


def test_the_shared_screen_gives_no_command(t):
    assert not play.allows(t.tv.sight, WriteNote("Hello"))


def test_a_token_works_once(t):
    first, second = (play.run(t.anas.viewer, StepTrack(t.ana.key, "hp", -1), "token") for _ in range(2))
    assert (first.repeated, second.repeated, second.entry, track(t.ana)) == (False, True, first.entry, 19)


def test_no_form_is_built_inside_the_lock(t, monkeypatch):
    built, locked = [], []
    monkeypatch.setattr(DiceForm, "build", lambda form, real=DiceForm.build: built.append(bool(locked)) or real(form))
    monkeypatch.setattr(writer, "writers_queue", lambda real=writer.writers_queue: locked.append(1) or real())
    assert t.anas.post("dice/", dice="d20") == ""
    assert (built, locked) == ([False], [1])


def test_a_correction_refolds_before_it_takes_the_lock_and_starts_again_if_overtaken(t, monkeypatch):
    card = CardRef.of(play.run(t.gm.viewer, Adjust("damage", "5", (t.ana.key,))).entry)
    order, refold, queue = [], LogWriter.refold, writer.writers_queue

    def slow_refold(log, *args):
        order.append("refold")
        found = refold(log, *args)
        if order == ["refold"]:
            play.run(t.anas.viewer, StepTrack(t.ana.key, "hope", 1))
        return found

    monkeypatch.setattr(LogWriter, "refold", slow_refold)
    monkeypatch.setattr(writer, "writers_queue", lambda: order.append("lock") or queue())
    play.run(t.gm.viewer, Undo(card))
    assert order == ["refold", "lock", "lock", "refold", "lock"]
    assert (track(t.ana), track(t.ana, "hope")) == (20, 3)


def test_a_long_refold_is_carried_on_through_new_cards_and_is_not_done_again(t, monkeypatch):
    monkeypatch.setattr(writer, "LONG_REFOLD", -1)
    monkeypatch.setattr(writer, "CHECKPOINT_EVERY", 2)
    card = CardRef.of(play.run(t.gm.viewer, Adjust("damage", "5", (t.ana.key,))).entry)
    refolds, refold = [], LogWriter.refold

    def slow_refold(log, *args):
        refolds.append(refold(log, *args))
        for _ in range(3):
            play.run(t.gm.viewer, Adjust("damage", "1", (t.ana.key,)))
        return refolds[-1]

    monkeypatch.setattr(LogWriter, "refold", slow_refold)
    play.run(t.gm.viewer, Undo(card))
    assert (len(refolds), track(t.ana), differences(t.campaign.pk)) == (1, 17, [])


def test_only_the_latest_cards_are_looked_at_again_but_all_are_folded(t, monkeypatch, dice):
    monkeypatch.setattr(writer, "MOST_RECHECKED", 2)
    t.bless(t.ana, attack="3")
    for _ in range(4):
        t.anas.attack(t.ogre)
    left = track(t.ogre)
    assert t.gm.tap("Undo", 0) == ""
    assert ([card.flagged for card in t.gm.cards], track(t.ogre)) == ([False, False, False, True, True], left)


def test_no_form_knows_the_writer_and_every_term_of_ours_has_a_key():
    root = Path(play.__file__).parents[1]
    assert not [path.name for path in (root / "forms").glob("*.py") if "log.writer" in path.read_text("utf-8")]
    for path in (*(root / "rules").rglob("*.py"), *(root / "play").rglob("*.py")):
        calls = (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call))
        for call in (each for each in calls if getattr(each.func, "id", "") in ("Term", "terms_of")):
            assert "key" in [each.arg for each in call.keywords], f"{path.name}:{call.lineno}"
