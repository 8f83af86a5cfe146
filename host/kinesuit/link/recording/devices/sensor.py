"""Brings a sensor's quantities together, from whichever files have them, on its gyro's clock."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError, naming
from kinesuit.link.recording.devices.cells import Array
from kinesuit.link.recording.devices.clocks import period_of
from kinesuit.link.recording.devices.files import ExportedFile
from kinesuit.link.recording.devices.makers import GRAVITY, Quantity
from kinesuit.link.recording.devices.signs import correction
from kinesuit.link.recording.devices.table import DeviceTable, Readings
from kinesuit.link.recording.lines import Tell

TURNING = (Quantity.GYRO, Quantity.TURN_STEP, Quantity.RAW_GYRO)
"""The best first."""

_NO_GYRO = "it has no gyro readings"
_NO_GRAVITY = "it has no acceleration with gravity in it"
_REMEDY = "Record the gyroscope and the plain accelerometer, and give the whole folder or zip."

_REACH_SECONDS = 0.3
"""How far from a reading its value is still taken to be known."""
_LONGEST_STEP = 0.041
_FILLED_STEP = 0.02
_EARTHS_FIELD = (15, 100)  # µT, and more than its range on either side


class DeviceSensor:
    def __init__(
        self, device: str, tables: Sequence[Sequence[DeviceTable]], files: Sequence[ExportedFile], tell: Tell
    ) -> None:
        """`tables` are those that may be its own, in groups from the likeliest to the least."""
        self._device, self._tables, self._files, self._tell = device, tables, files, tell

    def samples(self) -> Readings:
        """With nine values a row, as a Recording has."""
        gyro = next(filter(None, map(self._read, TURNING)), None)
        if not gyro:
            lacks = _NO_GYRO
            with suppress(KinesuitError):  # Whatever else is wrong, the missing gyro is the thing to say.
                lacks += "" if self._accel() else f", and {_NO_GRAVITY}"
            raise KinesuitError(f"{lacks}. {_REMEDY}")
        if not (accel := self._accel()):
            raise KinesuitError(f"{_NO_GRAVITY}. {_REMEDY}")
        times = gyro.times[_within_reach(gyro.times, accel)]
        if len(times) < 2:
            raise KinesuitError(
                "its gyro and its acceleration with gravity were not recorded at the same time."
            )
        if (missed := len(gyro.times) - len(times)) > len(times) / 20:
            self._tell(f"{missed:,} gyro readings have no acceleration beside them, and are left out.")
        times = self._filled(times)
        field = np.full((len(times), 3), np.nan)
        if measured := self._field():
            known = _within_reach(times, measured)
            field[known] = _at(times[known], measured)
        return Readings(times, np.hstack([_at(times, gyro), _at(times, accel), field]))

    def _read(self, quantity: Quantity) -> Readings | None:
        key = self._device, quantity
        for group in self._tables:
            holders = [table for table in group if key in table.layout.channels]
            if len(holders) > 1:
                names = " and ".join(table.file.place.name for table in holders[:2])
                raise KinesuitError(f"{names} hold the same quantity. Give a folder with one of them.")
            for table in holders:
                with self._blaming(table):
                    if found := table.readings(*key):
                        factor = correction(table, table.layout.channels[key], found, self._files, self._tell)
                        return Readings(found.times, _as_rates(quantity, found) * factor)
        return None

    def _blaming(self, table: DeviceTable) -> AbstractContextManager[None]:
        return naming(table.file.place.name) if sum(map(len, self._tables)) > 1 else nullcontext()

    def _accel(self) -> Readings | None:
        for quantity in (Quantity.ACCEL, Quantity.SPEED_STEP, Quantity.GRAVITY, Quantity.RAW_ACCEL):
            accel = self._read(quantity)
            if accel and quantity is Quantity.GRAVITY:
                linear = self._read(Quantity.LINEAR)
                accel = linear and Readings(linear.times, linear.values + _at(linear.times, accel))
            if accel and _has_gravity(accel):
                return accel
        return None

    def _field(self) -> Readings | None:
        try:
            field = self._read(Quantity.FIELD)
        except KinesuitError as error:
            self._tell(f"its magnetometer is left out: {error}")
            return None
        if field:
            strength = np.median(np.linalg.norm(field.values, axis=1))
            if not _EARTHS_FIELD[0] < strength < _EARTHS_FIELD[1]:
                self._tell(f"its magnetometer is left out, since {strength:.0f} µT is not the Earth's field.")
                return None
        return field

    def _filled(self, times: Array) -> Array:
        """With more between those of a slow sensor, whose every step the firmware would take for a gap."""
        if (period := period_of(times)) <= _LONGEST_STEP:
            return times
        self._tell(f"it has only {1 / period:.0f} samples a second, so quick movements and jumps are lost.")
        steps = np.diff(times)
        parts = np.where(steps < 2 * _REACH_SECONDS, np.ceil(steps / _FILLED_STEP), 1)
        places = np.append(0, np.cumsum(parts))
        return np.asarray(np.interp(np.arange(places[-1] + 1), places, times))


def _as_rates(quantity: Quantity, found: Readings) -> Array:
    if quantity not in (Quantity.TURN_STEP, Quantity.SPEED_STEP):
        return found.values
    steps = found.values
    if quantity is Quantity.TURN_STEP:
        sine = np.linalg.norm(steps, axis=1, keepdims=True).clip(1e-12, 1)
        steps = steps * 2 * np.arcsin(sine) / sine
    return np.asarray(steps / np.median(np.diff(found.times)))  # A lost packet takes its step with it.


def _has_gravity(accel: Readings) -> bool:
    """Over half a second, the acceleration of a body's own movement mostly cancels out."""
    block = min(max(round(0.5 / period_of(accel.times)), 1), len(accel.times))
    means = accel.values[: len(accel.times) // block * block].reshape(-1, block, 3).mean(1)
    return bool(np.median(np.linalg.norm(means, axis=1)) > GRAVITY / 2)


def _within_reach(times: Array, readings: Readings) -> NDArray[np.bool_]:
    first = np.searchsorted(readings.times, times - _REACH_SECONDS)
    return np.asarray(first < np.searchsorted(readings.times, times + _REACH_SECONDS))


def _at(times: Array, readings: Readings) -> Array:
    return np.column_stack([np.interp(times, readings.times, axis) for axis in readings.values.T])
