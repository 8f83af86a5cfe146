"""The node's line and the host's switchboard, handed each other's datagrams, sound or otherwise."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness.radio  # noqa: F401  it lends the node a cryptolib
from core.framing import FrameWriter
from kinesuit.bundled_files import PROTOCOL
from kinesuit.link.radio import envelope
from kinesuit.link.radio.switchboard import Switchboard
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Encoder
from radios import envelope as node_envelope
from radios.line import Line
from radios.radio import Radio

KEY = bytes(range(32))
FRAME = Encoder().encode([messages.Orientations(1, bytes(range(1, 6)))])


class Pair(Radio):
    def __init__(self, node_key=KEY):
        self.now = 0.0
        self.up, self.down, self.transports, self._inbox = [], [], [], []
        self.line = Line(self, node_key, 7)
        self.host = Switchboard(KEY, lambda datagram, _: self.down.append(datagram), self.transports.append)

    def send(self, peer, datagram):
        self.up.append(bytes(datagram))

    def receive(self):
        return (b"", self._inbox.pop()) if self._inbox else None

    def to_node(self, datagram=None):
        self._inbox = [] if datagram is None else [datagram]
        self.line.service(round(self.now * 1e6))
        return self.line.read()

    def to_host(self, datagram):
        self.host.receive(datagram, "address", self.now)
        return b"".join(transport.read(0) for transport in self.transports if not transport.ended)

    def connect(self):
        self.now += 1
        self.to_node()
        self.to_host(self.up[-1])
        self.to_node(self.down[-1])
        assert self.to_host(self.report()) == FRAME
        return self

    def report(self):
        assert self.line.write(FRAME)
        return self.up[-1]

    def command(self, data=b"command"):
        self.transports[-1].write(data)
        return self.down[-1]


def test_both_ends_give_the_specs_example():
    rows = re.findall(
        r"^\| (\w[\w ’-]*) \| `([0-9a-f ]+)` \|$", (PROTOCOL / "radio.md").read_text("utf-8"), re.M
    )
    spec = {name: bytes.fromhex(digits) for name, digits in rows}
    node, nonces = int.from_bytes(spec["node"], "little"), spec["node’s nonce"] + spec["host’s nonce"]
    key = node_envelope.Key(spec["key"], node)
    node_end, host_end = node_envelope.Session(key, nonces), envelope.RadioSession(spec["key"], node, nonces)
    assert key.seal(node_envelope.CALL, spec["node’s nonce"]) == spec["call"]
    assert host_end.answer == spec["answer"]
    assert node_end.wrap(spec["heartbeat"]) == spec["from node"]
    assert host_end.unwrap(spec["from node"]) == (0, spec["heartbeat"])
    assert host_end.wrap(b"") == spec["from host"]
    assert node_end.unwrap(spec["from host"]) == b""


def test_a_call_under_another_key_gets_no_answer():
    pair = Pair(node_key=bytes(32))
    pair.to_node()
    pair.to_host(pair.up[-1])
    assert pair.down == [] and not pair.line.write(FRAME)


def test_the_air_shows_nothing_of_a_frame_in_any_session():
    first, second = Pair().connect(), Pair().connect()  # as after a reboot, when the counter starts again
    datagrams = [first.report(), first.report(), second.report(), first.command(FRAME)]
    hidden = {datagram[9:-16] for datagram in datagrams}
    assert len(hidden) == 4 and not any(FRAME[3:9] in piece or FRAME[-8:] in piece for piece in hidden)


def test_only_a_holder_of_the_key_can_be_called_outdated():
    refusals = []
    host = Switchboard(KEY, lambda *_: pytest.fail("it was answered"), pytest.fail, refusals.append)
    for key, count in ((bytes(32), 0), (KEY, 1)):
        host.receive(envelope.seal(key, envelope.EnvelopeKind.UNENCRYPTED_CALL, 7, bytes(12)), "address", 0)
        assert len(refusals) == count


def damaged(datagram):
    for at in range(len(datagram)):
        yield datagram[:at]
        yield datagram[:at] + bytes([datagram[at] ^ 1]) + datagram[at + 1 :]
    yield datagram + b"\0"


def test_any_change_to_a_datagram_is_refused_and_the_true_one_still_counts_once():
    pair = Pair().connect()
    report, command = pair.report(), pair.command()
    assert not any(map(pair.to_host, damaged(report))) and not any(map(pair.to_node, damaged(command)))
    assert not pair.to_host(command) and not pair.to_node(report)  # reflected
    assert [pair.to_host(report), pair.to_host(report)] == [FRAME, b""]
    assert [pair.to_node(command), pair.to_node(command)] == [b"command", b""]


def test_a_recorded_session_does_not_feed_a_restarted_host():
    old, new = Pair().connect(), Pair()
    old.report()
    assert not any(map(new.to_host, old.up * 2)) and new.transports == []


def test_a_recorded_session_does_not_command_a_rebooted_node():
    old, new = Pair().connect(), Pair()
    old.command()
    new.to_node()
    assert not any(map(new.to_node, old.down * 2)) and not new.line.write(FRAME)


def test_a_recorded_session_does_not_displace_the_next_one():
    pair = Pair().connect()
    unheard = pair.report(), pair.command()
    up, down = list(pair.up), list(pair.down)
    pair.connect()
    pair.now += 0.4  # long enough for the host to answer calls
    assert unheard[0] in up and unheard[1] in down
    assert not any(map(pair.to_host, up)) and not any(map(pair.to_node, down + pair.down))
    assert pair.to_host(pair.report()) == FRAME and pair.to_node(pair.command()) == b"command"


def test_a_command_may_follow_a_later_keep_alive_but_never_a_later_command():
    pair = Pair().connect()
    first, second = pair.command(b"first"), pair.command(b"second")
    keep_alive = pair.transports[0].session.wrap(b"")
    assert [*map(pair.to_node, [keep_alive, second, first])] == [b"", b"second", b""]


def test_replayed_keep_alives_do_not_hold_a_node():
    pair = Pair().connect()
    keep_alive = pair.transports[0].session.wrap(b"")
    for _ in range(7):
        pair.to_node(keep_alive)
        pair.now += 1
    assert not pair.line.write(FRAME)


def test_reports_may_come_out_of_order_within_the_window_only():
    pair = Pair().connect()
    reports = [pair.report() for _ in range(1025)]
    assert [pair.to_host(reports[n]) for n in (1024, 1, 0)] == [FRAME, FRAME, b""]


@pytest.mark.parametrize("order", [list, reversed])
def test_a_frame_of_any_size_crosses_in_datagrams_that_fit_a_relay(order):
    pair = Pair().connect()
    writer = FrameWriter()
    for size in range(240):
        writer.add(b"\x07" * size, size)
        frame = writer.finish(1, 1, 0)
        pair.up.clear()
        pair.line.write(frame)
        assert max(map(len, pair.up)) <= 231
        assert b"".join(map(pair.to_host, order(pair.up))) == frame


@pytest.mark.parametrize(
    ("last", "copies"), [(messages.Orientations(1, bytes(5)), 1), (messages.Takeoff(0, 0, 0), 4)]
)
def test_only_what_will_not_be_said_again_is_repeated(last, copies):
    pair = Pair().connect()
    pair.up.clear()
    pair.line.write(Encoder().encode([messages.Sample(0, 0, 0, (0, 0, 0), (0, 0, 0), (0, 0, 0)), last]))
    for _ in range(10):
        pair.now += 0.01
        pair.to_node()
    assert pair.up == pair.up[:1] * copies


@given(st.integers(0, 6), st.binary(max_size=260))
def test_noise_is_ignored(kind, noise):
    pair = Pair().connect()
    sent = len(pair.down)
    for datagram in (noise, envelope.HEADER.pack(kind, 7) + noise):
        assert not pair.to_host(datagram) and not pair.to_node(datagram)
    assert len(pair.down) == sent and pair.to_host(pair.report()) == FRAME
