"""The hub's filter on simulated sensors. test_fusion_twins.py holds the node's to the same output."""

import numpy as np
import pytest

from harness.fusion import ACCEL, CLIPPED, FIELD, GYRO, SECONDS, fuse, hub_command, samples_of, worn
from harness.fusion.accuracy import at_best_shifts, trial_errors
from harness.fusion.signals import MOUNTING, readings, still, tumbling
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import X, Y, Z
from tests.firmware.fusion.fusion_cases import (
    between,
    degrees_apart,
    heading_error,
    hostile_samples,
    six_axis,
    swaying,
    swinging,
    tilt_error,
    times,
    turning,
)

UP_IN_SENSOR = quaternion.rotate(quaternion.inverse(MOUNTING), Z)
SMALL_BIAS = np.radians([0.8, -0.5, 0.6])


@pytest.fixture(scope="module")
def run(need):
    need("g++")
    command = hub_command("hub")
    return lambda samples: fuse(command, samples)


@pytest.mark.parametrize("pose", [[0, 0, 0], [np.pi, 0, 0], [0, np.pi, 0], [0, 0, np.pi], [1, -2, 0.5]])
def test_the_first_sample_gives_tilt_and_heading(run, pose):
    truth = quaternion.from_rotation_vector(pose)
    sample = readings(times(1), still)[:1]
    sample[0, ACCEL], sample[0, FIELD] = quaternion.rotate(
        quaternion.inverse(truth), [[0, 0, 9.81], [0, 18, -44]]
    ).round(5)
    assert degrees_apart(run(sample).orientation, truth) < 0.01


@pytest.mark.parametrize("axes", [6, 9])
@pytest.mark.parametrize("bias", [5 * X, 5 * Y, -5 * Z, 5 * UP_IN_SENSOR, [5, -5, 5]], ids=str)
def test_a_large_starting_bias_is_learnt_at_rest(run, bias, axes):
    t = times(10)
    samples = readings(t, still, bias=np.radians(bias))
    results = run(six_axis(samples) if axes == 6 else samples)
    assert np.degrees(results.bias[t > 5]) == pytest.approx(np.tile(bias, ((t > 5).sum(), 1)), abs=0.15)
    assert results.at_rest[t > 3].all()
    assert tilt_error(results.orientation, MOUNTING)[t > 2].max() < 0.5
    assert degrees_apart(results.orientation[t > 2], results.orientation[-1]).max() < (1 if axes == 6 else 2)


def test_three_seconds_of_standing_teach_the_bias(run):
    t = times(3)
    results = run(six_axis(readings(t, swaying, bias=3 * SMALL_BIAS)))
    assert results.at_rest[-1]
    assert np.degrees(np.linalg.norm(results.bias[-1] - 3 * SMALL_BIAS)) < 0.2


def test_the_bias_is_learnt_in_motion_without_a_field(run):
    t = times(60)
    results = run(six_axis(readings(t, tumbling, accel=swinging, bias=SMALL_BIAS)))
    assert not results.at_rest.any()
    assert np.degrees(results.bias[-1]) == pytest.approx(np.degrees(SMALL_BIAS), abs=0.05)


@pytest.mark.parametrize("start", [0, 3, 15])
@pytest.mark.parametrize("speed", [1, 3, 8])
@pytest.mark.parametrize("axis", [X, Z, quaternion.normalise([1, 0, 1])], ids=["level", "upright", "slanted"])
def test_a_slow_steady_turn_is_not_learnt_as_bias(run, axis, speed, start):
    t, path = times(60), turning(axis, speed, start)
    results = run(readings(t, path, bias=SMALL_BIAS))
    assert np.degrees(np.linalg.norm(results.bias - SMALL_BIAS, axis=1))[t > 20].max() < 0.15
    assert degrees_apart(results.orientation, path(t))[t > 1].max() < 5
    assert degrees_apart(results.orientation, path(t))[-1] < 1
    assert not results.at_rest[t > start + 5].any()


@pytest.mark.parametrize(("axis", "start"), [(X, 0), (Z, 4)])
def test_without_a_field_gravity_or_an_earlier_rest_shows_a_slow_turn(run, axis, start):
    t, path = times(15), turning(axis, 3, start)
    results = run(six_axis(readings(t, path, bias=SMALL_BIAS)))
    assert np.degrees(np.linalg.norm(results.bias[-1] - SMALL_BIAS)) < 0.15


@pytest.mark.parametrize("bias", [SMALL_BIAS, np.radians(5) * UP_IN_SENSOR], ids=["small bias", "large bias"])
@pytest.mark.parametrize("stance", [still, swaying])
@pytest.mark.parametrize("rest", [3, 30])
@pytest.mark.parametrize("speed", [2, 3, 6, -6, 10, 15])
def test_without_a_field_a_slow_half_turn_after_a_rest_stays_a_half_turn(run, speed, rest, stance, bias):
    seconds = 180 / abs(speed)

    def path(t):
        angle = np.radians(speed) * np.clip(t - rest, 0, seconds)
        return quaternion.multiply(quaternion.about(Z, angle), stance(t))

    t = times(rest + seconds + 10)
    turned = run(six_axis(readings(t, path, bias=bias))).orientation[[100 * rest, -1]]
    error = quaternion.multiply(turned, quaternion.inverse(path(t[[100 * rest, -1]])))
    assert degrees_apart(*error) < 2 + 0.1 * seconds  # what a short rest leaves unknown of the bias


def test_without_a_field_a_bias_learnt_in_motion_shows_a_slow_turn(run):
    def path(t):
        turn = quaternion.about(Z, np.radians(6) * np.maximum(t - 60, 0))
        return quaternion.multiply(turn, tumbling(np.minimum(t, 60)))

    results = run(six_axis(readings(times(90), path, bias=SMALL_BIAS)))
    assert np.degrees(np.linalg.norm(results.bias[-1] - SMALL_BIAS)) < 0.15


def test_a_slow_turn_at_power_on_is_unlearnt_at_rest(run):
    t = times(35)
    results = run(six_axis(readings(t, lambda t: turning(Z, 6, 0)(np.minimum(t, 10)))))
    assert np.degrees(np.linalg.norm(results.bias[-1])) < 0.15


@pytest.mark.parametrize("bias", [5 * UP_IN_SENSOR, [5, -5, 5], [12, 9, -8]], ids=str)
def test_a_large_bias_is_learnt_at_the_first_rest_after_a_moving_start(run, bias):
    t = times(25)
    results = run(six_axis(readings(t, lambda t: tumbling(np.minimum(t, 15)), bias=np.radians(bias))))
    assert np.degrees(results.bias[-1]) == pytest.approx(bias, abs=0.2)


@pytest.mark.parametrize("axis", [X, UP_IN_SENSOR])
@pytest.mark.parametrize(("change", "axes", "seconds"), [(1, 6, 40), (5, 9, 40), (5, 6, 110)])
def test_a_long_rest_overrules_a_bias_that_has_changed(run, axis, change, axes, seconds):
    """With no field, a great change waits until it would be more than a whole turn."""
    t = times(30 + seconds)
    samples = readings(t, still, bias=np.radians(change) * np.outer(t > 30, axis))
    results = run(six_axis(samples) if axes == 6 else samples)
    assert np.degrees(results.bias[-1]) == pytest.approx(change * axis, abs=0.1)


def test_errors_of_scale_and_alignment_are_learnt_in_motion(run):
    t = times(300)
    samples = readings(t, tumbling, accel=swinging)
    samples[:, GYRO] += samples[:, GYRO] @ np.array([[1, 0.4, -0.5], [0.3, -1, 0.5], [-0.4, 0.6, 0.8]]) / 100
    errors = tilt_error(run(six_axis(samples)).orientation, tumbling(t))
    assert errors[between(t, 5, 15)].mean() > 1.5
    assert errors[t > 240].mean() < 0.75


@pytest.mark.parametrize("phase", np.arange(0, 1, 0.125))
@pytest.mark.parametrize("swing", [0.1, 1], ids=["trunk", "shank"])
def test_switched_on_while_walking_tilt_is_right_within_seconds(run, swing, phase):
    def stride(t):
        return 2 * np.pi * (t + phase)

    def path(t):
        return quaternion.multiply(quaternion.about(X, 0.6 * swing * np.sin(stride(t))), MOUNTING)

    def accel(t):
        return np.outer(9 * swing * np.sin(stride(t) + 1), Y) + np.outer(np.sin(2 * stride(t)), [0, 1.5, 3])

    t = times(20)
    errors = tilt_error(run(six_axis(readings(t, path, accel=accel, bias=SMALL_BIAS))).orientation, path(t))
    assert errors[t > 3].max() < 3
    assert errors[t > 10].max() < 1.5


@pytest.mark.parametrize("rate", [25, 60, 286, 1000])
def test_any_rate_with_jitter_and_lost_samples(run, rate):
    random = np.random.default_rng(rate)
    t = times(60, rate) + random.uniform(-0.3, 0.3, 60 * rate) / rate
    samples = readings(t, tumbling, accel=swinging, bias=SMALL_BIAS)
    kept = random.random(len(t)) > 0.01
    t, samples = t[kept], samples[kept]
    samples[1:, SECONDS] = np.diff(t)
    errors = degrees_apart(run(samples).orientation, tumbling(t))[t > 15]
    assert np.sqrt(np.mean(errors**2)) < 1.5


@pytest.mark.parametrize("gap", [0.15, 1, 30])
def test_recovery_after_a_gap(run, gap):
    t = times(40 + gap)
    samples = readings(t, tumbling, bias=SMALL_BIAS)
    kept = ~between(t, 20, 20 + gap)
    t, samples = t[kept], samples[kept]
    samples[1:, SECONDS] = np.diff(t)
    results = run(samples)
    assert tilt_error(results.orientation, tumbling(t))[t > 22 + gap].max() < 1.5
    assert degrees_apart(results.orientation, tumbling(t))[t > 25 + gap].max() < 3


@pytest.mark.parametrize("axis", [X, Z])
@pytest.mark.parametrize("angle", [100, 180, 280])
@pytest.mark.parametrize(("flagged", "recovered"), [(True, 12), (False, 16)])
def test_recovery_after_the_gyro_clips(run, axis, angle, flagged, recovered):
    def flick(t):
        return quaternion.multiply(
            quaternion.about(axis, np.radians(angle) * np.clip((t - 10) / 0.2, 0, 1)), MOUNTING
        )

    t, limit = times(25), np.radians(250)
    samples = readings(t, flick, bias=SMALL_BIAS)
    samples[:, CLIPPED] = flagged & (np.abs(samples[:, GYRO]).max(axis=1) > limit)
    samples[:, GYRO] = samples[:, GYRO].clip(-limit, limit)
    results = run(samples)
    errors = degrees_apart(results.orientation, flick(t))
    assert errors.max() > 10
    assert tilt_error(results.orientation, flick(t))[t > recovered].max() < 1
    assert errors[t > recovered + 2].max() < 2
    assert np.degrees(np.linalg.norm(results.bias[-1] - SMALL_BIAS)) < 0.1


def test_landings_that_clip_the_accelerometer_leave_the_tilt(run):
    def hopping(t):
        phase = np.where(between(t, 5, 15), t % 1, 0)
        return np.outer(
            between(phase, 0.1, 0.3) * 9.81
            - between(phase, 0.3, 0.7) * 9.81
            + between(phase, 0.7, 0.73) * 65.4,
            Z,
        )

    t, limit = times(25, 200), 4 * 9.81
    samples = readings(t, still, accel=hopping)
    samples[:, CLIPPED] = np.abs(samples[:, ACCEL]).max(axis=1) > limit
    samples[:, ACCEL] = samples[:, ACCEL].clip(-limit, limit)
    errors = tilt_error(run(samples).orientation, MOUNTING)
    assert samples[:, CLIPPED].any()
    assert errors.max() < 2
    assert errors[t > 20].max() < 0.5


def test_walking_off_and_stopping_hardly_tilt(run):
    def walking(t):
        strides = np.outer(between(t, 5, 21) * np.sin(4 * np.pi * t), [0, 1, 2])
        return strides + np.outer(1.3 * between(t, 5, 6) - 1.3 * between(t, 20, 21), Y)

    t = times(40)
    assert tilt_error(run(six_axis(readings(t, swaying, accel=walking))).orientation, swaying(t)).max() < 2.5


@pytest.mark.parametrize("path", [still, tumbling])
def test_a_passing_magnet_is_flagged_and_ignored(run, path):
    t = times(60)
    results = run(
        readings(t, path, field=lambda t: np.outer(np.interp(t, [30, 31, 40, 41], [0, 1, 1, 0]), [25, 0, 10]))
    )
    assert results.disturbed[between(t, 31, 40)].all()
    assert not results.disturbed[between(t, 5, 30)].any()
    assert not results.disturbed[-1]
    assert heading_error(results.orientation, path(t))[t > 20].max() < 2  # the magnet is worth 54°


def test_a_start_beside_a_magnet_is_forgotten(run):
    t = times(180)
    results = run(readings(t, tumbling, field=lambda t: np.outer(t < 10, [15, 0, 15])))
    assert heading_error(results.orientation, tumbling(t))[t > 120].max() < 3


def test_the_magnetometers_lag_is_learnt(run):
    def spinning(t):
        return quaternion.multiply(quaternion.about(Z, 3 * t + np.sin(4 * t)), MOUNTING)

    t = times(90)
    results = run(readings(t, spinning, field_lag=0.03))
    assert heading_error(results.orientation, spinning(t))[t > 60].max() < 1  # the lag is worth 5°


@pytest.mark.parametrize("repeats", [False, True])
def test_a_slow_magnetometer_that_starts_late(run, repeats):
    t = times(60)
    samples = readings(t, tumbling, bias=SMALL_BIAS)
    newest = np.arange(len(t)) // 8 * 8
    samples[:, FIELD] = samples[newest, FIELD]
    samples[(t < 0.5) | ((newest != np.arange(len(t))) & (not repeats)), FIELD] = np.nan
    assert degrees_apart(run(samples).orientation, tumbling(t))[t > 20].max() < 2


@pytest.mark.parametrize("columns", [ACCEL, FIELD, slice(1, 10)])
@pytest.mark.parametrize("start", [0, 10])
def test_zeros_are_no_readings(run, columns, start):
    t = times(50)
    samples = readings(t, still)
    samples[between(t, start, 40), columns] = 0
    errors = degrees_apart(run(samples).orientation, MOUNTING)
    assert errors[between(t, 1, start) | (t > 42)].max() < 1
    assert errors[t > 1].max() < 2 or start == 0


@pytest.mark.parametrize("seed", range(8))
def test_hostile_input_gives_no_nan_and_is_forgotten(run, seed):
    t = times(240)
    results = run(np.vstack([hostile_samples(seed), readings(t, still, bias=SMALL_BIAS)]))
    assert np.linalg.norm(results.orientation, axis=1) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(results.bias).all()
    assert tilt_error(results.orientation[-1], MOUNTING) < 1
    assert np.degrees(np.linalg.norm(results.bias[-1] - SMALL_BIAS)) < 0.1


@pytest.mark.parametrize("axes", [6, 9])
def test_eight_hours_of_moving_and_resting_with_a_wandering_bias(run, axes):
    def path(t):
        return tumbling(160 * np.sin(np.pi * np.clip(t - 50, 0, 500) / 500))

    ten_minutes, t = times(600, 25), times(8 * 3600, 25)
    samples = np.tile(readings(ten_minutes, path), (48, 1))
    bias = np.outer(1 + np.sin(t / 1500) / 2, SMALL_BIAS)
    samples[:, GYRO] += bias
    results = run(six_axis(samples) if axes == 6 else samples)
    error = tilt_error if axes == 6 else degrees_apart
    assert error(results.orientation[::10], path(t[::10] % 600))[50:].max() < 1.5
    assert np.degrees(np.abs(results.bias - bias))[t > 60].max() < 0.1


def test_more_accurate_than_vqf_on_real_recordings(need, data):
    need("g++")
    paths = [next(data.glob(f"orientation/{trial}_*.csv.gz")) for trial in ("05", "12", "21", "34")]
    errors = at_best_shifts(np.array([trial_errors(path, ("Kinesuit", "VQF")) for path in paths]))
    ours, theirs = errors.mean(axis=0)
    assert (ours / theirs < [0.72, 0.9]).all()


@pytest.mark.parametrize("trial", ["12", "18", "30"])
def test_switched_on_in_real_movement_it_tilts_less_than_vqf(need, data, trial):
    need("g++")
    (errors,) = worn.trial_errors(next(data.glob(f"orientation/{trial}_*.csv.gz")), (2, 14, 25), [(3, 0)])
    (tilt, drift), (their_tilt, their_drift) = errors.mean(axis=0)
    assert tilt < 0.9 * their_tilt
    assert drift < their_drift + 1


@pytest.mark.parametrize("name", ["walk", "suit-10", "suit-11-no-magnetometer"])
def test_a_real_suit_finds_rest_while_its_wearer_stands_and_never_jumps(run, data, name):
    table = np.loadtxt(data / f"body/{name}.csv.gz", str, delimiter=",", skiprows=1, max_rows=14_000)
    for sensor in set(table[:, 1]):
        raw = np.delete(table[table[:, 1] == sensor], 1, axis=1).astype(float)
        t, period = raw[:, 0], np.diff(raw[:, 0]).mean()
        results = run(
            samples_of(period, raw[:, GYRO], raw[:, ACCEL], raw[:, FIELD] if raw[:, FIELD].size else np.nan)
        )
        assert results.at_rest[t < 4].any(), sensor
        steps = quaternion.from_rotation_vector((raw[1:, GYRO] - results.bias[:-1]) * period)
        by_gyro = quaternion.multiply(results.orientation[:-1], steps)
        assert heading_error(results.orientation[1:], by_gyro)[t[1:] > 2].max() < 1, sensor
        assert tilt_error(results.orientation[1:], by_gyro)[t[1:] > 2].max() < 1.5, sensor
