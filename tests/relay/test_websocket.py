import json
import socket
import subprocess
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from kinesuit.errors import KinesuitError
from kinesuit.relay import websocket
from kinesuit.relay.websocket import Broadcaster


def join(port, **options):
    return connect(f"ws://127.0.0.1:{port}", proxy=None, close_timeout=0.1, **options)


def test_the_command_serves_json_lines_on_loopback_to_programs_and_named_pages():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"stream --format websocket --to {port} --source simulated --firmware node-cpython"
    command += " --allow-origin HTTPS://Example.org:443/page"
    with subprocess.Popen(
        [sys.executable, "-m", "kinesuit", *command.split()], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stderr.readline() == f"Serving on ws://127.0.0.1:{port}\n"
            for origin in (None, "https://example.org"):
                with join(port, origin=origin) as client:
                    assert json.loads(client.recv(30))["type"] == "health"
                    assert next(r for r in map(json.loads, client) if r["type"] == "orientations")["sensors"]
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "origin", ["https://example.org.test", "http://example.org", "null", "http://localhost"]
)
def test_any_other_page_is_refused(origin):
    server = Broadcaster("127.0.0.1", 0, {"https://example.org"})
    with server, pytest.raises(InvalidStatus, match="403"), join(server.port, origin=origin):
        pass


def test_a_client_that_stops_reading_holds_up_nobody_and_keeps_only_a_backlog(monkeypatch):
    monkeypatch.setattr(websocket, "BACKLOG", 20)
    server = Broadcaster("127.0.0.1", 0)
    server.send("ready", "head")
    with join(server.port, max_queue=1) as stalled, join(server.port) as quick, server:
        assert stalled.recv(5) == quick.recv(5) == "ready"
        for number in range(200):
            server.send(text := f"{number:100000}")
            assert quick.recv(5) == text
        assert max(waiting.qsize() for waiting in server._clients.values()) == 20


def test_the_last_messages_arrive_before_it_closes():
    server = Broadcaster("127.0.0.1", 0)
    server.send("ready", "head")
    with join(server.port, max_queue=None) as client:
        with server:
            client.recv(5)
            for number in range(100):
                server.send(str(number))
        assert list(map(int, client)) == list(range(100))


def test_limits_are_explained(monkeypatch):
    monkeypatch.setattr(websocket, "MOST_CLIENTS", 0)
    with Broadcaster("127.0.0.1", 0) as server:
        with pytest.raises(InvalidStatus, match="503"), join(server.port):
            pass
        with pytest.raises(KinesuitError, match="Cannot listen"):
            Broadcaster("127.0.0.1", server.port)
