"""The checks on one sensor's signal, in every firmware."""

import numpy as np
import pytest

from kinesuit import Health
from kinesuit.link.firmware.replay import replay
from kinesuit.link.recording import Recording
from kinesuit.motion import quaternion
from tests.firmware.bench import degrees_apart, of_type, track

RATE, SECONDS, ONSET = 50, 8, 2.0
TIMES = np.arange(RATE * SECONDS) / RATE
NOISE = np.repeat([0.002, 0.02, 0.4], 3)
MOUNT = quaternion.normalise([0.8, 0.3, -0.4, 0.33])
SWING = quaternion.multiply(
    quaternion.about(quaternion.X, 0.6 - 0.6 * np.cos(2 * (TIMES - 1).clip(0))), MOUNT
)
LATER = TIMES >= ONSET


def sensed(truth):
    gyro = quaternion.to_rotation_vector(quaternion.relative(np.r_[truth[:1], truth[:-1]], truth)) * RATE
    felt = quaternion.rotate(quaternion.inverse(truth)[:, None], [[0, 0, 9.81], [0, 20, -44]]).reshape(-1, 6)
    return np.c_[gyro, felt] + np.random.default_rng(0).normal(size=(len(truth), 9)) * NOISE


def run(readings, firmware, kept=slice(None)):
    times = np.arange(len(readings)) / RATE
    return replay(
        Recording(("trunk",), times[kept], np.zeros(len(times), int)[kept], readings[kept]), firmware
    )


def first_faults(events):
    found = {}
    for health in of_type(Health, events):
        for fault in health.faults - {"field_disturbed"}:
            found.setdefault(fault, health.time)
    return found


def spoilt(columns, change, rows=LATER):
    readings = sensed(SWING)
    readings[rows, columns] = change(readings[rows, columns])
    return readings


@pytest.mark.parametrize(
    ("fault", "columns", "change", "within"),
    [
        ("frozen", slice(9), lambda values: values[0], 0.3),
        ("frozen", slice(9), lambda values: 0, 0.3),
        ("gyro_dead", slice(3), lambda values: 0, 0.4),
        ("gyro_dead", slice(3), lambda values: values[0], 0.3),
        ("gyro_dead", 1, lambda values: 0, 1.5),
        ("accel_dead", slice(3, 6), lambda values: 0, 0.3),
        ("accel_dead", slice(3, 6), lambda values: values[0], 0.3),
        ("accel_dead", 4, lambda values: values[0], 1.5),
        ("wrong_gravity", slice(3, 6), lambda values: values / 9.81, 2),
        ("wrong_gravity", slice(3, 6), lambda values: values * 2, 2),
        ("field_unfit", slice(6, 9), lambda values: values + np.array([20, -15, 18]), 1.5),
        ("field_unfit", slice(6, 9), lambda values: values[0], 0.5),
    ],
)
def test_a_fault_is_named_soon(firmware, fault, columns, change, within):
    found = first_faults(run(spoilt(columns, change)[: 5 * RATE], firmware))
    assert ONSET < found.pop(fault) <= ONSET + within
    assert found.keys() <= {"field_unfit"}


def test_a_chip_that_thaws_is_soon_right_again(firmware):
    events = run(spoilt(slice(9), lambda values: values[0], LATER & (TIMES < 4)), firmware)
    assert not of_type(Health, events)[-1].faults
    assert degrees_apart(track(events, "trunk"), SWING)[5 * RATE :].max() < 4


@pytest.mark.parametrize(
    ("start", "seconds", "named"), [(1.6, 0.4, True), (0.3, 0.1, False), (1.6, 0.02, False)]
)
def test_a_gap_is_named_if_it_may_hide_a_turn(firmware, start, seconds, named):
    events = run(sensed(SWING), firmware, (start > TIMES) | ((start + seconds <= TIMES) & (TIMES < 3)))
    assert ("turn_missed" in first_faults(events)) == named


@pytest.mark.parametrize("decimals", [6, 2])
def test_a_long_hold_and_then_movement_raise_nothing_however_coarse_the_chip(need, decimals):
    need("g++")
    assert not first_faults(run(sensed(np.r_[SWING[[0] * 120 * RATE], SWING]).round(decimals), "hub"))
