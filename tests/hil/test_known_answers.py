"""Injected recordings whose right answers follow from physics."""

import numpy as np
import pytest

from kinesuit import Health, Landing, Orientations, Takeoff
from kinesuit.link.segments import Segment
from kinesuit.link.wire import messages as m
from kinesuit.motion import quaternion
from kinesuit.sim.wearer import VirtualSuit
from tests.firmware.bench import degrees_apart, jumping, of_type, track, turning

# `jumping` leaves the floor at 2 m/s.
TAKEOFF_SECONDS, LANDING_SECONDS, HEIGHT_METRES = 0.94, 1.345, 2**2 / (2 * 9.81)


@pytest.mark.parametrize("rate", [25, 100, 1000])
def test_a_turn_is_followed_at_any_rate_with_one_report_a_sample(host, rate):
    times = np.arange(rate * 3 // 2) / rate
    truth = quaternion.about(quaternion.normalise([1, 2, 3]), times * 0.5)
    events = host.inject(turning(truth, rate))
    assert [event.time for event in of_type(Orientations, events)] == pytest.approx(times, abs=2e-6)
    assert degrees_apart(track(events), truth).max() < 1.5
    host.device.hello()
    assert of_type(Health, host.events)[-1].rate == rate


def test_ten_sensors_keep_their_own_names_and_tilts(host):
    segments = [segment for segment in Segment if not segment.endswith(("pelvis", "hand", "foot"))]
    recording = VirtualSuit(segments).record(jumping())
    first = of_type(Orientations, host.inject(recording.where(recording.times < 0.1)))[0]
    assert first.quaternions.keys() == set(segments)
    for sample in recording.where(recording.times == first.time).samples():
        up = quaternion.rotate(first.quaternions[sample.sensor], quaternion.normalise(sample.accel))
        assert up == pytest.approx(quaternion.Z, abs=0.01)


def jump_seen(host, pause):
    """A node that pauses at take-off finds the samples in its chip's FIFO, and reports them all at once."""
    recording = VirtualSuit([Segment.TRUNK]).record(jumping())
    host.start_injection(recording)
    for time, _, gyro, accel, _ in recording.samples():
        now_us = round(time * 1e6)
        report = [] if 0 < time - (TAKEOFF_SECONDS - 0.05) < pause else [m.Advance(now_us)]
        host.device.send([m.Sample(0, False, now_us, gyro, accel, (0, 0, 0)), *report])
    host.device.hello()
    return of_type(Takeoff | Landing, host.events)


def test_a_jump_is_announced_once_and_a_pause_of_100_ms_changes_nothing(host):
    takeoff, landing = jump_seen(host, pause=0)
    assert takeoff.sensor == "trunk"
    assert takeoff.detected < TAKEOFF_SECONDS + 0.05
    # The detector allows for toes, which leave the floor late and meet it early. This jumper has none.
    assert (landing.takeoff, landing.time) == pytest.approx((TAKEOFF_SECONDS, LANDING_SECONDS), abs=0.05)
    assert landing.height == pytest.approx(HEIGHT_METRES, abs=0.06)
    assert jump_seen(host, pause=0.1) == [takeoff, landing]
