"""The record of play: history, the recap, exports, imports and `tohit verify`."""

import copy
import csv
import io
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from characters.models import Campaign, Fight, FightFoe
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.display import cards
from combat.display.cards import session_cards
from combat.display.recap.scores import recap_of
from combat.log import writer
from combat.log.entries import Body, Report
from combat.log.scene import scene_of
from combat.models import Checkpoint, Entry, LogPosition
from combat.rules.errors import RulesError

from ..building import edit, track
from .party import FIREBALL, SWORD, Party
from .people import gm


@pytest.fixture
def t(owner, dice):
    return Party(owner, ana={"weapons": {"Sword": SWORD, "Fireball": FIREBALL}})


@pytest.fixture
def played(t, dice, monkeypatch):
    """Ten entries: a fight's start (1 to 5), an effect, a request, an attack, its correction, and a note."""
    monkeypatch.setattr(writer, "CHECKPOINT_EVERY", 4)
    FightFoe.objects.create(fight=Fight.objects.create(campaign=t.campaign, name="Cellar"), character=t.goblin, count=2)
    t.fight(t.ana, t.ogre)
    t.bless(t.ana, attack="1d4", lasts="fight")
    assert t.gm.submit("ask/") == ""
    dice.next(d20=[15], d8=[3])
    assert t.anas.attack(t.ogre) == t.anas.fix(extra_damage="2") == ""
    t.gm.do("note/", text="Ünïcödé \\u0000 🎲", private="on")
    return t


def texts(page):
    return re.findall(r'<p class="text">(.*?)</p>', page.text)


def tohit(*args):
    out = io.StringIO()
    call_command(*map(str, args), stdout=out)
    return out.getvalue()


def test_history_pages_back_to_the_first_card_across_sessions_and_secrets(t, monkeypatch):
    monkeypatch.setattr(cards, "PAGE", 2)
    for text, private in (("a", ""), ("x", "on"), ("b", ""), ("c", "")):
        t.gm.do("note/", text=text, private=private)
    t.gm.do("new-session/")
    t.gm.do("note/", text="d")
    pages = [t.anas.get("log/")]
    while further := pages[-1].context["further"]:
        pages.append(t.anas.get("log/", before=further))
    assert [texts(page) for page in pages] == [["d", "Session 2"], ["c", "b"], ["a"]]
    assert texts(t.anas.get("cards/", before=t.anas.cards[0].id)) == ["b", "c"]
    assert texts(t.anas.get("log/", before="no such\0card")) == []


def test_a_search_goes_back_through_the_whole_log(t):
    t.gm.do("note/", text="needle")

    def bury(log):
        for _ in range(2_100):
            log.append(Body(kind="note", report=Report(text="hay")))

    writer.write(t.campaign.pk, "", bury)
    assert texts(t.anas.get("log/", q="needle")) == ["needle"]


def test_history_is_filtered_by_character_and_searched_in_what_the_viewer_is_shown(t, dice):
    dice.next(d20=[15, 2])
    assert t.anas.attack(t.goblin) == t.gm.attack(t.bo, actor=t.ogre) == ""
    t.bos.do("step/?track=hp&by=-1")
    t.gm.do("note/", text="The goblin is a prince.", private="on")

    def found(person, **query):
        return person.get("log/", **query).text.count("<article")

    assert [found(t.anas, character=each.key) for each in (t.ana, t.bo, t.goblin)] == [1, 2, 1]
    assert (found(t.anas, q="GOBLIN"), found(t.gm, q="goblin"), found(t.anas, q="miss club")) == (1, 2, 1)
    assert found(t.anas, q="sword", character=t.bo.key) == 0


def test_the_recap_adds_up_one_session_and_measures_luck_against_the_exact_expectation(t, dice):
    t.fight(t.ana, t.ogre)
    dice.next(d20=[20, 1, 4, 19, 3, 18, 17], d8=[3, 4, 8], d6=[5, 5, 2])
    t.anas.attack(t.ogre)
    t.anas.attack(t.ogre, advantage=1)
    assert t.anas.attack(t.ogre) == t.anas.tap("Undo") == ""
    t.anas.attack([t.ogre, t.bo], "Fireball")
    t.gm.attack(t.ana, actor=t.ogre)
    t.gm.do("new-session/")
    recap = t.gm.get("recap/", session=1).context["recap"]
    ana, bo, ogre = (next(each for each in recap.scores if each.name == name) for name in ("Ana", "Bo", "Ogre"))
    assert (recap.rounds, recap.criticals, ogre.taken, bo.taken) == (1, 1, 19, 5)
    assert (ana.attacks, ana.hits, ana.dealt, ana.taken) == (2, 1, 24, 3)
    assert (ana.dice, ana.pips, ana.expected_pips, bo.pips) == (3, 25, "31.5", 18)
    assert "Nothing has been rolled in this session" in t.gm.get("recap/", session="nonsense").text


def test_a_foe_that_shares_a_heros_name_has_its_own_line_in_the_recap(t):
    edit(t.ogre, name="Ana")
    t.adjust("damage", 3, t.ana, t.ogre)
    assert [each.taken for each in recap_of(t.gm.sight, session_cards(t.gm.sight, 1)).scores] == [3, 3]


def test_markdown_tells_the_session_without_secrets_or_undone_cards_even_to_the_gm(played):
    played.adjust("damage", 1, played.bo)
    assert played.gm.tap("Undo") == ""
    lines = played.gm.get("export.md").text.splitlines()
    assert (lines[0], "**Round 1**" in lines) == ("## The Sunken Road, session 1", True)
    assert re.fullmatch(r"- \*\*Ana\*\* Sword: → Ogre, 2\d, hit, \*\*7\*\* slashing\.", lines[-1])


def test_what_people_type_makes_no_markup_mention_or_link_in_markdown(t):
    edit(t.ana, name="@everyone **")
    t.anas.do("note/", text="# a\n> ||b|| `c` <@1> [d](https://e.example) :smile: discord.gg/f ~~g~~ _h_")
    t.anas.do("dice/", dice="d6 # @here __x__")
    _, *lines = t.gm.get("export.md").text.splitlines()
    unescaped = [re.sub(r"\\.", "", line) for line in lines]
    assert [line.count("*") for line in unescaped] == [4, 4]
    assert re.findall(r"[#>|`<\[\]~_]|@\w|://|:\w+:|\.gg/", " ".join(unescaped)) == []


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1", "a\n=1", "\uff1d1"])
def test_what_people_type_makes_no_formula_in_csv(t, text):
    t.anas.do("note/", text=text)
    (line,) = csv.DictReader(io.StringIO(t.anas.get("export.csv").content.decode("utf-8-sig"), newline=""))
    assert (line["notes"].count("'"), line["notes"].replace("'", "")) == (1, text)


def test_csv_has_a_line_for_each_target_with_its_numbers(t, dice):
    dice.next(d20=[3, 18], d6=[5, 5])
    t.anas.attack([t.ogre, t.bo], "Fireball")
    lines = csv.DictReader(io.StringIO(t.gm.get("export.csv", session=1).content.decode("utf-8-sig")))
    assert [[line[name] for name in ("target", "dice", "verdict", "damage")] for line in lines] == [
        ["Ogre", "3", "Failed", "10"],
        ["Bo", "18", "Saved", "5"],
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_imports_with_the_same_state_and_log_and_play_goes_on(played, encoding):
    exported = played.gm.get("export.json").text
    upload = SimpleUploadedFile("road.json", exported.encode(encoding))
    assert played.gm.client.post("/admin/import-campaign/", {"file": upload}).status_code == 302
    moved = Campaign.objects.latest("pk")
    master = gm(moved)
    assert json.loads(master.get("export.json").text) == json.loads(exported) | {"name": "The Sunken Road (imported)"}
    assert (scene_of(moved.pk).state, moved.join_code in exported) == (scene_of(played.campaign.pk).state, False)
    assert (master.tap("Undo", -2), master.roster["Ogre"].hp.value, track(played.ogre)) == ("", 50, 43)
    assert differences(moved.pk) == []


def test_only_the_gm_gets_the_whole_campaign(t):
    assert t.anas.get("export.json").status_code == t.tv.get("export.json").status_code == 403


def test_a_file_that_is_no_campaign_gets_a_message_on_the_import_page(played):
    whole = played.gm.get("export.json").content
    for content, message in (
        (b"\x89PNG\xff", "not a whole ToHit campaign"),
        (b'{"name": "Goblin"}', "not a campaign exported from ToHit"),
        (whole[:-200], "not a whole ToHit campaign"),
        (b'{"x":' + b"[" * 100_000, "not a whole ToHit campaign"),
        (whole.replace(b'"version":1,', b'"version":2,'), "upgrade ToHit"),
        (whole.replace(b'"bg3"', b'"bg4"'), "Unknown ruleset"),
        (whole.replace(b'"seq":3,', b'"seq":4,'), "Entry 3 of the log"),
        (whole.replace(played.bo.key.encode(), played.ana.key.encode()), "the same key"),
        (whole.replace(b'"attack":"1d4"', b'"attack":"1d"'), "Entry 6 of the log"),
        (whole.replace(b'"track":"round","value":1', b'"track":"round","value":"I"'), "round: Expected `int`"),
        (whole.replace(b'"check":"initiative"', b'"check":"luck"'), "has no check called “luck”"),
        (whole.replace(b'"band"', b'"all"'), "settings cannot be used"),
    ):
        reply = played.gm.client.post("/admin/import-campaign/", {"file": SimpleUploadedFile("road.json", content)})
        assert message in reply.text
    assert Campaign.objects.count() == 1


def spoiled(value, path=()):
    """Each copy of a JSON value with one part of it made wrong."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield from (((*path, key), wrong) for wrong in ({int: [-1], str: [7, "x"]}.get(type(part), [type(part)()])))
        yield from spoiled(part, (*path, key))


def test_an_export_edited_anywhere_is_refused_whole_or_else_can_be_played(played, owner):
    whole = json.loads(played.gm.get("export.json").text)
    outcomes = set()
    # A sample of about a thousand, which together take a minute.
    for path, wrong in list(spoiled(whole))[::47]:
        edited = part = copy.deepcopy(whole)
        for key in path[:-1]:
            part = part[key]
        part[path[-1]] = wrong
        before = Campaign.objects.count()
        try:
            master = gm(import_campaign(json.dumps(edited).encode(), owner))
        except RulesError:
            outcomes.add("refused")
            assert Campaign.objects.count() == before
            continue
        outcomes.add("played")
        for offer in (offer for card in master.cards[-2:-1] for offer in card.offers):
            # A card whose weapon the rules no longer accept has a refusal where its form would be.
            form = master.dialog(offer.url)
            if offer.asks and form.action:
                master.submit(form, bonus="1")
        master.post("next-turn/")
        assert master.get("export.csv").status_code == 200
    assert outcomes == {"refused", "played"}


def test_verify_is_quiet_about_a_sound_log_and_names_campaigns_that_it_cannot_find(played):
    assert tohit("verify") == tohit("verify", "the sunken road") == "The Sunken Road: no differences\n"
    with pytest.raises(CommandError, match=r"No campaign is called “Atlantis”\. There are: The Sunken Road"):
        tohit("verify", "Atlantis")


def rewrite(seq, old, new):
    entry = Entry.objects.get(seq=seq)
    assert old in entry.body
    Entry.objects.filter(pk=entry.pk).update(body=entry.body.replace(old, new))


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lambda: rewrite(8, '"d20:d20:0":15', '"d20:d20:0":16'), "entry 8: its dice now give another result"),
        (lambda: rewrite(9, '"d20:d20:0":15', '"d20:d20:0":16'), "entry 9: a die that its card had already thrown"),
        (lambda: rewrite(8, '"d20:d20:0":15,', ""), "entry 8: it has no face for d20"),
        (lambda: rewrite(8, '"kind":"attack"', '"kind":7'), "cannot be read"),
        (lambda: rewrite(5, '"value":["round:1"', '"value":[["round:1"]'), "the log cannot be folded"),
        (lambda: Entry.objects.filter(seq=6).delete(), "entries 6 to 6 are missing"),
        (lambda: Checkpoint.objects.filter(seq=4).update(state={}), "the checkpoint at entry 4 differs"),
        (lambda: LogPosition.objects.update(state={}), "the cached state differs"),
    ],
)
def test_verify_finds_what_has_been_tampered_with(played, tamper, finding):
    tamper()
    out = io.StringIO()
    with pytest.raises(CommandError, match="found"):
        call_command("verify", stdout=out)
    assert finding in out.getvalue()


def test_the_commands_move_a_campaign_and_say_why_when_they_cannot(played, tmp_path):
    file = tmp_path / "road.json"
    assert tohit("export_campaign", played.campaign.key, file).startswith("Wrote The Sunken Road")
    assert "Its players join at /join/" in tohit("import_campaign", file)
    assert Entry.objects.count() == 20
    Campaign.objects.update(name="The Sunken Road")
    for args, message in (
        (("export_campaign", played.campaign.key, file), "File exists"),
        (("export_campaign", "The Sunken Road", tmp_path / "other.json"), "Several campaigns match"),
        (("import_campaign", tmp_path / "missing.json"), "No such file"),
        (("import_campaign", __file__), "not a whole ToHit campaign"),
        (("import_campaign", file, "--gm", "nobody"), "The GMs here: owner"),
    ):
        with pytest.raises(CommandError, match=message):
            tohit(*args)
