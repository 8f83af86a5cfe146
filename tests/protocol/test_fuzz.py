"""Short seeded runs of what `python tools/bench.py corruption` does at length."""

import math
import struct
import zlib
from random import Random

import numpy as np
import pytest

from harness.fuzz import firmware as device
from harness.fuzz import rounds
from harness.fuzz.damage import real_frames, stream_of
from harness.fuzz.host import run_host
from harness.fuzz.hostile import Hostile
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import unpack_orientations
from kinesuit.motion import quaternion
from tests.firmware.bench import TOOLS, of_type

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=device.FIRMWARES)
def firmware(request, need):
    need("g++", *TOOLS[request.param])
    return request.param


@pytest.fixture
def tools(need):
    need("gcc", "g++", "micropython")


def sent_by(firmware, script):
    return device.messages_in(device.run_firmware(firmware, script))


def test_no_corrupted_frame_gets_past_any_decoder(tools):
    assert rounds.past_the_checksum(0, 5000) == dict.fromkeys(("host", "header", *device.FIRMWARES), 0)


def test_the_count_would_show_frames_that_got_past(tools, monkeypatch):
    real = rounds.corrupted
    monkeypatch.setattr(rounds, "corrupted", lambda frames, *rest: [*real(frames, *rest), *frames[-3:]])
    assert set(rounds.past_the_checksum(0, 50).values()) == {3}


@pytest.mark.parametrize("seed", [100, 101])
def test_both_firmwares_survive_hostile_frames_and_storage_and_answer_alike(tools, seed):
    script = rounds.device_script(seed, 1000, 40)
    hub, *nodes = (of_type(m.Ack, sent_by(firmware, script)) for firmware in device.FIRMWARES)
    assert {ack.result for ack in hub} >= set(m.Result) - {m.Result.MOVED, m.Result.STORAGE_FAILED}
    assert nodes == [hub, hub]


def test_a_host_that_floods_and_does_not_read_does_no_harm(firmware):
    hostile = Hostile(Random(7))
    script = b"".join(
        device.throttle(size) + device.receive(stream_of(hostile.commands(100))) for size in (0, 1, 64, 0, 7)
    )
    script += device.send(m.Reset(0, m.ResetKind.DEFAULTS)) + device.throttle(0)
    script += device.send(*[m.Hello(0)] * 500)
    assert of_type(m.Counters, sent_by(firmware, script))[-1].dropped_frames > 0


def test_poses_that_a_stalled_host_missed_are_dropped_and_not_queued(firmware):
    def wait(steps):
        return device.receive(b"\0") * steps

    script = device.plug_in(10) + wait(5) + device.throttle(0) + wait(200) + device.throttle(0xFFFF) + wait(5)
    frames = device.run_firmware(firmware, script)
    times_us = [frame.time_us for frame in frames if of_type(m.Orientations, frame.messages)]
    steps = np.diff(times_us) % 2**32 // 60_000
    # The 768 bytes that were queued before the stall showed, and then one leap to the present.
    assert sorted(steps)[-2] == 1
    assert steps.max() >= 200 - 12
    assert of_type(m.Counters, device.messages_in(frames))[-1].dropped_frames == steps.max() - 1


@pytest.mark.parametrize("seed", range(3))
def test_the_filter_finds_gravity_again_after_hostile_samples(firmware, seed):
    up = (0.0, 9.81 * math.sin(1), 9.81 * math.cos(1))
    script = device.send(m.Inject(0, 0)) + device.receive(stream_of(Hostile(Random(seed)).samples(500)))
    for now_us in range(0, 30_000_000, 40_000):
        script += device.send(m.Sample(0, 0, now_us, (0, 0, 0), up, (0, 0, 0)), m.Advance(now_us))
    ((_, last),) = unpack_orientations(of_type(m.Orientations, sent_by(firmware, script))[-1])
    assert quaternion.rotate(np.array(last), np.array(up)) == pytest.approx([0, 0, 9.81], abs=0.2)


def test_a_raw_sample_goes_out_without_a_field_that_is_not_a_number(firmware):
    sample = m.Sample(0, 1, 10, (0, 0, 0), (0, 0, 8), (math.nan, 1, 2))
    script = device.send(m.Inject(0, 0), m.Configure(0, m.Setting.RAW, 0, 1), sample, m.Advance(10))
    assert of_type(m.Sample, sent_by(firmware, script)) == [
        m.Sample(0, 0, 10, (0, 0, 0), (0, 0, 8), (0, 0, 0))
    ]


def test_storing_after_the_last_generation_is_refused(firmware):
    copy = struct.pack("<BIH", 1, 2**32 - 1, 0)
    script = device.store(0, copy + zlib.crc32(copy).to_bytes(4, "little")) + device.send(m.Store(5))
    assert m.Ack(5, m.Result.STORAGE_FAILED, 0) in sent_by(firmware, script)


@pytest.mark.parametrize(("boards", "calibrated"), [(0, True), (1, True), (2, True), (0, False)])
def test_hostile_frames_give_only_finite_poses(tools, boards, calibrated):
    tally = run_host(rounds.host_stream(100 + boards, 400), boards, calibrated)
    assert tally.sound_frames == 800
    assert tally.poses > 100


def test_the_c_header_counts_frames_as_the_host_does(tools):
    reports = real_frames()[1]
    stream = rounds.host_stream(9, 300) + stream_of(rounds.corrupted(reports, 2000, Random(9)))
    tally = run_host(stream)
    assert device.run_header(stream) == (tally.sound_frames, tally.bad_frames, tally.lost_frames)
