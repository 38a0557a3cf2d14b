"""Every entry in the 5e and bg3 catalogues can be read, paid for, used and undone."""

import pytest

from combat.rules.dice.throwing import Listed
from combat.rules.registry import find_ruleset

from .fights import fight, step

SHEET = {"class": "cleric", "level": 9, "max_hp": 400, "wisdom": 18, "charisma": 16, "slots": [1] * 9}
DAGGER = {"name": "Dagger", "damage": "1d4[piercing]", "attack_bonus": 30, "traits": ["finesse"]}
ENTRIES = [(key, name) for key in ("5e", "bg3") for name in find_ruleset(key).catalogue]


def faces(d20):
    return {"d20": [d20] * 20, **{f"d{sides}": [2] * 40 for sides in (4, 6, 8, 10, 12)}}


def uses(name, stats, slot):
    """The steps by which the hero comes to use it. The foe fails every save."""
    paid = {"slot": slot} if slot else {}
    if stats.when == "action":
        at = "Foe" if stats.is_hostile else "Hero"
        return [step("use", by="Hero", what=name, at=[at], **paid, **{"amount": 5} if stats.pool else {}, **faces(12))]
    by, at = ("Foe", "Hero") if stats.when == "when_hit" else ("Hero", "Foe")
    blow = step("use", by=by, what="Dagger", at=[at], **faces(12))
    offered = stats.when in ("when_hit", "after_my_hit")
    return [blow, step("react", by="Hero", what=name, **paid, **faces(2))] if offered else [blow]


@pytest.mark.django_db
@pytest.mark.parametrize(("key", "name"), ENTRIES)
def test_it_changes_something_and_undo_puts_that_back(key, name, monkeypatch):
    # Each is given more faces than it needs.
    monkeypatch.setattr(Listed, "check_used_up", lambda self: None)
    rules = find_ruleset(key)
    stats = rules.ability(name, rules.sheet.read(SHEET)).stats
    slot = stats.level and stats.level + 2
    hero = {"name": "Hero", "role": "pc", **SHEET, "abilities": [name], "weapons": [DAGGER], "tracks": {"hp": 200}}
    foe = {"name": "Foe", "role": "npc", "max_hp": 400, "weapons": [DAGGER]}
    start, *_, used, undone = fight(
        key, [hero, foe], step("start", order=["Hero", "Foe"]), *uses(name, stats, slot), step("undo", step=2)
    )
    assert undone["cast"] == start["cast"]
    if slot:
        del start["cast"]["Hero"]["slots"]
        assert used["cast"]["Hero"].pop("slots") == [int(level != slot) for level in range(1, 10)]
        assert used["cast"]["Hero"]["concentrating"] == (name if stats.concentration else None)
    assert used["cast"] != start["cast"]


@pytest.mark.parametrize("key", ["5e", "bg3"])
def test_every_entry_can_be_read_at_every_level_and_names_only_real_rolls(key):
    rules = find_ruleset(key)
    for level in (1, 5, 11, 20, 30):
        for name in rules.catalogue:
            stats = rules.ability(name, rules.sheet.read({"level": level, "wisdom": 1, "charisma": 1})).stats
            assert set(stats.only_rolls) <= set(rules.check), name
