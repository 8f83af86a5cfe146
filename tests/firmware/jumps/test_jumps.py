"""The detectors alone, in both languages, on ideal movements whose flights are known exactly."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from core.jumps import FLIGHT_TIME, FREE_FALL, FUSED, HEAD, PELVIS, PUSH, TRUNK
from kinesuit.link.firmware.toolchain import build
from kinesuit.sim.known_movements import UNLOADED_ON_THE_FLOOR

HERE = Path(__file__).parent
NODE = HERE.parents[2] / "firmware" / "node"

G = 9.81
TICK = 0.0005
WRAP = 2**32
TIME, ACCEL, ORIENTATION = 1, slice(2, 5), slice(5, 9)


def hold(seconds, force=G):
    return np.full(round(seconds / TICK), float(force))


def hump(seconds, gain):
    """A smooth change of speed."""
    return G + gain * np.pi / 2 / seconds * np.sin(np.linspace(0, np.pi, round(seconds / TICK)))


def jump(height, count=1, contact=0.3):
    """Vertical force. The first push ends at 2 s."""
    flight = np.sqrt(8 * height / G) + UNLOADED_ON_THE_FLOOR
    speed = G * flight / 2
    air = hold(flight, 0)
    again = [hump(contact, 2 * speed), air] * (count - 1)
    return np.concatenate(
        [hold(1.4), hump(0.3, -0.6), hump(0.3, speed + 0.6), air, *again, hump(0.2, speed), hold(1.2)]
    )


def sample(force, rate=200, place=HEAD, delay=0.0):
    """Rows of place, seconds, acceleration and orientation, from a sensor that lies on its side."""
    times = np.arange(0, len(force) * TICK, 1 / rate)
    rows = np.zeros((len(times), 9))
    rows[:, 0], rows[:, TIME], rows[:, 5:7] = place, times + delay, np.sqrt(0.5)
    rows[:, 3] = np.interp(times, np.arange(len(force)) * TICK, np.convolve(force, hold(0.01, 0.05), "same"))
    rows[:, ACCEL] += np.random.default_rng(place).normal(0, 0.1, (len(times), 3))
    return rows


def without(rows, start, end=np.inf):
    return rows[(rows[:, TIME] < start) | (rows[:, TIME] > end)]


def merge(*sensors, lateness=(0, 0, 0)):
    rows = np.vstack(sensors)
    return rows[np.argsort(rows[:, TIME] + np.take(lateness, rows[:, 0].astype(int)), kind="stable")]


@dataclass
class Jump:
    detected: float
    takeoff: float
    landing: float | None = None
    height: float | None = None


def run(command, rows, method=PUSH, start_us=0):
    lines = [str(method)]
    for place, seconds, *numbers in rows.tolist():
        time_us = (round(seconds * 1e6) + start_us) % WRAP
        lines.append(f"{place:.0f} {time_us} " + " ".join(f"{number:.5f}" for number in numbers))
    text = "\n".join(lines) + "\n"
    printed = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=NODE)
    jumps = []
    for line in printed.stdout.splitlines():
        row, took_off, landed, takeoff_us, landing_us, height = map(float, line.split())
        takeoff, landing = ((time_us - start_us) % WRAP / 1e6 for time_us in (takeoff_us, landing_us))
        if took_off:
            jumps.append(Jump(rows[int(row), TIME], takeoff))
        if landed:
            assert (jumps[-1].takeoff, jumps[-1].landing) == (takeoff, None)
            jumps[-1].landing, jumps[-1].height = landing, height
    return jumps


@pytest.fixture(scope="module")
def hub(need):
    need("g++")
    return build("hub", [HERE / "jump_harness.cpp"])


@pytest.fixture(scope="module")
def node(need):
    need("micropython")
    return ["micropython", HERE / "jump_harness.py"]


@pytest.fixture(scope="module")
def cpython():
    return [sys.executable, HERE / "jump_harness.py"]


@pytest.fixture(params=["hub", "node"])
def firmware(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("rate", [25, 60, 200, 1000])
@pytest.mark.parametrize("height", [0.04, 0.3, 0.9])
def test_a_jump_is_announced_at_once_and_measured(firmware, rate, height):
    (found,) = run(firmware, sample(jump(height), rate))
    assert 2 < found.detected < 2.03 + 1.5 / rate
    assert found.takeoff == approx(2.015, abs=0.01 + 0.5 / rate)
    assert found.landing - found.takeoff == approx(np.sqrt(8 * height / G), abs=0.005 + 0.75 / rate)
    assert found.height == approx(G * (found.landing - found.takeoff) ** 2 / 8, abs=1e-4)


@pytest.mark.parametrize(("height", "contact"), [(0.05, 0.22), (0.1, 0.25), (0.4, 0.4)])
def test_every_repeated_jump_counts(firmware, height, contact):
    jumps = run(firmware, sample(jump(height, 12, contact)))
    assert [found.height for found in jumps] == approx([height] * 12, abs=0.01)


@pytest.mark.parametrize("error", [-0.7, 0.7])
def test_an_accelerometer_offset_changes_nothing(firmware, error):
    (found,) = run(firmware, sample(jump(0.1) + error))
    assert found.height == approx(0.1, abs=0.01)


SQUAT = [hump(0.3, -1.3), hump(0.5, 2.6), hump(0.3, -1.3)]
NOT_JUMPS = {
    "squats": SQUAT * 3,
    "dropping into a chair": [hold(0.15, 0), hump(0.05, 2.7), hold(0.125, 0)],
    "running": [hump(0.15, 0.6), *[hold(0.16, 0), hump(0.22, 0.16 * G)] * 20],
    "stepping off a box": [hold(0.3, 0), hump(0.25, 0.3 * G)],
}


@pytest.mark.parametrize("movement", NOT_JUMPS)
def test_what_fools_free_fall_does_not_fool_the_default(firmware, movement):
    rows = sample(np.concatenate([hold(2), *NOT_JUMPS[movement], hold(1)]))
    assert run(firmware, rows, FREE_FALL)
    assert run(firmware, rows) == []


def test_a_jump_out_of_a_run_counts(firmware):
    leap = [hold(0.16, 0), hump(0.3, 2.8), hold(0.4, 0), hump(0.2, 2), hold(1)]
    (found,) = run(firmware, sample(np.concatenate([hold(2), *NOT_JUMPS["running"], *leap])))
    assert found.takeoff == approx(2.15 + 20 * 0.38 + 0.46, abs=0.03)


def test_the_rise_of_a_jump_is_a_nod_when_the_sensor_turns_through_it(firmware):
    rows = sample(jump(0.04))
    pitch = np.interp(rows[:, TIME], [1.8, 2.0], [0, 0.8]) + np.pi / 2
    rows[:, 3], rows[:, 4] = rows[:, 3] * np.sin(pitch), rows[:, 3] * np.cos(pitch)
    rows[:, 5], rows[:, 6] = np.cos(pitch / 2), np.sin(pitch / 2)
    assert run(firmware, rows) == []


@pytest.mark.parametrize("method", [PUSH, FREE_FALL, FLIGHT_TIME, FUSED])
@pytest.mark.parametrize("wrap_at", [1.9, 2.02, 2.3, 2.55])
def test_the_clock_may_wrap_at_any_moment(firmware, method, wrap_at):
    rows = merge(sample(jump(0.3)), sample(jump(0.3), place=PELVIS, delay=0.02))
    (expected,) = run(firmware, rows, method)
    assert run(firmware, rows, method, WRAP - round(wrap_at * 1e6)) == [expected]


def test_a_jump_a_whole_turn_of_the_clock_after_another_is_new(firmware):
    rows = sample(jump(0.3))
    later = [sample(hold(0.1), delay=delay) for delay in (1000, 2000, 3000)]
    assert len(run(firmware, np.vstack([rows, *later, sample(jump(0.3), delay=WRAP / 1e6)]))) == 2


@pytest.mark.parametrize("start", np.arange(1.75, 2.6, 0.05).round(2))
def test_a_gap_of_100_ms_loses_neither_the_jump_nor_its_height(firmware, start):
    (found,) = run(firmware, without(sample(jump(0.3)), start, start + 0.1))
    hides_an_end = 1.9 <= start <= 2.0 or 2.43 < start < 2.55
    assert found.height == approx(0.3, abs=0.06 if hides_an_end else 0.01)


def test_a_flight_that_never_ends_has_no_landing_and_blocks_nothing(firmware):
    force = np.concatenate([jump(0.3)[: round(2.2 / TICK)], hold(3), jump(0.3)])
    assert [found.height for found in run(firmware, sample(force))] == [None, approx(0.3, abs=0.01)]


@pytest.mark.parametrize("method", [PUSH, FREE_FALL, FLIGHT_TIME, FUSED])
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30])
def test_bad_samples_and_repeated_times_are_skipped(firmware, method, bad):
    rows = sample(jump(0.3))
    spoilt = np.repeat(rows, 3, axis=0)
    spoilt[0::6, 3] = spoilt[3::6, 7] = bad
    assert run(firmware, spoilt, method) == run(firmware, rows, method) != []


def three_sensors(force):
    return [
        sample(force, 200, PELVIS),
        sample(force, 100, TRUNK, delay=0.02),
        sample(force, 60, HEAD, delay=0.04),
    ]


@pytest.mark.parametrize("method", [PUSH, FREE_FALL])
@pytest.mark.parametrize("lateness", [(0, 0, 0), (0.1, 0, 0.01), (0, 0.01, 0.1)])
def test_several_sensors_agree_on_each_jump(firmware, method, lateness):
    jumps = run(firmware, merge(*three_sensors(jump(0.1, 5)), lateness=lateness), method)
    assert [found.height for found in jumps] == [approx(0.1, abs=0.01) if method == PUSH else None] * 5


@pytest.mark.parametrize("method", [FLIGHT_TIME, FUSED])
def test_several_sensors_agree_on_one_timed_flight(firmware, method):
    assert len(run(firmware, merge(*three_sensors(jump(0.3))), method)) == 1


@pytest.mark.parametrize("moment", [1.9, 2.1, 2.5, 2.9])
def test_sensors_may_come_and_go_mid_jump(firmware, moment):
    pelvis, trunk, head = three_sensors(jump(0.3, 3))
    jumps = run(firmware, merge(without(pelvis, moment), without(trunk, 0, moment), head))
    assert [found.height for found in jumps] == approx([0.3] * 3, abs=0.02)


def test_a_sensor_left_on_the_desk_does_not_hide_a_jump(firmware):
    assert len(run(firmware, merge(sample(hold(4), place=PELVIS), sample(jump(0.1))))) == 1


def spikes(apart, between):
    return sample(
        np.concatenate([hold(1), hold(0.05, 25), hold(apart - 0.05, between), hold(0.05, 25), hold(1)])
    )


def test_free_fall_fires_below_half_a_g(firmware):
    assert run(firmware, spikes(0.4, 0.55 * G), FREE_FALL) == []
    (found,) = run(firmware, spikes(0.4, 0.45 * G), FREE_FALL)
    assert (found.detected, found.landing) == (approx(1.05, abs=0.015), None)


@pytest.mark.parametrize("method", [FLIGHT_TIME, FUSED])
def test_flight_time_measures_between_spikes_within_limits(firmware, method):
    (found,) = run(firmware, spikes(0.5, 0), method)
    assert (found.takeoff, found.landing) == approx((1, 1.5), abs=0.011)
    assert found.height == approx(G * 0.5**2 / 8, abs=0.01)
    assert run(firmware, spikes(0.25, 0), method) == []
    assert run(firmware, spikes(1.2, 0), method) == []


def test_only_the_fused_detector_needs_free_fall_between_the_spikes(firmware):
    assert len(run(firmware, spikes(0.5, G), FLIGHT_TIME)) == 1
    assert run(firmware, spikes(0.5, G), FUSED) == []


@pytest.mark.parametrize("method", [PUSH, FREE_FALL, FLIGHT_TIME, FUSED])
@pytest.mark.parametrize("twin", ["node", "cpython"])
def test_both_languages_give_the_same_news(hub, twin, method, request):
    """Jumps of every size, shaken and with gaps, so that many fall near each threshold."""
    random = np.random.default_rng(1)
    jumps = [jump(random.uniform(0.1, 0.6) ** 2 - 0.01, 3, random.uniform(0.12, 0.4)) for _ in range(30)]
    force = np.concatenate([force[2000:-2000] for force in jumps])
    rows = merge(sample(force, 97), sample(force, 31, PELVIS, delay=0.03))
    rows[:, ACCEL] += random.normal(0, 1.5, (len(rows), 3)) * (1 + np.sin(rows[:, [TIME]] / 3))
    rows = rows[rows[:, TIME] % 1.7 > 0.1]
    ours, theirs = (
        run(command, rows, method, WRAP - 10**7) for command in (hub, request.getfixturevalue(twin))
    )
    assert len(ours) > 30
    assert [vars(found) for found in theirs] == [approx(vars(found), abs=1e-4) for found in ours]
