import hashlib
import json

import pytest

from characters.library import srd
from characters.library.saving import Destination

from .reading import noted, one, read, shared


def spell(name, level=3, **more):
    return {"name": name, "level": level, "casting_time": "1 action", "desc": ["It <b>glows</b>."], **more}


@pytest.mark.parametrize(("name", "damage"), [("Fireball", "8d6[fire]"), ("Spirit Guardians", "3d8[radiant]")])
def test_a_spell_of_the_catalogue_is_its_record_with_the_files_text(name, damage):
    (found,) = one(spell(name)).attacks
    assert (found.stats["damage"], found.stats["level"]) == (damage, 3)
    assert found.stats["text"] == "Level 3\nCasting Time: 1 action\nIt <b>glows</b>."


def test_any_other_spell_is_text_with_its_level_and_concentration():
    draft = one(spell("Moth Light", 2, concentration=True))
    stats = draft.attacks[0].stats
    assert (draft.role, stats["level"], stats["concentration"], stats["does"]) == ("weapon", 2, True, "nothing")
    assert noted(draft, "stays text")


def test_a_level_that_no_spell_has_is_named():
    assert "from 0 to 9" in read(spell("Moth Light", 12)).problems[0]


@pytest.mark.parametrize("ruleset", ["5e", "bg3", "psr"])
def test_every_spell_of_the_srd_is_read(ruleset):
    data = shared("srd/5e/5e-SRD-Spells.json").read_bytes()
    reading = read(data, ruleset)
    assert (len(reading.drafts), reading.problems, srd.is_the_srd(data)) == (319, [], True)


@pytest.mark.parametrize("arrives", [True, False])
def test_the_fetch_brings_the_spells_or_says_why_not(campaign, mirror, monkeypatch, arrives):
    spells = json.dumps([spell("Moth Light")]).encode()
    monkeypatch.setattr(srd, "SPELLS_SHA256", hashlib.sha256(spells).hexdigest())
    monkeypatch.setattr(srd, "SPELLS_SIZE", len(spells))
    fetch = srd.Fetch(Destination.of(campaign))
    for step in fetch.progress():
        if step == "Spells…" and arrives:
            mirror.body = spells
    reading = fetch.reading()
    assert [each.name for each in reading.drafts] == ["Salt Crab", "Moth Light"][: 1 + arrives]
    assert any("spells were not fetched" in each and srd.SPELLS in each for each in reading.remarks) != arrives
