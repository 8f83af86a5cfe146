"""From injected sample to reported orientation, in every firmware."""

import numpy as np
import pytest

from kinesuit import Health, Landing, Orientations, RawSample, Takeoff
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import Recording
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body import guided_movement
from kinesuit.motion.making.sequence import join
from kinesuit.sim.known_movements import jumping, resting, turning
from kinesuit.sim.wearer import Imus, VirtualSuit
from tests.firmware.bench import TOOLS, degrees_apart, of_type, track

ANY_WAY_UP = [*np.eye(4), *quaternion.normalise(np.random.default_rng(1).normal(size=(12, 4)))]


@pytest.mark.parametrize("filter", ["fusion", "gyro-free"])
def test_sixteen_sensors_at_any_angle_are_right_from_the_first_sample(firmware, filter):
    names = (*Segment, "sensor_4")
    readings = np.vstack([turning([q]).readings for q in ANY_WAY_UP])
    recording = Recording(
        names, np.repeat([0, 0.01], 16), np.tile(np.arange(16), 2), np.tile(readings, (2, 1))
    )
    batches = of_type(Orientations, replay(recording, firmware, filter=filter))
    assert [batch.time for batch in batches] == [0, 0.01]
    assert degrees_apart([batches[0].quaternions[name] for name in names], ANY_WAY_UP).max() < 0.2


@pytest.mark.parametrize(("window", "lag"), [(None, 9.5), (1, 0), (7, 3), (100, 49.5)])
def test_the_gyro_free_filter_lags_by_half_its_window(firmware, window, lag):
    samples = np.arange(250)
    events = replay(
        turning(quaternion.about(quaternion.X, samples * 0.005)),
        firmware,
        filter="gyro-free",
        average_window=window,
    )
    assert (
        degrees_apart(track(events), quaternion.about(quaternion.X, (samples - lag) * 0.005))[100:].max()
        < 0.1
    )


@pytest.mark.parametrize("start", [0, 2**32 / 1e6 - 0.5, -3.0, 1.7e9])
def test_rows_keep_the_recordings_clock_across_the_wrap(firmware, start):
    truth = quaternion.about(quaternion.Z, np.arange(100) * 0.02)
    recording = turning(truth, start=start, field=False)
    events = replay(recording, firmware)
    assert [event.time for event in of_type(Orientations, events)] == pytest.approx(
        recording.times, abs=2e-6, rel=0
    )
    assert degrees_apart(track(events), truth).max() < 1.5


@pytest.mark.parametrize("filter", ["fusion", "gyro-free"])
def test_bad_samples_are_counted_and_never_move_the_orientation(firmware, filter):
    recording = resting(2.5)
    recording.readings[10, 0] = np.nan
    recording.readings[20, 4] = np.inf
    recording.readings[30, :6] = 1e30
    recording.times[40] = recording.times[39]
    recording.readings[50, 7] = np.nan
    recording.readings[60:70] = 0
    events = replay(recording, firmware, filter=filter)
    assert len(track(events)) == len(recording)
    assert degrees_apart(track(events), quaternion.IDENTITY).max() < 0.2
    health = of_type(Health, events)
    assert (health[1].time, health[1].faults) == (0.1, {"bad_samples"})
    assert (health[-1].lost_samples, health[-1].faults, health[-1].rate) == (4, set(), 100)


@pytest.mark.parametrize(
    ("column", "value", "fault"), [(0, 34.9, "gyro_clipped"), (4, -156.9, "accel_clipped")]
)
def test_clipping_is_flagged_at_once_and_recovered_from(firmware, column, value, fault):
    recording = resting(8)
    recording.readings[200:203, column] = value
    events = replay(recording, firmware)
    assert next(h.time for h in of_type(Health, events) if fault in h.faults) == 2
    assert not of_type(Health, events)[-1].faults
    assert degrees_apart(track(events)[-1], quaternion.IDENTITY) < 2


def test_a_silent_sensor_is_reported_absent_and_rejoins(firmware):
    both = resting(3)
    times, indices = both.times.repeat(2), np.tile([0, 1], len(both))
    recording = Recording(("head", "trunk"), times, indices, both.readings.repeat(2, 0))
    events = replay(recording.where((indices == 0) | (times <= 1) | (times >= 2)), firmware)
    reports = [
        (health.time, health.present) for health in of_type(Health, events) if health.sensor == "trunk"
    ]
    assert reports == [(0, True), (1, True), (1.26, False), (2, True)]


def test_raw_samples_come_back_on_request_and_the_magnetometer_can_be_ignored(firmware):
    recording = turning([quaternion.about(quaternion.Z, 1.0)] * 5)
    assert not of_type(RawSample, replay(recording, firmware))
    events = replay(recording, firmware, raw=True, magnetometer=False)
    assert np.allclose(
        [[*s.gyro, *s.accel, *s.field] for s in of_type(RawSample, events)], recording.readings
    )
    assert degrees_apart(track(events), quaternion.IDENTITY).max() < 0.1
    assert not of_type(Health, events)[0].magnetometer


@pytest.mark.parametrize(
    "settings",
    [{}, {"average_window": 5, "detector": "flight-time"}, {"filter": "gyro-free", "detector": "free-fall"}],
    ids=["defaults", "averaged", "gyro-free"],
)
@pytest.mark.parametrize("other", ["m7", "node", "node-cpython"])
def test_every_firmware_says_the_same_as_the_hub(need, other, settings):
    need(*TOOLS["hub"], *TOOLS[other])
    segments = [Segment.TRUNK, Segment.LEFT_FOREARM, Segment.RIGHT_SHANK]
    recording = VirtualSuit(segments, Imus(disturbance=10)).record(join([guided_movement(), jumping()]))
    expected, events = (replay(recording, firmware, **settings) for firmware in ("hub", other))
    for segment in segments:
        assert degrees_apart(track(events, segment), track(expected, segment)).max() < 0.15
    assert of_type(Health, events) == of_type(Health, expected)
    for kind in (Takeoff, Landing):
        times = [[event.time for event in of_type(kind, run)] for run in (events, expected)]
        assert times[0] == pytest.approx(times[1], abs=1e-3)
    assert of_type(Takeoff, expected)
