"""Imports an exported campaign, and keeps it only if every screen can show it."""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from django.contrib.auth.models import User
from django.db import Error as DatabaseError

from characters.models import Campaign, being_imported

from . import saving
from .log_on_disk import LogOnDisk
from .set_aside import discard, sweep
from .trial import try_out
from .unpacking import needing_repair, unpack

IN_MEMORY = 1024 * 1024
"""A shorter log never touches the disk."""


def import_campaign(content: bytes | IO[bytes], owner: User, warn: Callable[[str], object] | None = None) -> Campaign:
    """Raises RulesError or OSError, and then nothing is kept. `warn` is told of each sheet that needs repair."""
    sweep()
    with tempfile.SpooledTemporaryFile(IN_MEMORY) as scratch:
        log = LogOnDisk(scratch)
        exported, portraits = unpack(io.BytesIO(content) if isinstance(content, bytes) else content, log)
        campaign = saving.begin(exported)
        with _kept_only_if_whole(campaign):
            saving.save_characters(campaign, exported, portraits)
            saving.save_log(campaign, log)
            try_out(campaign)
            saving.finish(campaign, owner)
    if warn:
        for problem in needing_repair(exported):
            warn(f"Needs repair. {problem}")
    return campaign


@contextmanager
def _kept_only_if_whole(campaign: Campaign) -> Iterator[None]:
    before = being_imported.set(campaign.pk)
    try:
        yield
    except BaseException:
        # If it is the database that has failed, a later sweep does this.
        with suppress(DatabaseError):
            discard(campaign.pk)
        raise
    finally:
        being_imported.reset(before)
