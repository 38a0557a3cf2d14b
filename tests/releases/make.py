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

ONLY_IN = {"spells with slots": ("5e", "bg3"), "tag teams": ("daggerheart",), "objects attacked": ("psr",)}
"""Everything else that facts.py looks for must have happened in every ruleset."""


def check_that_everything_happened(ruleset, found):
    missing = [name for name, examples in found.items() if not examples and ruleset in ONLY_IN.get(name, [ruleset])]
    assert not missing, f"The evening in {ruleset} lacks: {', '.join(missing)}"


def make(folder):
    from axes.models import AccessLog
    from django.contrib.auth.models import User
    from django.contrib.sessions.models import Session
    from django.db import connection
    from django.test import override_settings

    from characters.library.stock import stock
    from characters.models import Campaign
    from combat.archive.export import pack
    from combat.archive.verify import differences
    from combat.rules.dice import throwing as dice
    from combat.scripted.demo import open_demo
    from config.hosting.backups import back_up
    from config.hosting.database import migrate

    from .evening import Evening
    from .facts import NOWHERE, PASSWORD, details_of, facts_of, kept_on_the_server

    dice._SYSTEM = random.Random(20)
    migrate()
    owner = User.objects.create_superuser("gm", password=PASSWORD)
    second_gm = User.objects.create_user("sam", password=PASSWORD, is_staff=True)
    stock(owner.pk)
    open_demo()
    campaigns = list(Campaign.objects.order_by("pk"))
    for campaign in campaigns:
        assert campaign.entry_set.exists(), f"The demo of {campaign.ruleset} has no opening"
        with override_settings(DISCORD_ORIGIN=NOWHERE):
            Evening(campaign, second_gm).play()

    files, facts, details = {}, {"library": owner.librarycreature_set.count(), "campaigns": {}}, {}
    for campaign in campaigns:
        assert not differences(campaign.pk)
        found, exported, kept = facts_of(campaign), details_of(campaign), kept_on_the_server(campaign)
        check_that_everything_happened(campaign.ruleset, found | exported | kept)
        facts["campaigns"][campaign.ruleset] = found
        details[campaign.ruleset] = {"exported": exported, "on the server": kept}
        files[f"{campaign.ruleset}.json"] = b"".join(pack(campaign.pk))
    AccessLog.objects.all().delete()
    Session.objects.all().delete()
    connection.cursor().execute("VACUUM")
    files["tohit.sqlite3"] = back_up().read_bytes()

    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")
    (folder / "details.json").write_text(json.dumps(details) + "\n")
    print(f"Wrote {len(files) + 2} files to {folder}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("TOHIT_PUBLIC_URL", None)
        os.environ.update(
            TOHIT_DATA_DIR=data, TOHIT_ALLOWED_HOSTS="testserver", DJANGO_SETTINGS_MODULE="config.settings"
        )
        django.setup()
        make(Path(__file__).parent / version("tohit"))
