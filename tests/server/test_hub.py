"""The hub alone, over a stand-in for the log."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from characters.access import Viewer
from combat.live import hub
from combat.live.threads import Threads
from combat.live.updates import Ticket

from .hosts import PATIENCE


def test_a_crowd_catches_up_a_few_at_a_time_and_a_write_in_between_is_not_overlooked(monkeypatch):
    sizes = []

    def read(campaign_id, tickets):
        """Another process writes after each read, so each finds a later version."""
        sizes.append(len(tickets))
        return [b"cards"] * len(tickets), len(sizes)

    async def crowd():
        held = hub.Hub(Threads(1))
        streams = [held.events(Ticket(Viewer("tv", 7, "code"), 0)) for _ in range(20)]
        events = await asyncio.gather(*map(anext, streams))
        return events, held.versions[7]

    monkeypatch.setattr(hub, "_read", read)
    # On a thread, as the browser tests may have left an event loop on this one.
    with ThreadPoolExecutor(1) as thread:
        events, version = thread.submit(asyncio.run, crowd()).result(PATIENCE)
    assert (events, sizes, version) == ([b"cards"] * 20, [8, 8, 4], 1)
