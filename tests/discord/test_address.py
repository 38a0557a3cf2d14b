"""The guard on where cards may go, tested on its parser alone."""

import pytest

from combat.discord.address import BadAddress, read_address
from config.hosting.environment import SetupError, discord_origin

PATH = "/api/webhooks/123/Hush-hush_token"


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (f"https://discord.com{PATH}", f"https://discord.com{PATH}"),
        (f"  HTTPS://Canary.Discord.com{PATH}/\n", f"https://canary.discord.com{PATH}"),
        (f"https://ptb.discordapp.com{PATH}?wait=true", f"https://ptb.discordapp.com{PATH}"),
        ("https://discord.com/api/v10/webhooks/123/Hush-hush_token", f"https://discord.com{PATH}"),
        (f"https://discord.com{PATH}?thread_id=7&wait=false", f"https://discord.com{PATH}?thread_id=7"),
    ],
)
def test_discords_own_addresses_are_read(text, whole):
    address = read_address(text)
    assert address.whole == whole
    assert read_address(whole) == address
    assert "Hush" not in f"{address!r} {address.label}"


@pytest.mark.parametrize(
    "origin",
    [
        *("http://discord.com", "https://discord.com:8443", "https://discord.com.", "https://cdn.discord.com"),
        *("https://discord.com.example.org", "https://notdiscord.com", "https://discord.com@example.org"),
        *("https://example.org#@discord.com", "https://example.org\\@discord.com", "https://me@discord.com"),
        *("https://d\u0456scord.com", "https://disc\nord.com", "http://127.0.0.1:9000", "https://[::1]"),
    ],
)
def test_any_other_host_is_refused_without_being_repeated(origin):
    with pytest.raises(BadAddress, match="only to Discord's own hosts") as refusal:
        read_address(origin + PATH)
    assert "Hush" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *((text, "not a web address") for text in ("", "Hush", f"discord.com{PATH}", f"ftp://discord.com{PATH}")),
        *(
            (f"https://discord.com{path}", "not the whole address")
            for path in ("", "/channels/1/2", "/api/webhooks/123", "/api/webhooks/\u0661/Hush", "/api/webhooks/1/..")
        ),
        *(
            (f"https://discord.com{PATH}{ending}", "not the whole address")
            for ending in ("/../../users", "/github", "%2f", "\r\nHost: x", "\0", "?thread_id=x", "?next=1", "#a")
        ),
        (f"https://discord.com{PATH}{'a' * 400}", "limit is 400"),
    ],
)
def test_what_is_no_webhook_is_refused_with_the_reason(text, reason):
    with pytest.raises(BadAddress, match=reason):
        read_address(text)


def test_the_operators_setting_allows_exactly_one_more_origin(settings, monkeypatch):
    monkeypatch.setenv("TOHIT_DISCORD_ORIGIN", "http://127.0.0.1:9000/")
    settings.DISCORD_ORIGIN = discord_origin()
    assert read_address(f"http://127.0.0.1:9000{PATH}").origin == "http://127.0.0.1:9000"
    for other in ("http://127.0.0.1:9001", "http://127.0.0.1:90000", "http://127.0.0.1", "https://127.0.0.1:9000"):
        with pytest.raises(BadAddress):
            read_address(other + PATH)


def test_a_whole_address_given_as_the_setting_is_refused_and_not_printed(monkeypatch):
    monkeypatch.setenv("TOHIT_DISCORD_ORIGIN", f"https://relay.example.org{PATH}")
    with pytest.raises(SetupError, match="with no path") as refusal:
        discord_origin()
    assert "Hush" not in str(refusal.value)
