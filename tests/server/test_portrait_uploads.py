"""A phone's photo, sent to a real server."""

from PIL import Image

from characters.portraits.pictures import MAX_BYTES
from combat.live.gateway import MAX_PORTRAIT_UPLOAD, MAX_UPLOAD
from combat.live.lanes import lane_of

from ..pictures import RED, encoded

MULTIPART = {"Content-Type": "multipart/form-data; boundary=edge"}


def send(visitor, content, path="portrait/"):
    opening = b'--edge\r\nContent-Disposition: form-data; name="picture"; filename="me.jpg"\r\n\r\n'
    return visitor.request("POST", path, opening + content + b"\r\n--edge--\r\n", **MULTIPART)


def test_a_fifty_megapixel_photo_is_taken_in_bounded_memory_and_only_from_whoever_may_set_it(server, table, follow):
    # A motion photo has a video after its picture.
    photo = encoded(Image.new("RGB", (8160, 6144), RED)) + bytes(MAX_UPLOAD)
    stream, before = follow(table.tv), server.status("VmHWM")
    assert send(table.player, photo).status == 302
    assert (server.status("VmHWM") - before) * 1024 < 8160 * 6144 * 3 / 2
    assert table.player.attack().status == 200
    stream.shows(f"{table.tv.base}portraits/")

    for refused in (send(table.players[1], photo, f"portrait/?character={table.player.key}"), send(table.gm, photo)):
        assert (refused.status, "may not set that portrait" in refused.text) == (413, True)
    for size, status in ((MAX_BYTES + 1, 200), (MAX_PORTRAIT_UPLOAD, 413)):
        refused = send(table.player, bytes(size))
        assert (refused.status, "limit for a portrait is 32 MB" in refused.text) == (status, True)
    assert server.complaints == ""


def test_an_upload_does_not_hold_up_its_tables_rolls():
    assert lane_of({"path": "/play/abc/portrait/", "method": "POST"}).kind == "long"
