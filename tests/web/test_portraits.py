"""Setting portraits, who is shown them, and moving them with a campaign."""

import base64
import io
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from characters.library.adding import add_to_campaign
from characters.library.models import LibraryCreature
from characters.models import Campaign, Character, Fight, FightFoe, Portrait
from characters.portraits import keeping
from combat.archive import portraits
from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.set_aside import discard, sweep
from combat.rules.errors import RulesError

from ..pictures import BLUE, RED, colour_of, encoded
from .admin_pages import filled, page, save


def upload(colour=RED):
    return SimpleUploadedFile("me.jpg", encoded(Image.new("RGB", (400, 300), colour)))


def send(person, character, colour=RED, **more):
    return person.client.post(
        f"{person.viewer.base}portrait/?character={character.key}", {"picture": upload(colour)} | more
    )


def key_of(character):
    return Character.objects.get(pk=character.pk).portrait


def address(character):
    return f"portraits/{key_of(character)}.webp"


def shown_to(person):
    """The colour of each portrait on their roster."""
    rows = [row for row in person.roster.values() if row.avatar.portrait]
    return {row.name: colour_of(person.get(row.avatar.portrait).content) for row in rows}


def everything_sent_to(person):
    paths = ["", "cards/"] + ["log/", "recap/", "export.md", "export.csv"] * (person.viewer.kind == "play")
    return "".join(person.get(path).getvalue().decode() for path in paths) + person.stream()


def test_a_player_who_may_not_edit_sheets_sets_changes_and_removes_their_portrait(party):
    t = party(players_edit=False)
    assert t.anas.attack(t.ogre) == ""
    assert send(t.anas, t.ana).url == t.anas.viewer.base
    first = address(t.ana)
    for person in (t.anas, t.bos, t.tv, t.gm):
        assert shown_to(person) == {"Ana": RED}
        assert person.cards[-1].avatar.portrait == first
    send(t.anas, t.ana, BLUE)
    assert (shown_to(t.bos), t.bos.get(first).status_code, Portrait.objects.count()) == ({"Ana": BLUE}, 404, 1)
    for _ in range(2):
        assert t.anas.client.post(f"{t.anas.viewer.base}portrait/", {"remove": ""}).status_code == 302
    assert (shown_to(t.bos), Portrait.objects.count()) == ({}, 0)


def test_a_player_sets_nobody_elses_and_cannot_tell_who_exists(party):
    t = party()
    assert [send(t.anas, each).status_code for each in (t.bo, t.ogre, Character(key="abc"))] == [403] * 3
    assert send(t.tv, t.ana).status_code == 403
    assert not Portrait.objects.exists()


@pytest.mark.parametrize(
    ("content", "reason"), [(b"Dear diary", "not a picture"), (b"", "is empty"), (None, "Choose a picture first")]
)
def test_a_file_that_is_no_picture_is_refused_and_the_old_portrait_stays(party, content, reason):
    t = party()
    send(t.anas, t.ana)
    assert reason in send(t.anas, t.ana, picture="" if content is None else SimpleUploadedFile("a.jpg", content)).text
    assert shown_to(t.anas) == {"Ana": RED}


def test_past_the_campaigns_limit_a_portrait_can_be_changed_but_not_added(party, monkeypatch):
    monkeypatch.setattr(keeping, "MAX_PORTRAITS", 1)
    t = party()
    send(t.anas, t.ana)
    assert "The limit is 1 portraits" in send(t.bos, t.bo).text
    send(t.anas, t.ana, BLUE)
    assert shown_to(t.gm) == {"Ana": BLUE}


def test_only_the_browser_may_keep_a_portrait_and_no_page_is_kept(party):
    t = party()
    send(t.anas, t.ana)
    reply = t.tv.get(address(t.ana))
    assert (reply["Content-Type"], reply["Cache-Control"]) == ("image/webp", "private, max-age=31536000, immutable")
    assert t.anas.get("portrait/")["Cache-Control"] == "no-store"


@pytest.mark.parametrize("secret", [{"starts": "hidden"}, {"starts": "reserve"}, {"alias": "Shape"}])
def test_a_secret_foes_portrait_reaches_no_player_by_any_route(party, secret):
    t = party(ogre=secret)
    stamps = [each.status.log_stamp for each in (t.anas, t.tv)]
    send(t.gm, t.ogre)
    assert [each.status.log_stamp for each in (t.anas, t.tv)] == stamps
    if secret.get("starts") != "reserve":
        assert t.gm.attack(t.ana, actor=t.ogre) == ""
    assert t.gm.get(address(t.ogre)).status_code == 200
    for person in (t.anas, t.tv):
        assert key_of(t.ogre) not in everything_sent_to(person)
        assert person.get(address(t.ogre)).status_code == 404
    assert Client().get(t.campaign.join_path + address(t.ogre)).status_code == 404


@pytest.mark.parametrize(("conceal", "reveal"), [("hide", "reveal"), ("veil", "unveil")])
def test_a_foes_portrait_comes_and_goes_with_its_secret_on_old_cards_too(party, conceal, reveal):
    t = party()
    assert t.gm.attack(t.ana, actor=t.ogre) == ""
    before = t.anas.status.log_stamp
    send(t.gm, t.ogre)
    assert t.anas.status.log_stamp != before
    t.show(t.ogre, conceal)
    assert key_of(t.ogre) not in everything_sent_to(t.anas)
    assert t.anas.get(address(t.ogre)).status_code == 404
    t.show(t.ogre, reveal)
    t.show(t.ogre, "leave")
    assert address(t.ogre) in t.anas.get("cards/").text
    assert t.anas.get(address(t.ogre)).status_code == 200


def test_a_foe_that_leaves_unseen_keeps_its_secret(party):
    t = party(ogre={"starts": "hidden"})
    send(t.gm, t.ogre)
    t.show(t.ogre, "leave")
    assert t.anas.get(address(t.ogre)).status_code == 404


def test_copies_share_a_portrait_and_follow_it_unless_given_their_own(party):
    t = party(goblin={"starts": "reserve"})
    send(t.gm, t.goblin)
    fight = Fight.objects.create(campaign=t.campaign, name="Ambush")
    FightFoe.objects.create(fight=fight, character=t.goblin, count=3)
    assert t.gm.submit("start-fight/", fight=fight.pk) == ""
    assert (shown_to(t.anas), Portrait.objects.count()) == ({f"Goblin {n}": RED for n in (1, 2, 3)}, 1)
    first, _, third = Character.objects.filter(group="Goblin")
    assert "Also for the 3 others of its kind" in t.gm.get("portrait/", character=third.key).text
    send(t.gm, third)
    send(t.gm, first, BLUE, alike="on")
    assert shown_to(t.anas) == {"Goblin 1": BLUE, "Goblin 2": BLUE, "Goblin 3": RED}
    assert key_of(t.goblin) == key_of(first)


def test_more_of_a_kind_from_the_library_look_like_the_rest_and_the_last_to_go_takes_the_picture(party, owner):
    t = party()
    send(t.gm, t.goblin)
    add_to_campaign({LibraryCreature.objects.create(owner=owner, ruleset="bg3", name="Goblin"): 1}, t.campaign, "table")
    Character.objects.get(pk=t.goblin.pk).delete()
    assert shown_to(t.anas) == {"Goblin 2": RED}
    Character.objects.filter(group="Goblin").delete()
    assert not Portrait.objects.exists()


def test_a_roll_makes_no_more_queries_with_portraits_and_none_reads_a_picture(party):
    t = party(ogre={"max_hp": 5000})

    def queries():
        t.anas.attack(t.ogre)
        with CaptureQueriesContext(connection) as made:
            t.anas.attack(t.ogre)
            t.bos.stream()
        return [each["sql"] for each in made]

    t.bos.get()
    before = queries()
    send(t.gm, t.ogre)
    after = queries()
    assert len(after) == len(before)
    assert not any("characters_portrait" in each for each in after)


def test_the_gm_sets_keeps_and_removes_one_in_the_admin_and_its_copies_follow(party):
    t = party()
    copy, url = t.foe("Ogre 2", group="Ogre"), page("character", "change", t.ogre.pk)
    left_open = filled(t.gm.get(url))
    assert 'enctype="multipart/form-data"' in t.gm.get(url).text
    assert save(t.gm.client, url, picture=upload()).status_code == 302
    assert save(t.gm.client, url, left_open, max_hp=60).status_code == 302
    assert shown_to(t.anas) == {"Ogre": RED, "Ogre 2": RED}
    assert t.gm.viewer.base + address(t.ogre) in t.gm.get(url).text
    assert "not a picture" in save(t.gm.client, url, picture=SimpleUploadedFile("a.png", b"no")).text
    assert "Choose the picture again" in save(t.gm.client, url, picture=upload(BLUE), name="").text
    save(t.gm.client, page("character", "change", copy.pk), picture=upload(BLUE))
    save(t.gm.client, url, **{"picture-remove": "on"})
    assert shown_to(t.anas) == {"Ogre 2": BLUE}


def test_an_admin_form_sent_again_with_another_picture_is_saved_again(party):
    t = party()
    url = page("character", "change", t.ana.pk)
    form = filled(t.gm.get(url))
    for colour in (RED, BLUE):
        save(t.gm.client, url, form, picture=upload(colour))
    assert shown_to(t.anas) == {"Ana": BLUE}


def test_a_new_character_can_be_given_one_in_the_admin(party):
    t = party()
    save(t.gm.client, f"{page('character', 'add')}?campaign={t.campaign.pk}", name="Cy", picture=upload())
    assert shown_to(t.anas) == {"Cy": RED}


def test_the_pages_on_the_way_to_the_table_show_a_portrait_that_loads(party):
    t, stranger = party(), Client()
    send(t.anas, t.ana)
    stranger.post(t.campaign.join_path, {"claim": t.ana.key})
    visits = [(stranger, t.campaign.join_path + rest) for rest in ("", "waiting/")]
    for client, path in [*visits, (stranger, Character.objects.get(pk=t.ana.pk).seat.path), (t.anas.client, "/")]:
        (source,) = re.findall(r'src="([^"]*\.webp)"', client.get(path).text)
        assert colour_of(client.get(source).content) == RED


@pytest.mark.parametrize(
    ("ruleset", "sheet", "line"),
    [
        ("5e", {"class": "paladin", "level": 5}, "Paladin 5"),
        ("bg3", {"class": "rogue", "level": 2}, "Rogue 2"),
        ("psr", {"level": 3}, "Level 3"),
        ("daggerheart", {"level": 4}, "Level 4"),
        ("chase", {}, "20 HP"),
    ],
)
def test_the_join_page_gives_a_line_from_the_sheet(party, client, ruleset, sheet, line):
    t = party(ruleset, ana=sheet)
    assert f'<p id="about-{t.ana.key}">{line}</p>' in client.get(t.campaign.join_path).text


@pytest.fixture
def exported(party):
    t = party()
    t.foe("Ogre 2", group="Ogre")
    send(t.gm, t.ogre, alike="on")
    send(t.anas, t.ana, BLUE)
    return json.loads(b"".join(pack(t.campaign.pk)))


def test_portraits_move_with_a_campaign_and_go_when_it_is_deleted(exported, owner):
    moved = import_campaign(json.dumps(exported).encode(), owner)
    colours = {each.key: colour_of(each.picture) for each in moved.portraits.all()}
    faces = {each.name: colours.get(each.portrait) for each in moved.characters.all()}
    assert (faces, len(colours)) == ({"Ana": BLUE, "Bo": None, "Goblin": None, "Ogre": RED, "Ogre 2": RED}, 2)
    discard(moved.pk)
    sweep()
    assert Portrait.objects.count() == 2


def test_an_imported_portrait_is_encoded_afresh_and_a_missing_one_is_none(exported, owner):
    photo = encoded(Image.new("RGB", (900, 600), RED), comment=b"12 Home Street")
    exported["portraits"] = [exported["portraits"][0] | {"picture": base64.b64encode(photo).decode()}]
    moved = import_campaign(json.dumps(exported).encode(), owner)
    kept = moved.portraits.get()
    assert (Image.open(io.BytesIO(kept.picture)).size, b"Home" in bytes(kept.picture)) == ((256, 256), False)
    assert {each.portrait for each in moved.characters.all()} == {"", kept.key}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"picture": base64.b64encode(b"<svg/>").decode()}, "Portrait 2 cannot be used. That file is not a picture"),
        ({"picture": "?"}, "not a whole ToHit campaign"),
        ({"key": "../x"}, "not a whole ToHit campaign"),
    ],
)
def test_an_export_with_a_bad_portrait_is_refused_whole(exported, owner, change, reason):
    exported["portraits"][1] |= change
    with pytest.raises(RulesError, match=reason):
        import_campaign(json.dumps(exported).encode(), owner)
    assert Campaign.including_set_aside.count() == 1


def test_an_export_with_too_many_portraits_is_refused(exported, owner, monkeypatch):
    monkeypatch.setattr(portraits, "MAX_PORTRAITS", 1)
    with pytest.raises(RulesError, match="The limit is 1 portraits"):
        import_campaign(json.dumps(exported).encode(), owner)
