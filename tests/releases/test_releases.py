"""Each release leaves a database and exports here, made by make.py. Every later one must open them whole."""

import gzip
import json
from importlib.metadata import version
from pathlib import Path

import pytest

from combat.archive.importing import import_campaign
from combat.archive.verify import differences, verify
from tests.server.hosts import Host
from tests.web.people import gm

from .correcting import correct_everything
from .facts import facts_of
from .survey import look_around

HERE = Path(__file__).parent
RELEASES = sorted(each.parent.name for each in HERE.glob("*/facts.json"))
EXPORTS = sorted((each.parent.name, each.name.partition(".")[0]) for each in HERE.glob("*/*.json.gz"))


def content(release, name):
    return gzip.decompress((HERE / release / f"{name}.gz").read_bytes())


def recorded(release):
    return json.loads((HERE / release / "facts.json").read_text())


def restored(folder, release):
    """A host with that release's database, migrated."""
    host, backup = Host(folder), folder / "backup.sqlite3"
    backup.write_bytes(content(release, "tohit.sqlite3"))
    host.run("restore", backup)
    host.run("migrate")
    return host


def test_this_release_has_left_its_fixtures():
    assert version("tohit") in RELEASES, "Run `python -m tests.releases.make`."


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_database_is_restored_migrated_and_played_on_with_nothing_changed(tmp_path, release):
    host = restored(tmp_path, release)
    surveyed = host.python("-m", "tests.releases.survey")
    assert surveyed.returncode == 0, surveyed.stderr
    assert json.loads(surveyed.stdout) == recorded(release)
    assert host.run("verify").count("no differences") == len(recorded(release)["campaigns"])


@pytest.mark.parametrize(("release", "ruleset"), EXPORTS)
def test_a_releases_export_is_imported_and_played_on_with_nothing_changed(owner, release, ruleset):
    campaign = import_campaign(content(release, f"{ruleset}.json"), owner)
    assert facts_of(campaign) == recorded(release)["campaigns"][ruleset]
    look_around(campaign)
    assert differences(campaign.pk) == []


RICH = [ruleset for release, ruleset in EXPORTS if release == "0.1.0-rich"]


@pytest.mark.parametrize("ruleset", RICH)
def test_the_first_releases_rolls_are_corrected_with_no_die_thrown_twice(owner, ruleset):
    campaign = import_campaign(content("0.1.0-rich", f"{ruleset}.json"), owner)
    assert len(correct_everything(campaign)) > 8
    assert differences(campaign.pk) == []


@pytest.mark.parametrize("ruleset", RICH)
def test_a_hit_that_the_first_release_left_waiting_takes_its_damage_and_its_fight_goes_on(owner, ruleset):
    master = gm(import_campaign(content("0.1.0-rich", f"{ruleset}.json"), owner))
    form = master.dialog(master.offer("Type damage"))
    assert master.submit(form, **{name: 3 for name in form.values if name.startswith("face:")}) == ""
    assert master.cards[-1].rows[0].damage > 0
    acting = master.status.turn
    master.do("next-turn/")
    assert master.status.turn != acting


def test_rewording_every_label_changes_no_stored_result(tmp_path, monkeypatch):
    surveys = []
    for reword in ("", "yes"):
        (folder := tmp_path / f"reword-{reword}").mkdir()
        monkeypatch.setenv("REWORD", reword)
        surveyed = restored(folder, "0.1.0-rich").python("-m", "tests.releases.reworded")
        assert surveyed.returncode == 0, surveyed.stderr
        surveys.append(json.loads(surveyed.stdout))
    assert surveys[0] == surveys[1]
    assert [(each["faults"], each["outdated"]) for each in surveys[1].values()] == [([], [])] * len(RICH)


def test_an_entry_that_another_release_judged_otherwise_is_not_called_damaged_unless_it_is(owner, monkeypatch):
    exported = content("0.1.0-rich", "5e.json")
    campaign = import_campaign(exported, owner)
    monkeypatch.setattr("combat.rules.shared.d20.bonus_by_level", lambda level: 9)
    faults, outdated = verify(campaign.pk)
    assert (faults, 1 in outdated) == ([], True)
    first = campaign.entry_set.get(seq=1)
    campaign.entry_set.filter(seq=1).update(body=first.body.replace('"total":', '"total":1', 1))
    assert verify(campaign.pk).faults == ["entry 1: its dice now give another result"]


@pytest.mark.parametrize(
    ("before", "after"), [('"verdict":"miss"', '"verdict":"critical"'), ('"amount":', '"amount":1')]
)
def test_damage_to_an_old_entrys_verdict_or_effect_is_not_put_down_to_its_release(owner, before, after):
    campaign = import_campaign(content("0.1.0-rich", "5e.json"), owner)
    wanted = '"op":"drain"' if "amount" in before else '"type":"attack"'
    entry = next(each for each in campaign.entry_set.order_by("seq") if before in each.body and wanted in each.body)
    start = entry.body.index(wanted) if "amount" in before else 0
    campaign.entry_set.filter(pk=entry.pk).update(
        body=entry.body[:start] + entry.body[start:].replace(before, after, 1)
    )
    assert f"entry {entry.seq}: its dice now give another result" in verify(campaign.pk).faults
