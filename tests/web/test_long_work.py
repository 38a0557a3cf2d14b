"""Importing and deleting a campaign take many short transactions, and nobody sees it in between."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from characters.models import Campaign, Character, Fight, FightFoe, Seat, Weapon
from combat.archive import batches, importing, saving, set_aside
from combat.archive.export import pack
from combat.archive.importing import import_campaign
from combat.archive.verify import differences
from combat.log import writer
from combat.log.scene import scene_of
from combat.management.naming import campaigns_named
from combat.models import Checkpoint, Entry, LogPosition
from combat.rules.errors import RulesError

from .party import Party

pytestmark = pytest.mark.django_db(transaction=True)

ROWS = 3
MODELS = (Campaign, Character, Weapon, Seat, Fight, FightFoe, Entry, Checkpoint, LogPosition)


@pytest.fixture
def t(owner, dice, monkeypatch):
    """Ten entries, the last of which undoes the first."""
    monkeypatch.setattr(batches, "ROWS", ROWS)
    monkeypatch.setattr(writer, "CHECKPOINT_EVERY", 2)
    party = Party(owner)
    FightFoe.objects.create(fight=Fight.objects.create(campaign=party.campaign, name="Cellar"), character=party.goblin)
    for _ in range(9):
        assert party.anas.attack(party.ogre) == ""
    assert party.gm.tap("Undo", 0) == ""
    party.export = b"".join(pack(party.campaign.pk))
    return party


def rows():
    return {model.__name__: model._base_manager.count() for model in MODELS}


@contextmanager
def transactions():
    """For each, the rows that it changed in each table, and its reads of the log under "log read"."""
    found, inside = [], False

    def note(execute, sql, params, many, context):
        nonlocal inside
        result = execute(sql, params, many, context)
        if connection.in_atomic_block and not inside:
            found.append(Counter())
            inside = True

            def ended():
                nonlocal inside
                inside = False

            # First among the hooks, since another may start the next transaction.
            connection.run_on_commit.insert(0, (set(), ended, False))
        if change := re.match(r'(INSERT INTO|DELETE FROM) "((?:combat|characters)_\w+)"', sql):
            assert inside
            # SQLite has not counted what it inserts until the new ids have been fetched.
            uncounted = connection.vendor == "sqlite" and "INSERT" in change[1]
            found[-1][change[2]] += sql.count("(%s") if uncounted else context["cursor"].rowcount
        elif inside and re.match(r'SELECT .*"combat_entry"\."body"', sql):
            found[-1]["log read"] += 1
        return result

    with connection.execute_wrapper(note):
        yield found


def assert_short(found):
    whole = sum(found, Counter())
    assert (whole["combat_entry"], whole["characters_character"], whole["log read"]) == (10, 4, 0)
    assert max(count for each in found for count in each.values()) == ROWS


def test_an_import_writes_few_rows_in_each_transaction_and_tries_its_cards_outside_any(t, owner):
    with transactions() as found:
        moved = import_campaign(t.export, owner)
    assert_short(found)
    assert (differences(moved.pk), scene_of(moved.pk).state) == ([], scene_of(t.campaign.pk).state)
    assert moved.checkpoint_set.count() == 5


def test_long_entries_make_smaller_batches(t, owner, monkeypatch):
    monkeypatch.setattr(saving, "MAX_BATCH_TEXT", 1)
    with transactions() as found:
        import_campaign(t.export, owner)
    assert max(each["combat_entry"] for each in found) == 1


def test_on_sqlite_each_transaction_queues_and_then_leaves_the_lock_free_for_as_long(monkeypatch):
    events, clock = [], iter([10.0, 10.25])

    @contextmanager
    def queue():
        events.append("queued")
        yield
        events.append("left")

    class Time:
        monotonic, sleep = clock.__next__, events.append

    monkeypatch.setattr(batches, "writers_queue", queue)
    monkeypatch.setattr(batches, "time", Time)
    with batches.short_transaction():
        events.append(connection.in_atomic_block)
    assert events == ["queued", True, "left", *([0.25] if connection.vendor == "sqlite" else [])]


def elsewhere(look):
    """As another request would, on a connection of its own."""

    def run():
        try:
            return look()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def test_until_an_import_ends_nobody_can_see_it_and_other_tables_play_on(t, owner, monkeypatch, django_user_model):
    def look():
        half = Campaign.including_set_aside.latest("pk")
        django_user_model.objects.create_superuser("first")
        set_aside.sweep()
        half.refresh_from_db()
        assert (half.owner, half.entry_set.count()) == (None, 10)
        assert campaigns_named("The Sunken Road") == [t.campaign]
        for path in (half.join_path, half.tv_path, half.get_absolute_url()):
            assert t.gm.get(path).status_code == 404
        assert t.gm.get("/admin/characters/character/").context["cl"].result_count == 4
        assert t.anas.attack(t.goblin) == ""

    monkeypatch.setattr(importing, "try_out", lambda _: elsewhere(look))
    moved = import_campaign(t.export, owner)
    assert t.campaign.entry_set.count() == 11
    assert t.gm.get(moved.get_absolute_url()).status_code == Client().get(moved.join_path).status_code == 200


def fail_with(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("error", [RulesError("No."), KeyboardInterrupt(), OperationalError("disk is full")])
def test_an_import_that_fails_at_the_end_leaves_no_row(t, owner, monkeypatch, error):
    before = rows()
    monkeypatch.setattr(importing, "try_out", fail_with(error))
    with pytest.raises(type(error)):
        import_campaign(t.export, owner)
    assert rows() == before


def age(by):
    Campaign.including_set_aside.exclude(set_aside_at=None).update(set_aside_at=timezone.now() - by)


def test_what_a_crash_leaves_stays_unseen_and_a_later_import_sweeps_it_up(t, owner, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(importing, "try_out", fail_with(SystemExit()))
        crash.setattr(importing, "discard", lambda _: None)
        with pytest.raises(SystemExit):
            import_campaign(t.export, owner)
    assert (list(Campaign.objects.all()), Entry.objects.count()) == ([t.campaign], 20)
    age(set_aside.ABANDONED_AFTER)
    moved = import_campaign(t.export, owner)
    assert (set(Campaign.including_set_aside.all()), Entry.objects.count()) == ({t.campaign, moved}, 20)


def test_an_import_that_was_taken_for_crashed_does_not_come_back_in_part(t, owner, monkeypatch):
    def sleep_through_a_sweep(_):
        age(set_aside.ABANDONED_AFTER)
        elsewhere(set_aside.sweep)

    before = rows()
    monkeypatch.setattr(importing, "try_out", sleep_through_a_sweep)
    with pytest.raises(RulesError, match="given up"):
        import_campaign(t.export, owner)
    assert rows() == before


@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_a_campaign_counts_its_log_and_deletes_few_rows_in_each_transaction(t, owner, from_the_list):
    other = import_campaign(t.export, owner)
    path, data = f"/admin/characters/campaign/{t.campaign.pk}/delete/", {}
    if from_the_list:
        path, data = "/admin/characters/campaign/", {"action": "delete_selected", "_selected_action": t.campaign.pk}
    with transactions() as found:
        assert "Log entries: 10" in t.gm.client.post(path, data).text
        assert t.gm.client.post(path, data | {"post": "yes"}).status_code == 302
    assert_short(found)
    assert (list(Campaign.including_set_aside.all()), differences(other.pk)) == ([other], [])
    assert list(rows().values()) == [1, 4, 4, 0, 1, 1, 10, 5, 1]


def test_a_campaign_whose_deletion_was_cut_short_is_gone_for_everyone(t, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(set_aside, "sweep", lambda: None)
        t.gm.client.post(f"/admin/characters/campaign/{t.campaign.pk}/delete/", {"post": "yes"})
    assert Entry.objects.count() == 10
    assert [each.get().status_code for each in (t.gm, t.anas, t.tv)] == [404, 302, 404]
    assert Client().get(t.campaign.join_path).status_code == 404
    set_aside.sweep()
    assert set(rows().values()) == {0}


def test_exporting_and_verifying_take_no_lock(t):
    with transactions() as found:
        for path in ("export.json", "export.json.gz", "export.csv", "export.md", "recap/"):
            assert t.gm.get(path).status_code == 200
        assert differences(t.campaign.pk) == []
    assert found == []
