"""The calibration that a board holds for each of its sensors."""

import dataclasses
from typing import Any

import numpy as np

from kinesuit.link.events import RawSample, Vector
from kinesuit.link.link import Link
from kinesuit.link.wire import messages


def read_calibration(link: Link, sensor: str) -> messages.Calibration:
    device, number = link.locate(sensor)
    device.command(messages.QueryCalibration, number)
    return device.reply(messages.Calibration)


def change_calibration(link: Link, sensor: str, changes: dict[str, Any]) -> None:
    _token, *fields = dataclasses.astuple(dataclasses.replace(read_calibration(link, sensor), **changes))
    link.locate(sensor)[0].command(messages.Calibration, *fields)


def corrected(sample: RawSample, calibration: messages.Calibration) -> RawSample:
    """The sample as the board's filter saw it, so that a saved recording needs nothing else."""
    soft_iron = np.reshape(calibration.field_matrix, (3, 3))
    return sample._replace(
        gyro=_vector(np.subtract(sample.gyro, calibration.gyro_bias)),
        accel=_vector(np.subtract(sample.accel, calibration.accel_offset) * calibration.accel_scale),
        field=sample.field and _vector(soft_iron @ np.subtract(sample.field, calibration.field_offset)),
    )


def _vector(values: np.ndarray) -> Vector:
    x, y, z = values.tolist()
    return x, y, z
