"""Datagrams are spelt out here as SlimeVR's firmware and owoTrack write them."""

import itertools
import math
import random
import shutil
import socket
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

import kinesuit
from kinesuit.app.fitting import set_up
from kinesuit.bundled_files import SOURCE_ROOT
from kinesuit.errors import KinesuitError
from kinesuit.fitting import setup
from kinesuit.fitting.checkup import Checkup
from kinesuit.link.events import Battery, Health, Orientations
from kinesuit.link.segments import Segment
from kinesuit.link.trackers.flock import MOST_DATAGRAMS, MOST_SENSORS, MOST_TRACKERS, Flock
from kinesuit.link.trackers.places import load_places, places_file, remember_places
from kinesuit.sources.choice import SourceChoice

HERE, THERE = ("127.0.0.1", 1), ("127.0.0.1", 2)
MAC = "02:00:00:00:00:01"
XYZW, WXYZ = (0.1, -0.5, 0.7, 0.5), pytest.approx((0.5, 0.1, -0.5, 0.7), abs=1e-4)


def packet(kind, body=b"", count=0):
    return struct.pack(">IQ", kind, count) + body


def handshake(last=1, firmware=b"0.7.0"):
    facts = struct.pack(">7IB", 9, 13, 1, 0, 0, 0, 22, len(firmware))
    return packet(3, facts + firmware + bytes([2, 0, 0, 0, 0, last]) + b"\0\x07SlimeVR")


def rotation(sensor=0, xyzw=XYZW, sort=1):
    return 17, struct.pack(">BB4fB", sensor, sort, *xyzw, 0)


def bundle(*parts):
    return packet(100, b"".join(struct.pack(">HI", 4 + len(body), kind) + body for kind, body in parts))


class Bench:
    def __init__(self, places=None):
        self.sent, self.now = [], 0.0
        self.flock = Flock(places or {}, lambda *sent: self.sent.append(sent))

    def hear(self, *datagrams, address=HERE, after=0.01):
        """Returns the quaternions."""
        self.now += after
        for datagram in datagrams:
            self.flock.receive(datagram, address, self.now)
        events = self.flock.tick(self.now)
        self.health = [event for event in events if isinstance(event, Health)]
        return next((event.quaternions for event in events if isinstance(event, Orientations)), {})


@pytest.fixture
def bench():
    bench = Bench()
    bench.hear(handshake())
    return bench


def test_a_tracker_gets_the_answers_that_its_firmware_waits_for(bench):
    bench.hear(packet(15, bytes([1, 1, 13, 0, 0, 1, 0, 0])), packet(22, b"\x06"), after=0.3)
    welcome, *rest = (datagram for datagram, _ in bench.sent)
    assert welcome.startswith(b"\x03Hey OVR =D 5\0")
    assert rest == [b"\0\0\0\x0f\x01\x01", packet(22, b"\x01"), packet(1), packet(10, bytes(4))]


@pytest.mark.parametrize(
    "datagram",
    [
        packet(*rotation()),
        packet(1, struct.pack(">4f", *XYZW)),
        packet(16, struct.pack(">4f", *XYZW)),
        bundle((20, bytes(5)), rotation()),
        packet(101, struct.pack(">BBB7h", 16, 23, 0, *(round(part * 2**15) for part in XYZW), 0, 0, 0)),
    ],
)
def test_each_way_of_sending_a_rotation(bench, datagram):
    assert bench.hear(datagram) == {"sensor_0": WXYZ}
    assert bench.flock.dropped == 0


def test_two_sensors_with_acceleration_and_a_battery(bench):
    pushed, battery = (4, struct.pack(">3fB", 1, 2, -3, 1)), packet(12, struct.pack(">2f", 3.75, 0.5))
    empty_socket = packet(15, bytes([2, 2, 0]))
    heard = bench.hear(bundle(rotation(0), rotation(1, (0, 0, 0, 1)), pushed), battery, empty_socket, after=1)
    assert heard == {"sensor_0": WXYZ, "sensor_1": (1, 0, 0, 0)}
    assert [bench.flock.acceleration(name) for name in heard] == [None, (1, 2, -3)]
    assert [health.battery for health in bench.health] == [Battery(3.75, 0.5, None)] * 2
    assert list(bench.hear(packet(15, bytes([1, 2, 0])))) == ["sensor_0"]


@pytest.mark.parametrize("greeting", [packet(3), handshake(firmware=b"owoTrack8")])
def test_a_phone_that_answers_but_sends_no_rotation_is_absent(greeting):
    bench = Bench()
    heard = bench.hear(greeting, packet(1, struct.pack(">4f", *XYZW)), packet(12, struct.pack(">f", 0.25)))
    assert heard == {"sensor_0": WXYZ}
    assert (bench.health[0].chip, bench.health[0].battery) == ("owotrack", Battery(0, 0.25, None))
    assert bench.hear(packet(10, bytes(4)), after=1.1) == {}


def test_a_still_tracker_holds_and_a_silent_one_is_absent_and_then_left_alone(bench):
    bench.hear(packet(*rotation()))
    assert bench.hear(packet(0), after=5) == {"sensor_0": WXYZ}
    assert bench.hear(after=1.1) == {}
    assert [health.present for health in bench.health] == [False]
    bench.sent.clear()
    bench.hear(after=3)
    assert bench.sent == []


def test_a_restarted_tracker_keeps_its_name_and_is_known_to_have_been_away():
    bench = Bench({(MAC, 0): Segment.HEAD})
    bench.hear(handshake(), packet(*rotation(), 90))
    assert bench.hear(handshake(), packet(*rotation(), 1), address=THERE) == {"head": WXYZ}
    assert [health.present for health in bench.health] == [False, True]
    assert bench.hear(packet(*rotation(0, (0, 0, 0, 1)), 91)) == {"head": WXYZ}


def test_bad_datagrams_are_counted_and_change_nothing(bench):
    other = rotation(0, (0, 0, 0, 1))
    bench.hear(packet(*rotation(), 5), packet(*rotation(), 8))
    bad = [
        b"",
        packet(*other, 7),
        packet(*other)[:-3],
        packet(*other) + bytes(1472),
        packet(*rotation(0, (math.nan, 0, 0, 1))),
        packet(*rotation(0, (0, 0, 0, 0))),
        packet(12, struct.pack(">f", math.inf)),
        bundle(other)[:-1],
    ]
    bench.hear(packet(*other), address=THERE)
    assert bench.hear(*bad, packet(*rotation(0, (0, 0, 0, 1), sort=2))) == {"sensor_0": WXYZ}
    assert (bench.flock.dropped, bench.flock.lost) == (len(bad) + 1, 2)
    assert bench.hear(packet(0, count=2**60), packet(*other, 9)) == {"sensor_0": (1, 0, 0, 0)}
    assert "sensor_1" in bench.hear(bundle(rotation(0, (0, 0, 0, 0)), rotation(1)))


def test_the_doctor_does_not_call_a_still_tracker_slow(bench):
    bench.hear(packet(*rotation()), after=1)
    assert Checkup().advice(bench.health[0]) == [
        "has no segment; run `kinesuit setup place --source slimevr`"
    ]


def test_limits(bench):
    assert len(bench.hear(*(packet(*rotation(number)) for number in range(100)))) == MOST_SENSORS
    bench.flock.dropped = 0
    bench.hear(*[packet(0)] * MOST_DATAGRAMS)
    assert bench.flock.dropped == 100
    for number in range(2, 50):
        bench.hear(handshake(number), address=("127.0.0.1", number), after=0)
    assert sum(datagram[0] == 3 for datagram, _ in bench.sent) == MOST_TRACKERS
    assert bench.hear(handshake(99), packet(*rotation()), address=THERE, after=4) == {"sensor_0": WXYZ}


def test_fuzzed_datagrams_give_only_rotations(bench):
    chance, seen = random.Random(1), 0
    seeds = [
        handshake(),
        bundle(rotation(), (4, bytes(13)), (15, b"\0\1")),
        packet(101, b"\x10\x17" + bytes(15)),
    ]
    seeds += [packet(kind, rotation()[1]) for kind in (1, 4, 12, 14, 15, 16, 17, 22, 23, 100, 101)]
    for _ in range(4000):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randrange(4)):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 255, chance.randrange(256)])
        heard = bench.hear(bytes(data[: chance.randrange(120)]), address=chance.choice([HERE, THERE]))
        assert all(abs(math.hypot(*q) - 1) < 1e-9 for q in heard.values())
        seen += len(heard)
    assert seen > 1000 < bench.flock.dropped


def test_the_released_places_open_and_keep_what_is_not_taken():
    shutil.copy(SOURCE_ROOT / "tests/released/trackers-v1.toml", places_file())
    phone = "192.168.1.31:9185", 0
    assert load_places() == {(MAC, 0): "left_shank", (MAC, 1): "left_foot", phone: "pelvis"}
    remember_places({(MAC, 1): Segment.PELVIS})
    assert load_places() == {(MAC, 0): "left_shank", (MAC, 1): "pelvis"}
    places_file().write_text(places_file().read_text().replace("pelvis", "Left Shank"))
    with pytest.raises(KinesuitError, match="twice"):
        load_places()


@pytest.mark.parametrize("name", ["slimevr:", "slimevr:6969", "slimevr:127.0.0.1:70000", "slimevr:127.0.0:1"])
def test_a_bad_address_is_refused(name):
    with pytest.raises(KinesuitError, match="IPv4 address and a port"):
        _ = SourceChoice(name).find().address


def test_a_taken_port_and_raw_samples_are_refused():
    with kinesuit.connect("slimevr:127.0.0.1:0") as link:
        assert link.fault.startswith("Waiting")
        origin = SourceChoice(f"slimevr:127.0.0.1:{link.address[1]}").find()
        with pytest.raises(KinesuitError, match="Close SlimeVR"):
            origin.open_link()
        with pytest.raises(KinesuitError, match="no raw samples"):
            origin.open_link(raw=True)


def test_nothing_is_loaded_until_it_is_used():
    script = (
        "import sys, kinesuit.cli, kinesuit.app.fitting, kinesuit.sources.kinds.boards; print(*sys.modules)"
    )
    assert "trackers" not in subprocess.check_output([sys.executable, "-c", script], text=True)


@contextmanager
def mock_tracker():
    """Two sensors at 50 Hz on loopback. It calls afresh whenever its server falls silent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        server = probe.getsockname()
    state, stop = SimpleNamespace(source=f"slimevr:127.0.0.1:{server[1]}", shaken=None), threading.Event()

    def run(line):
        heard = -math.inf
        while not stop.wait(0.02):
            now = time.monotonic()
            with suppress(OSError):
                heard = now if line.recv(128) else heard
            half = 0.3 * math.sin(now * 15)
            turns = [(math.sin(half), 0, 0, math.cos(half)) if state.shaken == n else XYZW for n in (0, 1)]
            line.sendto(
                bundle(*itertools.starmap(rotation, enumerate(turns))) if now - heard < 0.8 else handshake(),
                server,
            )

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as line:
        line.bind(("127.0.0.1", 0))
        line.setblocking(False)
        thread = threading.Thread(target=run, args=[line])
        thread.start()
        try:
            yield state
        finally:
            stop.set()
            thread.join()


def test_set_up_places_trackers_and_they_rejoin_under_their_segments(monkeypatch):
    monkeypatch.setattr(setup, "_PROBING_SECONDS", 0.1)
    monkeypatch.setattr(setup, "_PATIENCE_SECONDS", 20)
    with mock_tracker() as tracker:

        def say(text):
            tracker.shaken = {"Shake your head.": 1, "Shake your trunk.": 0}.get(text)

        narrator = SimpleNamespace(say=say, wait_until_ready=say, keep_going=lambda: None)
        segments = [Segment.TRUNK, Segment.HEAD]
        set_up(SourceChoice(tracker.source), ["gyro", "place"], narrator, lambda *_: segments)
        assert load_places() == {(MAC, 0): "trunk", (MAC, 1): "head"}
        with kinesuit.connect(tracker.source) as link:
            end = time.monotonic() + 20
            while not link.orientation("head") and time.monotonic() < end:
                link.events(0.1)
            assert (link.orientation("head"), link.orientation("trunk"), link.fault) == (WXYZ, WXYZ, "")
