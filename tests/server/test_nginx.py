"""The manual's nginx configuration, run by a real nginx on loopback. Only its addresses and paths are changed."""

import io
import os
import re
import shutil
import socket
import ssl
import subprocess
from http.client import HTTPSConnection

import pytest
import trustme
from PIL import Image

from characters.portraits.pictures import MAX_BYTES

from .clients import Table
from .hosts import PATIENCE, ROOT, free_port, until

NAME = "table.example.org"
# What Debian's nginx.conf does, with every file in one folder and one process, which needs no other user.
AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    gzip on;
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {manual}
}}
"""


def configuration(folder, port, upstream):
    (manual,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.DOTALL)
    changes = {"127.0.0.1:8000": f"127.0.0.1:{upstream}", "listen 443": f"listen 127.0.0.1:{port}"}
    for written, used in (changes | {"/etc/ssl/tohit": str(folder)}).items():
        assert written in manual
        manual = manual.replace(written, used)
    assert re.findall(r"listen ([^\s;]+)", manual) == [f"127.0.0.1:{port}"]
    return AROUND.format(manual=manual)


@pytest.fixture
def nginx():
    if found := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs nginx, which is not installed.")


@pytest.fixture
def table(nginx, host, tmp_path):
    """Everyone at it connects to nginx, and checks its certificate."""
    port, upstream, authority, context = free_port(), free_port(), trustme.CA(), ssl.create_default_context()
    origin = f"https://{NAME}:{port}"
    authority.configure_trust(context)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    (tmp_path / "nginx.conf").write_text(configuration(tmp_path, port, upstream))

    server = host.start("serve", "--host", "127.0.0.1", "--port", upstream, TOHIT_PUBLIC_URL=origin)
    until(lambda: "Ctrl-C" in server.console or server.process.poll() is not None, "the server has started")
    table = Table(port, host.keys)
    for visitor in (table.gm, table.tv, *table.players):
        visitor.headers |= {"Host": f"{NAME}:{port}", "Origin": origin}
        visitor.connect = lambda: HTTPSConnection("127.0.0.1", port, timeout=PATIENCE, context=context)

    log = tmp_path / "error.log"
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", tmp_path / "nginx.conf", "-e", log]) as proxy:
        try:
            until(lambda: proxy.poll() is not None or is_listening(port), "nginx has started")
            assert proxy.poll() is None, log.read_text()
            yield table
        finally:
            proxy.kill()
    assert server.complaints == ""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_roll_goes_through_and_its_card_comes_back_on_a_stream_that_stays_open(table, follow, tmp_path):
    assert "Secure" in table.player.get().headers["Set-Cookie"]
    stream = follow(table.tv)
    assert table.player.attack().status == 200
    assert (stream.first(1), stream.openings) == (table.cards, 1)
    assert table.tv.base not in "".join(each.read_text() for each in tmp_path.glob("*.log"))


def test_a_portrait_of_tens_of_megabytes_goes_through(table):
    picture = io.BytesIO()
    Image.new("RGB", (3_200, 3_200), "teal").save(picture, "PNG", compress_level=0)
    assert picture.tell() > 0.9 * MAX_BYTES
    opening = b'--edge\r\nContent-Disposition: form-data; name="picture"; filename="wren.png"\r\n\r\n'
    body, kind = opening + picture.getvalue() + b"\r\n--edge--\r\n", "multipart/form-data; boundary=edge"
    reply = table.player.request("POST", "portrait/", body, **{"Content-Type": kind})
    assert (reply.status, reply.headers["Location"]) == (302, table.player.base)
