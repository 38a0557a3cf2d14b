"""Finds a Chromium to drive."""

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error

HOST = "table.test"
"""Phones reach ToHit over plain HTTP, where browsers withhold APIs that they allow on localhost."""
AWAY_HOST = "away.test"
"""The name of the stand-in for a tunnel."""
FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP {AWAY_HOST} 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
INSTALL_SECONDS = 600
HOW_TO_GET_ONE = (
    "Install Chromium or Chrome (on Debian, `sudo apt install chromium`), or run `uv run playwright install"
    " --with-deps chromium`, and then run the tests again."
)


class NoChromium(Exception):
    pass


def launch(playwright):
    """The machine's own browser if one will start, or else Playwright's, which is downloaded the first time."""
    for settings in _installed():
        with suppress(Error):
            return playwright.chromium.launch(args=FLAGS, **settings)
    try:
        return playwright.chromium.launch(args=FLAGS, executable_path=_download(playwright))
    except subprocess.SubprocessError as error:
        raise NoChromium(f"None is installed that starts, and none could be downloaded. {HOW_TO_GET_ONE}") from error
    except Error as error:
        raise NoChromium(f"The one that was downloaded does not start. {HOW_TO_GET_ONE}") from error


def _installed():
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    # On macOS and Windows browsers are not on the path, and Playwright knows where to look.
    return [*({"executable_path": path} for path in on_path), {"channel": "chrome"}, {"channel": "msedge"}]


def _download(playwright):
    own = Path(playwright.chromium.executable_path)
    if not own.exists():
        command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
        subprocess.run(command, check=True, capture_output=True, timeout=INSTALL_SECONDS)
    return str(own)
