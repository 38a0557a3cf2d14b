import io
import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from characters.library import srd
from characters.library.models import LibraryCreature
from characters.models import Character, Weapon
from tests.building import make_campaign

from .reading import FILES, shared, text_of

FOES = FILES / "foes.csv"


def run(*arguments):
    said = io.StringIO()
    call_command(*map(str, arguments), stdout=said, stderr=said)
    return said.getvalue()


def tohit(folder, *arguments, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"TOHIT_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "config.settings"}
    command = [sys.executable, "-c", "from config.cli import main; raise SystemExit(main())", "import", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, cwd=FILES.parents[2], **settings)


def test_a_dry_run_needs_no_database_and_marks_its_guesses(tmp_path):
    done = tohit(tmp_path, "-", "--ruleset", "5e", "--dry-run", "--json", input="Name,AC,HP,Damage\nEel,12,9,1D6+2\n")
    (eel,) = json.loads(done.stdout)
    assert (done.returncode, eel["name"], eel["role"], eel["defense"], eel["max_hp"]) == (0, "Eel", "npc", 12, 9)
    assert eel["attacks"][0].items() >= {"to_hit": None, "guessed_to_hit": 4, "damage": "1d6+2"}.items()
    assert not list(tmp_path.glob("*.sqlite3"))


def test_importing_before_there_is_a_database_says_what_to_do(tmp_path):
    done = tohit(tmp_path, FOES, "--campaign", "Any")
    assert done.returncode == 1
    assert "tohit migrate" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_dry_run_shows_its_workings_and_saves_nothing(campaign):
    said = run("import", FILES / "actor.json", "--campaign", campaign.key, "--dry-run")
    assert "Defense 17: Scale Mail 14 + Dexterity 2 + Ward 1" in said
    assert not Character.objects.exists()


def test_importing_twice_updates(campaign):
    assert "3 added, 0 updated" in run("import", FOES, "--campaign", campaign.name.lower())
    assert "0 added, 3 updated" in run("import", FOES, "--campaign", campaign.pk)
    assert (Character.objects.count(), Weapon.objects.count()) == (3, 4)


def test_one_broken_row_saves_nothing_unless_it_is_skipped(campaign, tmp_path):
    (path := tmp_path / "foes.csv").write_text(text_of("foes.csv") + "Eel,1,tough,9", "utf-8")
    with pytest.raises(CommandError, match="1 could not be read, so nothing was saved"):
        run("import", path, "--campaign", campaign.key)
    assert not Character.objects.exists()
    assert "Row 5 (Eel)" in run("import", path, "--campaign", campaign.key, "--skip-broken")
    assert Character.objects.count() == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([FOES, "--dry-run"], "Name the rules"),
        ([FOES, "--ruleset", "5e"], "Say where it goes"),
        ([FOES, "--ruleset", "6e", "--dry-run"], "Unknown ruleset"),
        ([FOES, "--campaign", "Twin"], "2 campaigns are called"),
        ([FOES, "--campaign", "The Sunken Road", "--ruleset", "psr"], "uses the ruleset 5e"),
        ([FOES, "--ruleset", "5e", "--library", "nobody"], "No GM has"),
        ([FOES, "--ruleset", "5e", "--dry-run", "--map", "Life=max_hp"], "Unknown column"),
        ([FOES, "--ruleset", "5e", "--dry-run", "--map", "HP=ignore"], "Map a column with --map"),
        ([FILES, "--ruleset", "5e", "--dry-run"], "Cannot read"),
    ],
)
def test_bad_arguments_name_their_cause(campaign, owner, arguments, message):
    make_campaign(owner, "5e", "Twin"), make_campaign(owner, "psr", "Twin")
    with pytest.raises(CommandError, match=message):
        run("import", *arguments)


def test_the_srd_is_fetched_with_progress_and_its_credit(owner, mirror):
    said = run("fetch_srd", "--library", "owner")
    assert "100%" in said
    assert "Creative Commons Attribution 4.0" in said
    assert list(LibraryCreature.objects.values_list("name", "source")) == [("Salt Crab", srd.SOURCE)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "the server answered 404"),
        ({"body": b"[]"}, "does not match the checksum"),
        ({"body": b" " * 100_000}, "does not match the checksum"),
        ({"pause": 30}, "fell silent"),
        ({"pause": 0.15}, "took more than|fell silent"),
    ],
)
def test_a_failed_fetch_saves_nothing_and_says_how_to_upload_the_file(owner, mirror, monkeypatch, fault, cause):
    vars(mirror).update(fault)
    monkeypatch.setattr(srd, "SECONDS", 0.3 if "pause" in fault else 60)
    with pytest.raises(CommandError, match=f"(?:{cause}).*upload it"):
        run("fetch_srd", "--library", "owner")
    assert not LibraryCreature.objects.exists()


def test_the_checksum_is_that_of_the_real_file():
    assert srd.is_the_srd(shared("srd/5e/5e-SRD-Monsters.json").read_bytes())


def test_the_role_flag_overrules_the_file_and_makes_no_twins(campaign):
    run("import", FOES, "--campaign", campaign.key)
    assert "Bog Rat (pc)" in run("import", FOES, "--campaign", campaign.key, "--role", "pc", "--dry-run")
    run("import", FOES, "--campaign", campaign.key, "--role", "pc")
    assert [each.role for each in campaign.characters.all()] == ["pc"] * 3


def test_a_dry_run_says_what_will_run(db, tmp_path):
    block = "Eel\nSmall beast\nArmor Class 12\nHit Points 9\nActions\nMultiattack. The eel makes two bite attacks.\n"
    block += "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage.\n"
    block += "Sting. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage, and "
    block += "the target must succeed on a DC 11 Strength saving throw or be knocked prone."
    (path := tmp_path / "eel.txt").write_text(block, "utf-8")
    said = run("import", path, "--ruleset", "5e", "--dry-run")
    assert [line.strip() for line in said.splitlines() if "Will run" in line] == [
        "Will run Sting: Melee attack, +4 to hit: 1d4+2 piercing damage. "
        "Then a DC 11 Strength save, or Prone until removed.",
        "Will run Multiattack: Uses Bite × 2.",
    ]
