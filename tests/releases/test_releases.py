"""Each release leaves a database and exports here, made by make.py. Every later one must open them whole."""

import gzip
import json
from importlib.metadata import version
from pathlib import Path

import pytest

from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from tests.server.hosts import Host

from .facts import facts_of
from .survey import look_around

HERE = Path(__file__).parent
RELEASES = sorted(each.parent.name for each in HERE.glob("*/facts.json"))
EXPORTS = sorted((each.parent.name, each.name.partition(".")[0]) for each in HERE.glob("*/*.json.gz"))


def content(release, name):
    return gzip.decompress((HERE / release / f"{name}.gz").read_bytes())


def recorded(release):
    return json.loads((HERE / release / "facts.json").read_text())


def test_this_release_has_left_its_fixtures():
    assert version("tohit") in RELEASES, "Run `python -m tests.releases.make`."


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_database_is_restored_migrated_and_played_on_with_nothing_changed(tmp_path, release):
    host, backup = Host(tmp_path), tmp_path / "backup.sqlite3"
    backup.write_bytes(content(release, "tohit.sqlite3"))
    host.run("restore", backup)
    host.run("migrate")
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
