"""Firmware that is reading chips: a board's own, or modelled ones. Only modelled ones can be made to fail."""

import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from kinesuit import Health, Orientations
from kinesuit.link.segments import Segment
from kinesuit.link.wire import messages as m
from kinesuit.motion.body import Calibration
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import IDENTITY
from kinesuit.sources.suit import Suit
from tests.firmware.bench import TOOLS, of_type


@pytest.fixture
def bench(target, need):
    if target == "board":
        yield None
        return
    need(*TOOLS[target])
    with closing(
        pytest.importorskip("tests.hil.wired_bench", exc_type=ImportError).WiredBench(target)
    ) as bench:
        yield bench


@pytest.fixture
def live(host, bench):
    """A host whose board has found its sensors."""
    reads_chips = host.device.hello().capabilities & m.Capability.CHIPS
    if not (bench or (reads_chips and host.device.wait_for(lambda: of_type(Orientations, host.events), 3))):
        pytest.skip("the board has no sensor wired to it")
    if bench:
        host.wait_for(lambda: is_present(host, "sensor_0") and is_present(host, "sensor_3"))
    next_reports(host, 1)
    return host


@pytest.fixture
def faulty(live, bench):
    return bench or pytest.skip("this needs a hand on the wires")


def next_reports(host, count):
    seen = len(host.events)
    host.wait_for(lambda: len(of_type(Orientations, host.events[seen:])) >= count)
    return of_type(Orientations, host.events[seen:])


def is_present(host, sensor):
    """None until Health has spoken of it."""
    return next((h.present for h in reversed(of_type(Health, host.events)) if h.sensor == sensor), None)


@pytest.mark.parametrize("rate", [25, 100])
def test_reports_come_at_the_rate_that_was_set(live, rate):
    live.command(m.Configure, m.Setting.RATE, 0, rate)
    times = [report.time for report in next_reports(live, rate // 2)]
    assert np.median(np.diff(times)) == pytest.approx(1 / rate, rel=0.1)


def test_a_sensor_that_is_absent_from_the_start_is_a_sensor_fault(host):
    host.device.hello()
    spare = min(set(range(8, 16)) - {health.sensor for health in host.messages(m.Health)})
    host.command(m.Configure, m.Setting.SEGMENT, spare, m.Segment.LEFT_SHANK)
    host.wait_for(lambda: is_present(host, "left_shank") is False)
    assert not host.device.ended


def test_a_sensor_joins_leaves_and_rejoins_by_itself_while_the_others_carry_on(live, faulty):
    live.command(m.Configure, m.Setting.SEGMENT, 2, m.Segment.LEFT_SHANK)
    lost_frames, start = live.device.decoder.lost_frames, len(live.events)
    for plugged in (True, False, True):
        faulty.plug(2, plugged)
        live.wait_for(lambda plugged=plugged: is_present(live, "left_shank") == plugged)
        assert any("left_shank" in report.quaternions for report in next_reports(live, 5)) == plugged
    times = [r.time for r in of_type(Orientations, live.events[start:]) if "sensor_3" in r.quaternions]
    assert np.diff(times).max() < 0.05
    assert live.device.decoder.lost_frames == lost_frames


def test_a_chip_that_holds_sda_low_is_cleared_and_counted(live, faulty):
    before = live.counters().bus_faults
    faulty.suit.imus[3].holds_sda = True
    live.wait_for(lambda: not faulty.suit.imus[3].holds_sda)
    assert any("sensor_3" in report.quaternions for report in next_reports(live, 5))
    assert live.counters().bus_faults == before + 1


def test_8_kb_at_once_does_not_stop_the_reports(live):
    start = len(live.events) - 1
    live.port.write(bytes(range(256)) * 32)
    live.device.hello()
    next_reports(live, 5)
    assert np.diff([report.time for report in of_type(Orientations, live.events[start:])]).max() < 0.25


def test_a_host_that_stalls_for_2_s_resumes_with_no_backlog_of_poses(live):
    live.port.reading.clear()
    time.sleep(0.1)  # for the read that was under way
    live.events.clear()
    time.sleep(2)
    live.port.reading.set()
    live.device.hello()  # its answer comes behind all that was waiting
    waiting = list(live.events)
    stream = SimpleNamespace(events=lambda: waiting, fault="", finished=False)
    head = Calibration.of(0, Pose(), {Segment.HEAD: np.array(IDENTITY)}, {Segment.HEAD: 0})
    times = [pose.time for pose in Suit(stream, "", calibration=head).read(now=2).poses]
    assert times[-1] == of_type(Orientations, waiting)[-1].time
    assert round(times[-1] - times[0], 6) <= 0.1
