"""Corrupt input, stalls, and hosts that come and go mid-frame."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import serial

from kinesuit import Orientations, RawSample
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Encoder
from tests.firmware.bench import of_type, resting
from tests.hil.host import PATIENCE_SECONDS

JUNK = {
    "noise": random.Random(1).randbytes(8192),
    "no delimiter": b"\xff" * 8192,
    "console keys": bytes([1, 2, 3, 4, 5, 13, 0x11, 0x13]) * 1024,
}


def rate_change(rate):
    return Encoder().encode([m.Configure(1, m.Setting.RATE, 0, rate)])


@pytest.mark.parametrize("junk", JUNK)
def test_8_kb_of_junk_at_once_is_counted_and_changes_nothing(host, junk):
    host.command(m.Configure, m.Setting.RATE, 0, 50)
    before = host.counters().bad_frames
    host.port.write(JUNK[junk])
    assert host.counters().bad_frames > before
    assert host.command(m.Query, m.Setting.RATE, 0) == 50  # so it has not rebooted either


def test_8_kb_of_commands_at_once_are_obeyed_in_order(host):
    rates = range(100, 1000)
    burst = Encoder().encode(m.Configure(0, m.Setting.RATE, 0, rate) for rate in reversed(rates))
    assert len(burst) > 8192
    host.port.write(burst)
    assert host.command(m.Query, m.Setting.RATE, 0) == rates[0]


def test_a_command_with_any_bit_flipped_is_ignored(host):
    frame = rate_change(50)
    before = host.counters().bad_frames
    for bit in range(8, 8 * (len(frame) - 1)):
        host.port.write((int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame)))
    assert host.command(m.Query, m.Setting.RATE, 0) == 100
    assert host.counters().bad_frames - before >= 8 * (len(frame) - 2)


def test_half_a_frame_from_a_host_that_died_does_not_cost_the_next_command(host):
    host.port.write(rate_change(50)[:9])
    host.port.write(rate_change(60))
    assert host.command(m.Query, m.Setting.RATE, 0) == 60


def test_a_host_that_joins_mid_frame_resumes_at_the_next(host):
    host.close()
    with serial.Serial(host.port_name, 115_200, timeout=PATIENCE_SECONDS) as port:
        port.read_until(b"\0\0")  # one frame ends, and the next starts
        assert all(port.read(1))
        port.timeout = 0.1
        host.open(OpenPort(port))
        host.wait_for(lambda: len(host.frames) >= 2)
        assert (host.device.decoder.bad_frames, host.device.decoder.lost_frames) == (1, 0)
        host.close()


class OpenPort:
    """A port taken over as it stands, since opening one throws away what has arrived."""

    def __init__(self, port):
        self.name, self.write, self.interrupt, self.close = (
            port.name,
            port.write,
            port.cancel_read,
            port.close,
        )
        self.read = lambda: port.read(port.in_waiting or 1)


def test_an_injecting_host_that_stalls_for_2_s_loses_nothing(host):
    recording = resting(20)  # its raw samples come back, and are more than a port's buffers hold
    injection = host.start_injection(recording, raw=True)
    lost_before = host.device.decoder.lost_frames
    host.port.reading.clear()
    with ThreadPoolExecutor() as pool:
        feeding = pool.submit(injection.run)
        time.sleep(2)
        host.port.reading.set()
        feeding.result()
    assert len(of_type(Orientations, host.events)) == len(of_type(RawSample, host.events)) == len(recording)
    assert host.device.decoder.lost_frames == lost_before
