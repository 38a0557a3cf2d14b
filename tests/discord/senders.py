"""Starts real senders, and sees that they end."""

import threading
from contextlib import contextmanager

from combat.discord import sender
from tests.server.hosts import PATIENCE


@contextmanager
def senders(count=1):
    started = [sender.Sender() for _ in range(count)]
    for each in started:
        each.start()
    try:
        yield
    finally:
        for each in started:
            each.stop()
            each.join(PATIENCE)
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("discord")]
