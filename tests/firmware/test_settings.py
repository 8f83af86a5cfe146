"""Calibration and storage, in every firmware."""

import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from kinesuit import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.firmware import open_firmware
from kinesuit.link.wire import messages as m
from kinesuit.motion import quaternion
from kinesuit.sim.known_movements import resting, turning
from tests.firmware.bench import degrees_apart, track

RELEASED = Path(__file__).parents[1] / "released"
ZERO = (0, 0, 0)
CALIBRATION = (
    (0.125, -0.0625, 0.25),
    (0.5, 0, -0.25),
    (1, 1.25, 1),
    (30, -10, 5),
    (1, 0.25, 0, 0, 1, 0, 0, 0, 2),
)


@contextmanager
def powered(firmware, storage=None):
    events = []
    with closing(Device(open_firmware(firmware, storage), events.extend)) as device:
        yield device, events


def feed(device, recording):
    for time, _, gyro, accel, field in recording.samples():
        now_us = round(time * 1e6)
        device.send([m.Sample(0, field is not None, now_us, gyro, accel, field or ZERO), m.Advance(now_us)])
    device.hello()


def test_storing_with_no_storage_is_refused(firmware):
    with powered(firmware) as (device, _), pytest.raises(KinesuitError, match="storage failed"):
        device.command(m.Store)


def test_stored_calibration_is_in_force_from_the_first_sample(firmware, tmp_path):
    with powered(firmware, tmp_path) as (device, _):
        device.command(m.Configure, m.Setting.SEGMENT, 0, m.Segment.LEFT_THIGH)
        device.command(m.Calibration, 0, *CALIBRATION)
        device.command(m.Store)
    truth = quaternion.about(quaternion.normalise([1, 2, 3]), 0.5 + np.arange(100) * 0.02)
    recording = turning(truth)
    bias, offset, scale, hard_iron, soft_iron = CALIBRATION
    recording.readings[:, 3:6] /= scale
    recording.readings[:, 6:] = recording.readings[:, 6:] @ np.linalg.inv(np.reshape(soft_iron, (3, 3))).T
    recording.readings[:] += [*bias, *offset, *hard_iron]
    with powered(firmware, tmp_path) as (device, events):
        device.command(m.Inject, 0)
        feed(device, recording)
    assert degrees_apart(track(events), truth).max() < 1.5


@pytest.mark.parametrize(
    ("wobble", "result", "bias"), [(0, m.Result.OK, (0.08, -0.05, 0.02)), (0.2, m.Result.MOVED, ZERO)]
)
def test_the_board_measures_gyro_bias_only_while_still(firmware, wobble, result, bias):
    recording = resting(2.5)
    recording.readings[:, :3] += np.array([0.08, -0.05, 0.02]) + wobble * np.sin(5 * recording.times)[:, None]
    with powered(firmware) as (device, _):
        device.command(m.Inject, 0)
        feed(device, recording.where(recording.times < 0.1))
        device.command(m.Calibrate, 0xFFFF)
        feed(device, recording.where(recording.times >= 0.1))
        assert device.calibration_results == {0: result}
        device.command(m.QueryCalibration, 0)
        assert device.reply(m.Calibration).gyro_bias == pytest.approx(bias, abs=1e-6)


@pytest.mark.parametrize("written", [0, 5, 40, -1])
def test_a_power_cut_while_storing_leaves_the_settings_from_before(firmware, tmp_path, written):
    with powered(firmware, tmp_path) as (device, _):
        for rate in (50, 60, 70):
            device.command(m.Configure, m.Setting.RATE, 0, rate)
            device.command(m.Store)
        newest = tmp_path / "settings-0.bin"
        newest.write_bytes(newest.read_bytes()[:written])
        device.command(m.Reset, m.ResetKind.STORED)
        assert device.command(m.Query, m.Setting.RATE, 0) == 60


def test_released_settings_open_whole(firmware, tmp_path):
    shutil.copy(RELEASED / "settings-v1.bin", tmp_path / "settings-0.bin")
    with powered(firmware, tmp_path) as (device, _):
        values = {setting.name: device.command(m.Query, setting, 5) for setting in list(m.Setting)[:7]}
        device.command(m.QueryCalibration, 5)
        stored = device.reply(m.Calibration)
    assert values == {
        "FILTER": 1,
        "DETECTOR": 2,
        "AVERAGE_WINDOW": 9,
        "RAW": 0,
        "MAGNETOMETER": 0,
        "RATE": 200,
        "SEGMENT": 3,
    }
    assert stored == m.Calibration(stored.token, 5, *CALIBRATION)
