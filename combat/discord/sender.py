"""One thread in each server process that works through every webhook. No roll ever calls it: it polls."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.db import Error, connection

from ..models import LogPosition
from . import client, leases
from .client import Answer
from .leases import Lease

POLL_SECONDS = 0.5
RENEW_SECONDS = leases.LEASE_TIME.total_seconds() / 3
AT_ONCE = 8
"""Requests, each to another webhook. Their threads never touch the database."""
STOP_SECONDS = 2
"""For requests under way. One whose answer is not recorded is made again, which can double a message."""
logger = logging.getLogger(__name__)


class Sender(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="discord", daemon=True)
        self._requests = ThreadPoolExecutor(AT_ONCE, "discord-request")
        self._under_way: dict[Future[Answer], Lease] = {}
        self._answered = threading.Event()
        self._stopping = False
        self._renewed = time.monotonic()

    def stop(self) -> None:
        self._stopping = True
        self._answered.set()
        self.join(STOP_SECONDS)

    def run(self) -> None:
        while not self._stopping or self._under_way:
            self._answered.clear()
            try:
                self._record_answers()
                self._make_requests()
            except Error as error:
                logger.warning("Lost the database while posting to Discord; reconnecting. %s", type(error).__name__)
                connection.close()
            self._answered.wait(POLL_SECONDS)
        self._requests.shutdown()
        connection.close()

    def _record_answers(self) -> None:
        for request in [each for each in self._under_way if each.done()]:
            leases.finish(self._under_way[request], _answer_to(request))
            del self._under_way[request]
        if time.monotonic() > self._renewed + RENEW_SECONDS:
            for lease in self._under_way.values():
                leases.renew(lease)
            self._renewed = time.monotonic()

    def _make_requests(self) -> None:
        busy = {lease.webhook.pk for lease in self._under_way.values()}
        for webhook_id in leases.with_work_to_do():
            # No request is queued, or its card could be made secret while it waited.
            if self._stopping or len(self._under_way) == AT_ONCE:
                return
            if webhook_id not in busy and (lease := _begin(webhook_id)):
                request = self._requests.submit(client.send, lease.webhook.address, lease.step)
                self._under_way[request] = lease
                request.add_done_callback(lambda _: self._answered.set())


def _begin(webhook_id: int) -> Lease | None:
    try:
        return leases.begin(webhook_id)
    except LogPosition.DoesNotExist:
        return None
    except Error:
        raise
    except Exception:
        # One campaign's fault must not end the thread that serves them all.
        logger.exception("Could not make the messages for Discord; trying again in a minute.")
        leases.set_aside(webhook_id)
        return None


def _answer_to(request: Future[Answer]) -> Answer:
    if error := request.exception():
        # Only its name, since its text could hold the address.
        return Answer("outage", f"The request to Discord failed unexpectedly ({type(error).__name__}).")
    return request.result()
