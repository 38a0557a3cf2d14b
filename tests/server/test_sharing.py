"""How the gateway shares its threads and its room for uploads, in front of a stand-in for Django."""

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.http import HttpResponse
from django.urls import reverse

from combat.live import gateway
from combat.live.gateway import CAMPAIGN_IMPORT, MAX_BODY, MAX_CAMPAIGN_UPLOAD, MAX_UPLOAD, THREADS, Gateway
from combat.live.lanes import LONG_AT_ONCE, lane_of

from .hosts import PATIENCE, ROOT

GM = [(b"cookie", b"csrftoken=c; sessionid=gm")]
CHUNKED = [(b"transfer-encoding", b"chunked")]


class Site:
    """Answers with the size of the body. A request that asks to `wait` does so until it is let go."""

    def __init__(self):
        self.gateway, self.let_go, self.waiting, self.received = Gateway(self.django), threading.Event(), [], 0

    def django(self, environ, start_response):
        if environ["QUERY_STRING"] == "wait":
            self.waiting.append(environ["PATH_INFO"])
            assert self.let_go.wait(PATIENCE)
        stranger = environ["PATH_INFO"].startswith("/admin/") and "=gm" not in environ.get("HTTP_COOKIE", "")
        start_response("302 Found" if stranger else "200 OK", [])
        response = HttpResponse(str(len(environ["wsgi.input"].read())))
        response.close = lambda: None
        return response

    async def ask(self, request, headers=(), pieces=(b"",), pause=0):
        left, sent = list(pieces), []

        async def receive():
            assert left, "The whole request has been read."
            await asyncio.sleep(pause)
            self.received += not sent
            return {"type": "http.request", "body": left.pop(0), "more_body": bool(left)}

        async def send(message):
            sent.append(message)

        await self.gateway(scope_of(request, headers), receive, send)
        return sent[0]["status"], b"".join(each["body"] for each in sent[1:]).decode()


def scope_of(request, headers=()):
    method, path, query = re.fullmatch(r"(\w+) ([^?]*)\??(.*)", request).groups()
    scope = {"type": "http", "http_version": "1.1", "method": method, "path": path, "headers": list(headers)}
    return scope | {"query_string": query.encode()}


def run(coroutine):
    # On a thread, as the browser tests may have left an event loop on this one.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, PATIENCE)).result()


def while_stuck(stuck, threads_held, others):
    """The replies to the others, while the stuck requests hold so many threads. Those are answered in the end."""
    site = Site()

    async def play():
        held = [asyncio.ensure_future(site.ask(f"{each}?wait", GM)) for each in stuck]
        try:
            while len(site.waiting) < threads_held:
                await asyncio.sleep(0.001)
            replies = [(await site.ask(each, GM))[0] for each in others]
            assert len(site.waiting) == threads_held
        finally:
            site.let_go.set()
        assert [status for status, _ in await asyncio.gather(*held)] == [200] * len(stuck)
        return replies

    return run(play())


def test_a_tables_waiting_rolls_hold_one_thread_between_them():
    rolls = ["POST /play/a/attack/", "POST /gm/a/undo/"] * THREADS
    assert while_stuck(rolls, 1, ["POST /play/b/attack/", "GET /play/a/", "GET /admin/"]) == [200] * 3


def test_a_table_plays_on_during_its_own_export():
    assert while_stuck(["GET /gm/a/export.csv"] * THREADS, 1, ["POST /gm/a/attack/", "GET /gm/a/"]) == [200] * 2


def test_long_work_at_many_tables_leaves_threads_for_play():
    work = [f"POST {CAMPAIGN_IMPORT}", *(f"GET /gm/{key}/export.json" for key in "abcde")]
    assert while_stuck(work, LONG_AT_ONCE, ["POST /play/z/attack/", "GET /admin/"]) == [200] * 2


def test_the_routes_that_read_or_write_a_whole_log_or_library_are_long_work():
    pages = [reverse(name, args=["gm", "a1"]) for name in ("recap", "export-markdown", "export-csv", "export-json")]
    admin = ("characters_import", "characters_fetch_srd", "characters_campaign_changelist")
    posts = [*(reverse(f"admin:{name}") for name in admin), reverse("admin:characters_campaign_delete", args=[7])]
    assert reverse("import_campaign") == CAMPAIGN_IMPORT
    requests = [*(f"GET {each}" for each in pages), *(f"POST {each}" for each in [*posts, CAMPAIGN_IMPORT])]
    assert {lane_of(scope_of(each)).kind for each in requests} == {"long"}
    assert lane_of(scope_of("POST /admin/characters/campaign/7/change/")).kind == "posting"


def test_each_gm_has_lanes_of_their_own_in_the_admin():
    other = [(b"cookie", b"csrftoken=c; sessionid=other")]
    assert lane_of(scope_of("POST /admin/", GM)) != lane_of(scope_of("POST /admin/", other))


def stating(size):
    return [(b"content-length", b"%d" % size)]


@pytest.mark.parametrize("framing", [stating(MAX_UPLOAD + 1), CHUNKED])
def test_a_gm_may_send_a_campaign_that_is_larger_than_other_uploads_and_it_takes_no_memory(monkeypatch, framing):
    monkeypatch.setattr(gateway, "MAX_BUFFERED", 0)
    reply = run(Site().ask(f"POST {CAMPAIGN_IMPORT}", GM + framing, [bytes(MAX_UPLOAD), b"!"]))
    assert reply == (200, str(MAX_UPLOAD + 1))


@pytest.mark.parametrize(
    ("path", "headers", "size", "reason"),
    [
        (CAMPAIGN_IMPORT, [], MAX_BODY + 1, "Only a GM may send over 256 kB. Sign in, then send it again."),
        ("/admin/login/", [], MAX_BODY + 1, "Only a GM may send"),
        ("/admin/characters/", GM, MAX_UPLOAD + 1, "the limit is 12 MB."),
        (CAMPAIGN_IMPORT, GM, MAX_CAMPAIGN_UPLOAD + 1, "the limit is 256 MB. Send the gzipped export instead, or"),
    ],
)
def test_an_upload_past_its_senders_limit_is_refused_before_any_of_it_is_read(path, headers, size, reason):
    site = Site()
    status, text = run(site.ask(f"POST {path}", headers + stating(size), [b"a", b"b"]))
    assert (status, reason in text, site.received) == (413, True, 0)


def test_a_stranger_who_states_no_length_is_stopped_at_the_small_limit():
    assert run(Site().ask(f"POST {CAMPAIGN_IMPORT}", CHUNKED, [bytes(MAX_BODY), b"!"]))[0] == 413


def test_uploads_on_disk_are_bounded_and_give_their_room_back(monkeypatch):
    monkeypatch.setattr(gateway, "MAX_ON_DISK", MAX_BODY)
    site = Site()
    sizes = (2 * MAX_BODY, MAX_BODY, MAX_BODY)
    replies = [run(site.ask(f"POST {CAMPAIGN_IMPORT}", GM + CHUNKED, [bytes(size)]))[0] for size in sizes]
    assert replies == [503, 200, 200]


def test_an_upload_that_keeps_arriving_is_given_longer(monkeypatch):
    monkeypatch.setattr(gateway, "BODY_SECONDS", 0.5)
    monkeypatch.setattr(gateway, "SLOWEST_UPLOAD", 1)
    assert run(Site().ask(f"POST {CAMPAIGN_IMPORT}", GM + CHUNKED, [bytes(9)] * 60, pause=0.01)) == (200, "540")


def test_a_real_server_reads_a_large_upload_from_a_gm_and_tells_anyone_else_why_not(server, table):
    opening = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="road"\r\n\r\n'
    export = table.gm.get("export.json").text.encode() + b" " * MAX_UPLOAD
    body, kind = opening + export + b"\r\n--edge--\r\n", {"Content-Type": "multipart/form-data; boundary=edge"}
    refused = table.player.request("POST", CAMPAIGN_IMPORT, body, **kind)
    assert (refused.status, refused.text) == (413, "Only a GM may send over 256 kB. Sign in, then send it again.")
    imported = table.gm.request("POST", CAMPAIGN_IMPORT, body, **kind)
    assert "The Sunken Road (imported)" in table.gm.get(imported.headers["Location"]).text
    assert server.complaints == ""


def test_the_manuals_proxy_lets_the_largest_upload_through():
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    assert re.findall(r"client_max_body_size (\d+)m;", manual) == [str(MAX_CAMPAIGN_UPLOAD // 1024**2)]
