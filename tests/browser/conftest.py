"""The real gateway on loopback, in a thread, so that tests can use the database and load the dice.

Every page that a test opens is watched: a console error or a request to another host fails the test.
"""

import os
import threading
from urllib.parse import urlsplit

import pytest
import uvicorn
from django.core.wsgi import get_wsgi_application
from django.test import Client
from playwright.sync_api import Error, expect, sync_playwright

from combat.live.gateway import Gateway
from config.hosting.server import listen

from . import chromium
from .wifi import weak_wifi

PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1366, "height": 768}
TV = {"width": 1920, "height": 1080}

PATIENCE = 15_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        try:
            launched = chromium.launch(playwright)
        except (chromium.NoChromium, Error) as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The browser tests need Chromium. {error}")
        yield launched
        launched.close()


@pytest.fixture
def origin(transactional_db):
    gateway, listener = Gateway(get_wsgi_application()), listen("127.0.0.1", 0)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets=None):
            gateway.close()
            await super().shutdown(sockets)

    server = Server(uvicorn.Config(gateway, lifespan="off", log_config=None, timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    yield f"http://{chromium.HOST}:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


class Screens:
    """Opens browsers, each with cookies of its own."""

    def __init__(self, browser, origin):
        self._browser, self.origin = browser, origin
        self.contexts, self.faults = [], []
        self.expected_faults = []
        """Parts of console errors that a test brings about on purpose, such as by going offline."""

    def open(self, path, size=PHONE, user=None, **settings):
        touch = size["width"] < 600
        context = self._browser.new_context(viewport=size, base_url=self.origin, has_touch=touch, **settings)
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("request", self._check_host)
        if user:
            client = Client()
            client.force_login(user)
            context.add_cookies([{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": self.origin}])
        page = context.new_page()
        page.goto(path)
        return page

    def player(self, campaign, name, size=PHONE, **settings):
        page = self.open(campaign.join_path, size, **settings)
        page.get_by_role("main").get_by_role("button", name=name, exact=True).click()
        return self._live(page) if settings.get("java_script_enabled", True) else page

    def gm(self, campaign, size=LAPTOP, **settings):
        return self._live(self.open(campaign.get_absolute_url(), size, campaign.owner, **settings))

    def tv(self, campaign, **settings):
        return self._live(self.open(campaign.tv_path, TV, **settings))

    def _live(self, page):
        expect(page.locator("body[data-live]")).to_be_attached()
        return page

    def _check_host(self, request):
        if urlsplit(request.url).hostname not in (chromium.HOST, chromium.AWAY_HOST, None):
            self.faults.append(f"A request to another host: {request.url}")


@pytest.fixture
def screens(browser, origin):
    opened = Screens(browser, origin)
    yield opened
    faults = [fault for fault in opened.faults if not any(part in fault for part in opened.expected_faults)]
    for context in opened.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def wifi(screens):
    with weak_wifi(screens) as weak:
        yield weak
