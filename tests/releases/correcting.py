"""Corrects every open roll of a campaign, with no dice to hand."""

from characters.access import gm_of
from combat import play
from combat.log import reading
from combat.log.entries import DeclaredAttack, DeclaredRoll
from combat.log.scene import scene_of
from combat.play.cards.command import CardRef
from combat.play.cards.corrections import Redo, TakeBack, Undo
from combat.play.cards.fixing import Fix


def no_dice(die):
    raise AssertionError(f"{die.key} was thrown again")


def correct_everything(campaign):
    """Each is undone and redone, and fixed and put back. Returns each fix's totals and damage."""
    gm, scene, found = gm_of(campaign), scene_of(campaign.pk), []
    cards = list(reading.heads(campaign.pk, *reading.session_span(campaign.pk, scene.session)))

    def give(command, entry, *more, **named):
        card = CardRef.of(reading.head(campaign.pk, entry.thread))
        return play.run(gm, command(card, *more, **named), source=no_dice).entry

    for entry in (each for each in cards if isinstance(each.body.declared, DeclaredRoll)):
        declared = entry.body.declared
        if entry.body.undone or entry.body.report.awaiting:
            continue
        give(Undo, entry)
        give(Redo, entry)
        name = "extra_damage" if isinstance(declared, DeclaredAttack) else "bonus"
        fixed = give(Fix, entry, options=scene.rules.options.read({name: f"{declared.options.get(name, '')}+0"}))
        assert fixed.body.faces == entry.body.faces
        found.append(
            [[each.roll and each.roll.total, each.damage and each.damage.dealt] for each in fixed.body.report.results]
        )
        give(TakeBack, entry, fixed.seq)
    assert scene_of(campaign.pk).state == scene.state
    return found
