import json
import socket
import threading

import pytest
from click.testing import CliRunner
from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer

from kinesuit.cli import kinesuit
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import Segment
from kinesuit.relay.osc import OscSender
from kinesuit.sim.known_movements import JUMP_HEIGHT, jumping
from kinesuit.sim.wearer import IDEAL, VirtualSuit


def stream(*arguments):
    return CliRunner().invoke(kinesuit, ["stream", "--firmware", "node-cpython", *map(str, arguments)])


def received(*arguments, until):
    """What a real OSC server on loopback gets, until `until` is true of it."""
    messages, done, dispatcher = [], threading.Event(), Dispatcher()

    def keep(address, *values):
        messages.append((address, values))
        if until(messages):
            done.set()

    dispatcher.set_default_handler(keep)
    with BlockingOSCUDPServer(("127.0.0.1", 0), dispatcher) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        assert stream("--to", f"127.0.0.1:{server.server_address[1]}", *arguments).exit_code == 0
        done.wait(20)
        server.shutdown()
    return messages


@pytest.fixture
def hop(tmp_path):
    write_recording(
        tmp_path / "hop.csv", VirtualSuit([Segment.HEAD], IDEAL).record(jumping()).samples(), True
    )
    return tmp_path / "hop.csv"


def test_json_lines_carry_sensors_health_and_jumps(hop):
    records = [json.loads(line) for line in stream("--source", hop).stdout.splitlines()]
    assert records[0] == {
        "type": "health",
        "time": 0,
        "sensor": "head",
        "present": True,
        "rate": 0,
        "faults": [],
    }
    assert records[1] == {"type": "orientations", "time": 0, "sensors": {"head": [1, 0, 0, 0]}}
    assert [r["type"] for r in records if r["type"] in ("takeoff", "landing")] == ["takeoff", "landing"]
    assert sum(record["type"] == "orientations" for record in records) == 250


def test_a_host_name_is_looked_up_as_ipv4_where_receivers_listen(monkeypatch):
    both = [(family, socket.SOCK_DGRAM, 0, "", ()) for family in (socket.AF_INET6, socket.AF_INET)]
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, family, **__: [a for a in both if family in (0, a[0])]
    )
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(5)
        OscSender("localhost", receiver.getsockname()[1]).send([("/hello", [1])])
        assert b"/hello" in receiver.recv(256)


def test_osc_carries_them_too(hop):
    messages = dict(
        received("--format", "osc", "--source", hop, until=lambda m: m[-1][0] == "/kinesuit/landing")
    )
    assert messages["/kinesuit/sensor/head"] == pytest.approx((1, 0, 0, 0), abs=0.01)
    assert messages["/kinesuit/takeoff"] == ("head",)
    assert messages["/kinesuit/landing"] == ("head", pytest.approx(JUMP_HEIGHT, abs=0.02))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--format vmc --what sensors", "carries a body"),
        ("--format osc --to 127.0.0.1:port", "host and port"),
        ("--to 9", "standard output"),
        ("--format vrchat --what sensors", "carries a body"),
        ("--allow-origin http://localhost", "is for --format websocket"),
        ("--format websocket --allow-origin null", "give one site"),
        ("--format websocket --allow-origin http://*", "give one site"),
        ("--source simulated --recentre-gesture", "--what body"),
    ],
)
def test_a_wrong_combination_is_explained(arguments, message):
    assert message in stream(*arguments.split()).output
