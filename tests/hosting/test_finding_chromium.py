"""On a machine with no Chromium, the browser tests get one or say how to."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import Error

from tests.browser import chromium


@pytest.fixture
def playwright(monkeypatch, tmp_path):
    """It can start a browser that is a file, or one of its `channels`."""

    def launch(args, executable_path="", channel=""):
        if channel in channels or Path(executable_path).is_file():
            return channel or executable_path
        raise Error("There is no such browser.")

    channels = []
    monkeypatch.setattr(shutil, "which", lambda name: None)
    monkeypatch.setattr(subprocess, "run", lambda *args, **settings: (tmp_path / "own").touch())
    return SimpleNamespace(chromium=SimpleNamespace(launch=launch, executable_path=tmp_path / "own"), channels=channels)


def test_edge_will_do_and_nothing_is_downloaded(playwright):
    playwright.channels.append("msedge")
    assert chromium.launch(playwright) == "msedge"
    assert not playwright.chromium.executable_path.exists()


def test_with_none_installed_one_is_downloaded(playwright):
    assert chromium.launch(playwright) == str(playwright.chromium.executable_path)


def test_if_none_can_be_downloaded_it_says_what_to_install(playwright, monkeypatch):
    def offline(command, **settings):
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "run", offline)
    with pytest.raises(chromium.NoChromium, match="apt install chromium"):
        chromium.launch(playwright)
