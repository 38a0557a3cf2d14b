"""Real servers post to a stand-in for Discord."""

from tests.discord.stand_in import TOKEN, standing_in

from .clients import Table
from .hosts import until


def test_two_workers_post_each_card_once_and_a_restart_during_an_outage_loses_none(host):
    with standing_in() as discord:
        server = host.serve("--workers", 2, TOHIT_DISCORD_ORIGIN=discord.origin)
        gm, written = Table(server.port, host.keys).gm, [f"Note {number}" for number in range(12)]
        assert gm.post("discord/connect/", webhook=discord.address()).status == 302
        for text in written[:6]:
            gm.note(text)
        until(lambda: len(discord.channel()) >= 6, "the first are posted")

        for _ in range(100):
            discord.answer_next(503)
        for text in written[6:]:
            gm.note(text)
        until(lambda: "error 503" in gm.get("discord/").text, "the outage is noticed")
        assert server.interrupt() == 0
        discord.next_answers.clear()
        again = host.serve("--workers", 2, TOHIT_DISCORD_ORIGIN=discord.origin)
        until(lambda: len(discord.channel()) >= len(written), "the rest are posted")
        assert again.interrupt() == 0

        assert [text.splitlines()[1] for text in discord.channel()] == written
        assert TOKEN not in server.console + again.console
        assert server.complaints == again.complaints == ""
