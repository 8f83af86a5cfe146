"""Corrupt input, stalls, and hosts that come and go mid-frame."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from kinesuit.link.events import Orientations
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Encoder
from kinesuit.selftest.check import check, expect, expect_equal
from kinesuit.selftest.examiner import Examiner
from kinesuit.sim.known_movements import resting

_RATE = m.Setting.RATE
_JUNK = {
    "noise": random.Random(1).randbytes(8192),
    "bytes with no delimiter": b"\xff" * 8192,
    "console keys": bytes([1, 2, 3, 4, 5, 13, 0x11, 0x13]) * 1024,
}


def _rate_change(rate: int) -> bytes:
    return Encoder().encode([m.Configure(1, _RATE, 0, rate)])


@check("8 kB of junk at once is counted, and changes nothing")
def junk(board: Examiner) -> None:
    board.command(m.Configure, _RATE, 0, 50)
    for name, data in _JUNK.items():
        before = board.counters().bad_frames
        board.port.write(data)
        expect(board.counters().bad_frames > before, f"it counted no damaged frame in 8 kB of {name}")
        expect(board.setting(_RATE) == 50, f"8 kB of {name} restarted it, or changed a setting")


@check("8 kB of commands at once are obeyed in order")
def burst(board: Examiner) -> None:
    board.port.write(Encoder().encode(m.Configure(0, _RATE, 0, rate) for rate in range(999, 98, -1)))
    expect_equal("after the last of them, the rate", board.setting(_RATE), 99)


@check("A command with any one bit flipped is ignored")
def flipped_bits(board: Examiner) -> None:
    frame, before = _rate_change(50), board.counters().bad_frames
    bits = range(8, 8 * (len(frame) - 1))
    for bit in bits:
        board.port.write((int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame)))
    expect(board.setting(_RATE) == 100, "a damaged command was obeyed")
    counted = board.counters().bad_frames - before
    expect(counted >= len(bits), f"it counted only {counted} of {len(bits)} damaged frames")


@check("Half a frame from a host that died does not cost the next command")
def half_a_frame(board: Examiner) -> None:
    board.port.write(_rate_change(50)[:9])
    board.port.write(_rate_change(60))
    expect_equal("after the next command, the rate", board.setting(_RATE), 60)


@check("A host that joins in mid-frame resumes at the next")
def mid_frame(board: Examiner) -> None:
    board.device.hello()
    decoder = board.device.decoder
    bad, lost = decoder.bad_frames, decoder.lost_frames
    board.port.cut_next_frame = True
    board.wait_for("the frame after the cut one", lambda: decoder.lost_frames > lost)
    expect_equal("the number of damaged frames", decoder.bad_frames - bad, 1)
    expect_equal("the number of lost frames", decoder.lost_frames - lost, 1)


@check("An injecting host that stalls for 2 s loses nothing")
def injecting_stall(board: Examiner) -> None:
    recording = resting(20)  # its raw samples come back, and are more than a port's buffers hold
    injection = board.start_injection(recording, raw=True)
    first_frame, lost = len(board.frames), board.device.decoder.lost_frames
    board.port.reading.clear()
    with ThreadPoolExecutor() as pool:
        feeding = pool.submit(injection.run)
        try:
            time.sleep(2)
        finally:
            board.port.reading.set()
        feeding.result()
    expect_equal("the number of orientations", len(board.heard(Orientations)), len(recording))
    expect_equal("the number of raw samples", len(board.messages(m.Sample, first_frame)), len(recording))
    expect_equal("the number of lost frames", board.device.decoder.lost_frames - lost, 0)
