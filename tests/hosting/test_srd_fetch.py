"""The SRD's fetch over TLS, from a server on loopback."""

import hashlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import trustme
import truststore
from django.urls import reverse

from characters.library import srd
from tests.building import make_campaign

BODY = b"[]"


@pytest.fixture
def authority(monkeypatch):
    """Who signed the server's certificate."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(BODY)

        def log_message(self, *args):
            pass

    signer, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    signer.issue_cert("127.0.0.1").configure_cert(context)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(srd, "ADDRESS", f"https://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(srd, "SHA256", hashlib.sha256(BODY).hexdigest())
        monkeypatch.setattr(srd, "SIZE", len(BODY))
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield signer
        server.shutdown()
        thread.join()


def test_a_certificate_that_the_system_trusts_will_do_though_python_does_not_know_it(authority, monkeypatch):
    def system_store(protocol, real=truststore.SSLContext):
        context = real(protocol)
        context.load_verify_locations(cadata=authority.cert_pem.bytes().decode())
        return context

    monkeypatch.setattr(srd, "truststore", SimpleNamespace(SSLContext=system_store))
    assert list(srd.download(data := bytearray())) == [100]
    assert data == BODY


def test_a_certificate_that_nobody_trusts_is_refused(authority):
    with pytest.raises(srd.FetchFailed, match=r"(?i)certificate"):
        list(srd.download(bytearray()))


def test_nginx_is_told_not_to_hold_the_progress_back(authority, client, owner):
    campaign = make_campaign(owner, "5e")
    client.force_login(owner)
    reply = client.post(reverse("admin:characters_fetch_srd"), {"place": f"campaign:{campaign.pk}"})
    assert (reply.streaming, reply["X-Accel-Buffering"]) == (True, "no")
