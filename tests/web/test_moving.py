"""The files that a campaign moves in: plain or gzipped, of any length, and whatever its sheets hold."""

import gzip
import io
import json
import tracemalloc

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.models import Campaign
from combat.archive import export, importing, json_stream, unpacking
from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.json_stream import BadJSON, JSONStream
from combat.archive.verify import differences
from combat.log import reading
from combat.log.scene import scene_of
from combat.rules.errors import RulesError

from ..building import edit, make_campaign
from .party import Party


@pytest.fixture
def t(owner, dice):
    party = Party(owner)
    party.bless(party.ana, attack="1d4")
    assert party.anas.attack(party.ogre) == ""
    party.gm.do("note/", text='Ünïcödé \\u0000 🎲 "]}')
    party.gm.do("rest/", rest="long", targets=[party.ana.key])
    return party


def exported(campaign):
    return b"".join(pack(campaign.pk))


def contents(campaign):
    """All but its name."""
    return json.loads(exported(campaign)) | {"name": ""}


def upload(person, content):
    return person.client.post("/admin/import-campaign/", {"file": SimpleUploadedFile("road", content)}, follow=True)


def test_the_gzipped_export_is_the_plain_one_compressed_once_and_the_admin_reads_it(t):
    assert f'href="{t.gm.viewer.base}export.json.gz"' in t.gm.get("recap/").text
    assert "export.json" not in t.anas.get("recap/").text
    reply = t.gm.client.get(f"{t.gm.viewer.base}export.json.gz", headers={"Accept-Encoding": "gzip"})
    assert (reply["Content-Type"], reply["Content-Encoding"]) == ("application/gzip", "identity")
    assert reply["Content-Disposition"] == 'attachment; filename="the-sunken-road.json.gz"'
    assert gzip.decompress(reply.content) == t.gm.get("export.json").content
    assert "Imported as “The Sunken Road (imported)”" in upload(t.gm, reply.content).text
    assert contents(Campaign.objects.latest("pk")) == contents(t.campaign)


def test_a_browser_saves_export_json_as_plain_json(t):
    reply = t.gm.client.get(f"{t.gm.viewer.base}export.json", headers={"Accept-Encoding": "gzip, br"})
    assert (reply["Content-Type"], reply["Content-Encoding"]) == ("application/json", "gzip")
    assert gzip.decompress(reply.content) == exported(t.campaign)


def test_an_upload_too_large_for_memory_is_imported_from_disk(t, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    assert "Imported as" in upload(t.gm, exported(t.campaign)).text


@pytest.mark.parametrize(
    ("name", "flags", "start"), [("a.json", [], b'{"'), ("a.json.gz", [], b"\x1f\x8b"), ("a", ["--gzip"], b"\x1f\x8b")]
)
def test_the_command_gzips_when_it_is_asked_to_and_the_other_reads_either(t, tmp_path, name, flags, start):
    call_command("export_campaign", t.campaign.key, str(tmp_path / name), *flags)
    assert [(each.name, each.read_bytes()[:2]) for each in tmp_path.iterdir()] == [(name, start)]
    call_command("import_campaign", str(tmp_path / name))
    assert contents(Campaign.objects.latest("pk")) == contents(t.campaign)


@pytest.mark.parametrize(
    ("failure", "reported"), [(OSError(28, "No space left"), CommandError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_an_export_that_fails_halfway_leaves_no_file(t, tmp_path, monkeypatch, failure, reported):
    def half(campaign_id, last):
        yield reading.head(campaign_id, 1)
        assert not (tmp_path / "road.json").exists()
        raise failure

    monkeypatch.setattr(reading, "everything", half)
    with pytest.raises(reported):
        call_command("export_campaign", t.campaign.key, str(tmp_path / "road.json"))
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_appears_during_an_export_is_not_replaced(tmp_path):
    def pieces():
        (tmp_path / "road.json").write_text("theirs")
        yield b"ours"

    with pytest.raises(FileExistsError):
        export.write_new_file(tmp_path / "road.json", pieces())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.parametrize("layout", [{}, {"indent": 2, "sort_keys": True}, {"ensure_ascii": False}])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_that_another_program_has_saved_again_is_read(t, owner, monkeypatch, layout, encoding):
    monkeypatch.setattr(json_stream, "CHUNK", 1)
    content = json.dumps(json.loads(exported(t.campaign)), **layout).encode(encoding)
    moved = import_campaign(gzip.compress(content), owner)
    assert (contents(moved), differences(moved.pk)) == (contents(t.campaign), [])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(VALUES, max_size=4), st.integers(1, 5), st.sampled_from([None, 1]))
def test_a_stream_gives_the_same_values_wherever_it_is_cut_and_notices_a_missing_end(values, step, indent):
    def read(text):
        source = io.StringIO(text)
        return [json.loads(each) for each in JSONStream(lambda _: source.read(step)).items()]

    assert read(json.dumps(values, indent=indent)) == values
    with pytest.raises(BadJSON):
        read(json.dumps(values, indent=indent)[:-step])


def test_a_gzipped_file_may_unpack_to_the_limit_and_past_it_the_message_says_what_to_do(t, owner, monkeypatch):
    plain = exported(t.campaign)
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", len(plain))
    import_campaign(gzip.compress(plain), owner)
    with pytest.raises(RulesError, match=r"unpacks to more than the limit .* unpack it yourself"):
        import_campaign(gzip.compress(plain + b" "), owner)
    import_campaign(plain + b" ", owner)
    assert Campaign.objects.count() == 3


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [
        (b"", b"\0", "“{” was expected"),
        (b"{", b" ", "passes the limit"),
        (b'{"log":["', b"a", "passes the limit"),
        (b'{"log":[', b"0,", "Entry 1 of the log"),
        (b'{"characters":[', b'"abc",', "passes the limit"),
    ],
)
def test_a_small_file_that_unpacks_to_nonsense_is_refused_before_much_of_it_is_read(
    owner, monkeypatch, start, filler, cause
):
    monkeypatch.setattr(json_stream, "MAX_VALUE", 100_000)
    # Read to its end, this would be refused for its size.
    monkeypatch.setattr(unpacking, "MAX_UNPACKED", 1_000_000)
    with pytest.raises(RulesError, match=cause):
        import_campaign(gzip.compress(start + filler * 2_000_000), owner)


def test_a_long_log_is_never_held_in_memory(t, owner, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 5)
    monkeypatch.setattr("combat.archive.batches.ROWS", 5)
    monkeypatch.setattr(importing, "IN_MEMORY", 1)
    whole = json.loads(exported(t.campaign))
    note, whole["log"] = whole["log"][2], []
    for seq in range(1, 401):
        body = note["body"] | {"card": f"c{seq}", "version": f"c{seq}", "report": {"text": "x" * 25_000}}
        whole["log"].append(note | {"seq": seq, "thread": seq, "ref": f"c{seq}", "body": body})
    plain = json.dumps(whole).encode()
    tracemalloc.start()
    try:
        assert import_campaign(plain, owner).entry_set.count() == 400
        assert tracemalloc.get_traced_memory()[1] < len(plain) / 3
    finally:
        tracemalloc.stop()


def test_a_damaged_file_is_refused_with_the_cause(t, owner):
    plain = exported(t.campaign)
    packed = gzip.compress(plain)
    for content, cause in (
        (packed[:-20], "the gzipped file is damaged or cut short"),
        (packed[:-8] + bytes(8), "the gzipped file is damaged or cut short"),
        (gzip.compress(b""), "at line 1, it is cut short"),
        (plain + b"{}", "more follows its end"),
        (plain.replace(b'"seq":2,', b'"seq":2,,'), "at line 3, it is damaged"),
        (plain.replace(b'"log":', b'"journal":'), "it has no log"),
        (plain.replace(b'"log":', b'"log":[],"log":'), "it has “log” twice"),
        (plain.replace(b'"max_hp":50', b'"max_hp":' + b"[" * 30 + b"]" * 30, 1), "nested too deeply"),
        (plain.replace(b'"rest":"long"', b'"rest":"nap"'), "Entry 4 .* has no rest called “nap”"),
        (plain.replace(b'"sides":20', b'"sides":-1'), "Entry 2 .* dice is out of range"),
        (plain.replace(b'"defense":0', b'"defense":' + b"9" * 400), "Entry 2 .* effects is out of range"),
        (plain.replace(b'"targets":["%s"]' % t.ogre.key.encode(), b'"targets":[]'), "Entry 2 .* a target is missing"),
        (plain.replace(b'"attack","actor":"%s"' % t.ana.key.encode(), b'"attack","actor":""'), "nobody makes its roll"),
        (plain.replace(b'"target":"%s"' % t.ogre.key.encode(), b'"target":"x"'), "Entry 2 .* does not describe"),
        (plain.replace(b'"ref":"', b'"ref":"a","was":"'), "Entry 2 .* the same key"),
    ):
        assert content != plain, cause
        with pytest.raises(RulesError, match=cause):
            import_campaign(content, owner)
    assert Campaign.including_set_aside.count() == 1


def test_an_import_is_renamed_only_when_its_gm_already_has_that_name(t, owner, django_user_model):
    content, other = exported(t.campaign), django_user_model.objects.create_user("other", is_staff=True)
    names = [import_campaign(content, each).name for each in (other, owner, owner)]
    assert names == ["The Sunken Road", "The Sunken Road (imported)", "The Sunken Road (imported 2)"]
    edit(t.campaign, name="A" * 60)
    make_campaign(other, "psr", "a" * 60)
    assert import_campaign(exported(t.campaign), other).name == "A" * 49 + " (imported)"


def test_the_admin_names_what_needs_repair_and_the_sheet_is_kept_as_it_came(t):
    reply = upload(t.gm, exported(t.campaign).replace(b'"max_hp":50', b'"max_hp":-1'))
    assert "Needs repair. Ogre: max_hp: “-1” is out of range" in reply.text
    assert Campaign.objects.latest("pk").characters.get(name="Ogre").sheet["max_hp"] == -1


def test_a_null_that_an_older_release_stored_is_imported_as_a_mark(t, owner):
    content = exported(t.campaign).replace(b'"max_hp":50', b'"max_hp":50,"immune":["a\\u0000","b\\\\u0000"]')
    moved = import_campaign(content, owner)
    assert scene_of(moved.pk).members[t.ogre.key].sheet.immune == ("a\ufffd", "b\\u0000")
