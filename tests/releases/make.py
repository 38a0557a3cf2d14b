"""Plays an evening in each ruleset, and keeps the database and the exports as this release's fixtures.

    uv run python -m tests.releases.make

Run it just before a release. The folders of earlier releases are never made again.
"""

import gzip
import json
import os
import random
import tempfile
from importlib.metadata import version
from pathlib import Path

import django


def play(campaign):
    from characters.models import Fight
    from tests.web.people import gm, player

    hero, friend = campaign.characters.filter(role="pc")[:2]
    foe = campaign.characters.filter(role="npc", starts="table").first()
    rules, master, phone, other = campaign.rules, gm(campaign), player(hero), player(friend)
    fight = Fight.objects.create(campaign=campaign, name="The second wave")
    fight.foes.create(character=campaign.characters.filter(role="npc", starts="reserve").first(), count=2, hidden=True)

    def send(person, path, **changes):
        problem = person.submit(path, **changes)
        assert not problem, f"{rules.key}, {path}: {problem}"

    send(master, f"effect/?character={hero.key}", name="Bless", attack="1d4")
    send(phone, "attack/")
    send(master, master.offer("Fix…"), **{"verdict-0": "hit"})
    send(master, master.offer("Undo"))
    send(master, master.offer("Redo"))
    send(other, "attack/", secrecy="gm")
    send(master, master.offer("Reveal"))
    send(phone, "dice/", dice="2d6+3", real="on")
    assert not phone.throw(3, 5)
    send(other, "check/", check=next(each.key for each in rules.checks if not each.offered))
    send(phone, "note/", text="Ein Luftzug von der Nordtür.")
    send(master, f"adjust/?character={hero.key}", amount="1")
    undo_later = master.offer("Undo")
    send(master, f"show/?character={foe.key}&how=defense")
    send(master, "add-foes/", count=2)
    send(master, "start-fight/")
    for _ in range(8):
        # The rules may refuse some of these, as at any table.
        for person in (phone, other, master):
            person.submit("attack/")
        master.submit("next-turn/")
    send(master, "end-fight/")
    # Far enough for a checkpoint, and then a correction behind it.
    while campaign.entry_set.count() < 55:
        send(phone, "dice/", dice="4d6kh3")
    send(master, undo_later)
    send(master, "new-session/")
    send(master, "rest/")


def make(folder):
    from django.contrib.auth.models import User
    from django.contrib.sessions.models import Session
    from django.db import connection

    from characters.demo import add_demo
    from characters.library.stock import stock
    from characters.models import Campaign
    from combat.archive.export import pack
    from combat.archive.verify import differences
    from combat.rules.dice import throwing as dice
    from config.hosting.backups import back_up
    from config.hosting.database import migrate

    from .facts import PASSWORD, facts_of

    dice._SYSTEM = random.Random(20)
    migrate()
    owner = User.objects.create_superuser("gm", password=PASSWORD)
    stock(owner.pk)
    add_demo()
    files, facts = {}, {"library": owner.librarycreature_set.count(), "campaigns": {}}
    for campaign in Campaign.objects.order_by("pk"):
        play(campaign)
        assert not differences(campaign.pk)
        facts["campaigns"][campaign.ruleset] = facts_of(campaign)
        files[f"{campaign.ruleset}.json"] = b"".join(pack(campaign.pk))
    Session.objects.all().delete()
    connection.cursor().execute("VACUUM")
    files["tohit.sqlite3"] = back_up().read_bytes()

    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")
    print(f"Wrote {len(files) + 1} files to {folder}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("TOHIT_PUBLIC_URL", None)
        os.environ.update(
            TOHIT_DATA_DIR=data, TOHIT_ALLOWED_HOSTS="testserver", DJANGO_SETTINGS_MODULE="config.settings"
        )
        django.setup()
        make(Path(__file__).parent / version("tohit"))
