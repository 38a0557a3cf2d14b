"""Which of Django's jobs runs when, and on which thread."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from combat.live import threads
from combat.live.threads import Threads

from .hosts import PATIENCE


def run(scenario):
    # On a thread, as the browser tests may have left an event loop on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(scenario(), PATIENCE)).result()


@pytest.fixture
def every_job_is_quick(monkeypatch):
    monkeypatch.setattr(threads, "QUICK_SECONDS", PATIENCE)


def test_quick_jobs_share_one_thread(every_job_is_quick):
    async def crowd():
        held = Threads(4)
        return await asyncio.gather(*(held.answer(threading.get_ident) for _ in range(20)))

    assert len(set(run(crowd))) == 1


def test_streams_are_fed_before_the_requests_that_wait(every_job_is_quick):
    order = []

    async def crowd():
        held = Threads(4)
        requests = [held.answer(partial(order.append, number)) for number in range(4)]
        await asyncio.gather(*requests, held.feed(partial(order.append, "cards")))

    run(crowd)
    assert order == [0, "cards", 1, 2, 3]


def test_a_slow_request_holds_up_no_other_and_streams_are_fed_when_all_are_stuck():
    async def stuck():
        held, freed = Threads(2), threading.Event()
        slow = [asyncio.ensure_future(held.answer(partial(freed.wait, PATIENCE)))]
        answers = [await held.answer(lambda: "page"), await held.answer(lambda: "page")]
        slow.append(asyncio.ensure_future(held.answer(partial(freed.wait, PATIENCE))))
        answers += [await held.feed(lambda: "cards"), await held.feed(lambda: "cards")]
        freed.set()
        return answers + await asyncio.gather(*slow)

    assert run(stuck) == ["page", "page", "cards", "cards", True, True]


def test_nothing_waits_behind_a_job_that_was_given_up_or_that_failed():
    async def given_up():
        held, freed = Threads(1), threading.Event()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(held.answer(partial(freed.wait, 2 * PATIENCE)), 2 * threads.QUICK_SECONDS)
        with pytest.raises(ZeroDivisionError):
            await held.answer(lambda: 1 / 0)
        await held.answer(freed.set)
        return freed.is_set()

    assert run(given_up)
