"""Whatever a form accepts can be shown again, exported and imported, in every ruleset."""

import json
from collections import Counter

import pytest
from django.urls import reverse
from hypothesis import Phase, example, given, seed, settings
from hypothesis import strategies as st

from characters.models import Character, Weapon
from characters.repairs import problems_of
from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.log.scene import scene_of
from combat.rules import fields
from combat.rules.registry import rulesets

from ..awkward import awkward_text
from .party import Party
from .people import Filled

TEXT = awkward_text(surrogates=False)
# One party takes all the examples, so a failure is reported as it is found.
QUICK = settings(max_examples=5, deadline=None, database=None, phases=[Phase.explicit, Phase.generate])
every_ruleset = pytest.mark.parametrize("ruleset", list(rulesets()))


def typed_into(field):
    match field:
        case fields.Toggle():
            return st.sampled_from(["on", ""])
        case fields.Number() | fields.OptionalNumber():
            return st.sampled_from([field.low, field.high, f" {field.high}\xa0", ""])
        case fields.Choice() | fields.Flags():
            return st.sampled_from(list(field.choices) or [""])
        case fields.NamedNumbers():
            return TEXT.map("{} 2".format)
        case fields.DiceField():
            return TEXT.map("1d6 {}".format) | TEXT.map("1d6[{}]".format)
    return TEXT


def changes_to(record):
    """One of the fields that take free text, or the name, and one other."""
    options = {name: typed_into(field) for name, field in record.fields.items()} | {"name": TEXT}
    typed = fields.Words | fields.NamedNumbers | fields.DiceField | fields.Text
    free = [name for name, field in record.fields.items() if isinstance(field, typed)]
    names = st.tuples(st.sampled_from([*free, "name"]), st.sampled_from(list(options)))
    return names.flatmap(lambda chosen: st.fixed_dictionaries({name: options[name] for name in chosen}))


def admin_page(row):
    return reverse(f"admin:characters_{row._meta.model_name}_change", args=[row.pk])


def save(person, address, changes):
    """Whether the page's form was accepted with these changes."""
    page = person.get(address)
    assert page.status_code == 200
    # A campaign's page has another form with a name, which posts elsewhere.
    own = (each for each in page.text.split("<form")[1:] if "action=" not in each.partition(">")[0])
    form = next(each for each in own if 'name="name"' in each)
    reply = person.client.post(page.request["PATH_INFO"], Filled(f"<form{form}").values | changes)
    assert reply.status_code in (200, 302)
    return reply.status_code == 302


def assert_it_moves_whole(campaign):
    exported, warnings = b"".join(pack(campaign.pk)), []
    moved = import_campaign(exported, campaign.owner, warnings.append)
    assert (warnings, differences(moved.pk)) == ([], [])
    assert json.loads(b"".join(pack(moved.pk))) == json.loads(exported) | {"name": moved.name}
    assert scene_of(moved.pk).state == scene_of(campaign.pk).state


@every_ruleset
@pytest.mark.parametrize("form", ["admin sheet", "admin weapon", "house rules", "own sheet", "own weapon"])
def test_a_record_that_a_form_accepts_reads_back_and_moves(owner, dice, ruleset, form):
    t, accepted = Party(owner, ruleset, players_edit=True), Counter()
    rules, sword = t.campaign.rules, t.ana.weapons.get()
    person, address, row, record = {
        "admin sheet": (t.gm, admin_page(t.ogre), t.ogre, rules.sheet),
        "admin weapon": (t.gm, admin_page(sword), sword, rules.weapon),
        "house rules": (t.gm, admin_page(t.campaign), t.campaign, rules.house_rules),
        "own sheet": (t.anas, "edit/", t.ana, rules.sheet),
        "own weapon": (t.anas, f"edit/weapon/{sword.key}/", sword, rules.weapon),
    }[form]

    @QUICK
    @seed(f"{ruleset} {form}")
    @example({"name": "İ" * 60})
    @given(changes_to(record))
    def try_saving(changes):
        saved = save(person, address, changes)
        accepted[saved] += 1
        row.refresh_from_db()
        assert problems_of(row) == []
        if saved:
            assert_it_moves_whole(t.campaign)

    try_saving()
    assert accepted[True]
    assert save(person, address, {})
    assert t.anas.get().status_code == 200


@every_ruleset
def test_notes_effects_and_dice_labels_that_are_accepted_move(owner, dice, ruleset):
    t, accepted = Party(owner, ruleset), Counter()

    @QUICK
    @seed(ruleset)
    @example("İ \\u0000", "İ\uff03", "1d6[{}]")
    @given(TEXT, TEXT, st.sampled_from(["1d6 {}", "1d6 # {}", "1d6[{}]"]))
    def try_typing(text, label, shape):
        notation = shape.format(label)
        accepted["note"] += not t.anas.post("note/", text=text)
        accepted["dice"] += not t.anas.post("dice/", dice=notation)
        accepted["damage"] += not t.gm.post("adjust/", how="damage", amount=notation, targets=[t.goblin.key])
        accepted["effect"] += not t.gm.submit(f"effect/?character={t.ana.key}", name=text, damage=notation)
        accepted["attack"] += not t.anas.attack(t.ogre, extra_damage=notation)

    try_typing()
    assert 0 not in accepted.values()
    assert [person.get().status_code for person in (t.gm, t.anas, t.tv)] == [200] * 3
    assert_it_moves_whole(t.campaign)


@every_ruleset
def test_records_that_no_longer_validate_move_as_they_are_with_a_warning(owner, dice, ruleset):
    t, warnings = Party(owner, ruleset), []
    assert t.anas.attack(t.ogre) == ""
    too_long = "a" * 59 + "i\u0307"
    Character.objects.filter(pk=t.ogre.pk).update(sheet={"max_hp": 50, "resistant": [too_long], "wings": 2})
    Character.objects.filter(pk=t.bo.pk).update(sheet=["not", "a", "sheet"])
    Weapon.objects.filter(character=t.goblin).update(stats={"damage": "1d"})
    # The card's own copy of the weapon too, as if the rules had become stricter since it was rolled.
    exported = t.gm.get("export.json").content.replace(b'"attack_bonus":"5"', b'"attack_bonus":"five"')
    moved = import_campaign(exported, owner, warnings.append)
    assert json.loads(b"".join(pack(moved.pk))) == json.loads(exported) | {"name": moved.name}
    named = {each.removeprefix("Needs repair. ").partition(":")[0] for each in warnings}
    assert named == {"Ana, Sword", "Bo, Sword", "Goblin, Club", "Ogre"}
    assert scene_of(moved.pk).members[t.ogre.key].sheet.max_hp == 50
    assert t.gm.get(moved.get_absolute_url()).status_code == 200
