"""Drives WebKit, the engine of every browser on an iPhone, through WebKitGTK's driver on a virtual screen."""

import os
import shutil
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress

from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service

PROGRAMS = ("WebKitWebDriver", "Xvfb")


def is_installed():
    return all(map(shutil.which, PROGRAMS))


@contextmanager
def virtual_screen():
    """Yields a value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            number = xvfb.stdout.readline().strip()
            assert number, "Xvfb did not start."
            yield f":{number}"
        finally:
            xvfb.terminate()


@contextmanager
def launch(wifi, folder):
    """A browser whose every connection goes through `wifi`, and whose files go in `folder`."""
    with virtual_screen() as display:
        env = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        env |= dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
        options = webdriver.WebKitGTKOptions()
        options.add_argument("--automation")
        options.add_argument(f"--proxy=socks5://127.0.0.1:{wifi.port}")
        service = Service(shutil.which("WebKitWebDriver"), env=env, log_output=str(folder / "driver.log"))
        driver = webdriver.WebKitGTK(options=options, service=service)
        try:
            yield driver
        finally:
            driver.quit()


class WiFi(socketserver.ThreadingTCPServer):
    """A SOCKS proxy that can be switched off, and that leads only to one port on loopback, whatever is asked for.

    So the page has a host name, and WebKit withholds what it withholds from a phone on plain HTTP.
    """

    daemon_threads = True

    def __init__(self, server_port):
        super().__init__(("127.0.0.1", 0), Connection)
        self.port, self.server_port = self.server_address[1], server_port
        self.is_on, self.clients = True, []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.switch_off()
        self.server_close()

    def switch_off(self):
        self.is_on = False
        for client in self.clients:
            hang_up(client)

    def switch_on(self):
        self.is_on = True


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        client, wifi = self.request, self.server
        wifi.clients.append(client)
        if not wifi.is_on:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", wifi.server_port)) as server:
            # The greeting and "no password needed"; then the destination and "connected".
            for answer in (b"\x05\x00", b"\x05\x00\x00\x01" + bytes(6)):
                client.recv(512)
                client.sendall(answer)
            threading.Thread(target=pass_on, args=(client, server), daemon=True).start()
            pass_on(server, client)


def pass_on(source, sink):
    with suppress(OSError):
        while data := source.recv(65_536):
            sink.sendall(data)
    hang_up(sink)


def hang_up(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
