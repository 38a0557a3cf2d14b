"""From 0.2.0 on, a release also leaves details.json, which says what its campaigns hold. All of it must come back."""

import json

import pytest

from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.discord.address import BadAddress, read_address
from combat.log.scene import scene_of
from tests.web.people import gm

from .correcting import correct_everything
from .facts import details_of
from .test_releases import EXPORTS, HERE, content, restored

DETAILS = {each.parent.name: json.loads(each.read_text()) for each in sorted(HERE.glob("*/details.json"))}
every_export = pytest.mark.parametrize(("release", "ruleset"), [each for each in EXPORTS if each[0] in DETAILS])


def lost(old, new, path=""):
    """Where `new` lacks or has changed something of `old`. Its objects may have gained names."""
    if isinstance(old, dict) and isinstance(new, dict):
        changed = [each for name in old if name in new for each in lost(old[name], new[name], f"{path}/{name}")]
        return changed + [f"{path}/{name}" for name in old if name not in new]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for place in range(len(old)) for each in lost(old[place], new[place], f"{path}/{place}")]
    return [] if old == new else [path]


def test_what_is_lost_or_changed_is_named_and_what_is_gained_is_not():
    old = {"kept": [{"a": 1}], "changed": [1, 2], "shorter": [1], "gone": 0}
    new = {"kept": [{"a": 1, "b": 2}], "changed": [1, 3], "shorter": []}
    assert lost(old, new) == ["/changed/1", "/shorter", "/gone"]


@pytest.mark.parametrize("release", DETAILS)
def test_a_releases_database_keeps_its_details_and_its_invitations_can_be_taken(tmp_path, release):
    surveyed = restored(tmp_path, release).python("-m", "tests.releases.survey", "details")
    assert surveyed.returncode == 0, surveyed.stderr
    found = json.loads(surveyed.stdout)
    assert lost(DETAILS[release], found) == []
    for ruleset in DETAILS[release]:
        assert lost(json.loads(content(release, f"{ruleset}.json")), found[ruleset]["export"]) == []


@every_export
def test_a_releases_export_keeps_its_details_and_is_exported_again_whole(owner, release, ruleset):
    exported = content(release, f"{ruleset}.json")
    campaign = import_campaign(exported, owner)
    assert lost(DETAILS[release][ruleset]["exported"], details_of(campaign)) == []
    before = json.loads(exported)
    # An import encodes each picture afresh. Their colours are among the details.
    for portrait in before["portraits"]:
        del portrait["picture"]
    assert lost(before, json.loads(b"".join(pack(campaign.pk)))) == []


@every_export
def test_a_save_that_a_release_left_waiting_is_rolled_and_its_rolls_are_corrected(owner, dice, release, ruleset):
    campaign = import_campaign(content(release, f"{ruleset}.json"), owner)
    master = gm(campaign)
    assert len(correct_everything(campaign)) >= 4
    assert master.tap("Roll the rest", waiting_card(master)) == ""
    scene = scene_of(campaign.pk)
    assert not any(scene.owed(each.key) for each in scene.players)
    assert differences(campaign.pk) == []


def waiting_card(master):
    return next(place for place, card in enumerate(master.cards) if "Waiting" in [row.word for row in card.rows])


@every_export
def test_a_server_started_on_a_releases_database_would_refuse_its_webhooks(release, ruleset):
    ((address, *_),) = DETAILS[release][ruleset]["on the server"]["webhook"]
    with pytest.raises(BadAddress, match="own hosts"):
        read_address(address)
