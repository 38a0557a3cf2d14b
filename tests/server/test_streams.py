import re
from contextlib import ExitStack, closing, suppress
from http.client import HTTPResponse

from combat.live.gateway import MAX_BODY, MAX_BUFFERED, MAX_UPLOAD
from combat.log.reading import BATCH

from .clients import Table
from .hosts import linux_only, until

MEGABYTE = 1024 * 1024


def test_a_phone_that_comes_back_gets_each_missed_card_once_and_in_order(table, follow):
    stream = follow(table.player)
    table.gm.note("Seen.")
    stream.first(1)
    stream.close()
    for number in range(BATCH + 10):
        table.gm.note(f"Missed {number}.")

    again = follow(table.player, cursor=stream.cursor)
    table.gm.note("Live.")
    again.shows("Live.")
    assert stream.cards + again.cards == table.cards


def test_a_stream_ends_as_soon_as_its_viewer_is_shut_out(host, server, table, follow):
    removed, moved, staying = (follow(player) for player in table.players)
    gm, tv = follow(table.gm), follow(table.tv)
    for order in (f"remove {table.players[0].key}", f"move {table.players[1].key}", "tv_code"):
        table.gm.post("invite/", do=order)
    until(lambda: removed.told_goodbye and moved.told_goodbye and tv.told_goodbye, "the three streams end")

    table.gm.note("They have gone.")
    assert gm.shows("They have gone.")
    assert [each.cards for each in (removed, moved, tv)] == [[], [], []]

    host.run("shell", "-c", "gm = User.objects.get(); gm.is_active = False; gm.save()")
    until(lambda: gm.told_goodbye, "the GM's stream ends")
    table.players[2].note("Alone at last.")
    assert staying.shows("Alone at last.")
    assert staying.openings == 1

    host.run("shell", "-c", "Campaign.objects.get().delete()")
    until(lambda: staying.told_goodbye, "the last stream ends")
    assert server.complaints == ""


@linux_only
def test_viewers_that_never_read_hold_nobody_up_and_miss_nothing_when_they_do(host, follow):
    # However slow this machine is, they are not to be dropped for taking too long.
    server = host.serve_after("from config.hosting import protocol; protocol.UNREAD_SECONDS = 3600")
    table = Table(server.port, host.keys)
    with ExitStack() as stack:
        request = f"GET {table.tv.base}stream/ HTTP/1.1"
        deaf = [stack.enter_context(table.tv.open_raw(request, receive_buffer=1024)) for _ in range(40)]
        stream = follow(table.player)

        def write(count):
            for _ in range(count):
                table.gm.note("&" * 500)
            table.gm.note(mark := f"After {count}.")
            stream.shows(mark)

        # Enough to fill every buffer between the server and them.
        write(50)
        before, sent = server.status("VmRSS"), len(stream.text)
        write(100)
        unread = (len(stream.text) - sent) * len(deaf)
        assert unread > 16 * MEGABYTE
        assert (server.status("VmRSS") - before) * 1024 < unread / 2

        with closing(HTTPResponse(deaf[0])) as reply:
            reply.begin()
            cards = []
            while len(cards) < len(stream.cards):
                cards += re.findall(r'<article id="card-(\w+)"', reply.readline().decode())
        assert cards == stream.cards == table.cards
    assert server.complaints == ""


@linux_only
def test_stalled_uploads_hold_nobody_up_and_use_bounded_memory(server, table, follow):
    stream = follow(table.tv)
    table.player.attack()
    before, threads = server.status("VmHWM"), server.status("Threads")
    with ExitStack() as stack:
        for _ in range(50):
            stack.enter_context(table.player.open_raw(f"POST {table.player.base}note/ HTTP/1.1\r\nContent-Length: 99"))
        for _ in range(30):
            upload = table.gm.open_raw(f"POST /admin/import-campaign/ HTTP/1.1\r\nContent-Length: {MAX_UPLOAD}")
            # The server hangs up on those that it has no room for.
            with suppress(ConnectionError):
                stack.enter_context(upload).sendall(bytes(MAX_UPLOAD - 1))
        assert table.player.attack().status == 200
        assert stream.first(2) == table.cards
        assert (server.status("VmHWM") - before) * 1024 < 2 * MAX_BUFFERED < 30 * MAX_UPLOAD / 2
        assert server.status("Threads") <= threads + 3

    until(lambda: table.player.post("note/", text="Room again.", padding="x" * 200_000).status == 200, "there is room")
    with table.player.open_raw(f"POST {table.player.base}note/ HTTP/1.1\r\nContent-Length: {MAX_BODY + 1}") as raw:
        assert re.fullmatch(rb"HTTP/1.1 413 .*the limit is 256 kB\..*", raw.makefile("rb").read(), re.DOTALL)
    assert server.complaints == ""
