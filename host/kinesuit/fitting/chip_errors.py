"""Gathers one sensor's raw samples until its accelerometer's or magnetometer's errors are known."""

import itertools
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from kinesuit.fitting import ellipsoid
from kinesuit.link.events import RawSample, Vector
from kinesuit.motion.quaternion import Array, normalise

_GRAVITY = 9.81

# Each way that one chip can be soldered square to another.
_TURNS = [
    turn
    for order in itertools.permutations(range(3))
    for signs in itertools.product((1, -1), repeat=3)
    if np.linalg.det(turn := np.eye(3)[list(order)] * signs) > 0
]


class Survey(ABC):
    def __init__(self) -> None:
        self.progress = 0.0
        self.problem = ""
        self.result: dict[str, Any] | None = None
        """Fields of the Calibration message."""
        self._points = np.empty((0, 3))

    @abstractmethod
    def add(self, sample: RawSample) -> None: ...

    def _keep_if_new(self, point: Array, spacing: float) -> bool:
        if self.result or (np.linalg.norm(self._points - point, axis=1) < spacing).any():
            return False
        self._points = np.vstack([self._points, point])
        return True

    def _start_again(self, problem: str) -> None:
        self.progress, self.problem, self._points = 0.0, problem, np.empty((0, 3))


class AccelSurvey(Survey):
    """Offset and scale, from the sensor resting in six or more attitudes."""

    _REST_SECONDS = 0.8
    _REST_SPREAD = 0.15  # m/s²
    _SPACING = 5.0  # m/s²: about 30° apart

    def __init__(self) -> None:
        super().__init__()
        self._window: list[RawSample] = []

    def add(self, sample: RawSample) -> None:
        self._window.append(sample)
        if sample.time - self._window[0].time < self._REST_SECONDS:
            return
        accel = np.array([earlier.accel for earlier in self._window])
        del self._window[: len(self._window) // 4 + 1]
        if accel.std(0).max() > self._REST_SPREAD or not self._keep_if_new(accel.mean(0), self._SPACING):
            return
        self.progress = min(len(self._points) / 6, 0.9)
        fitted = ellipsoid.fit(self._points, skewed=False)
        if fitted and fitted.coverage > 0.5:
            scale = np.diag(fitted.to_sphere) * _GRAVITY
            if fitted.misfit > 0.01 or np.abs(scale - 1).max() > 0.2:
                self._start_again("its readings do not fit gravity; keep it quite still on each side")
            else:
                self.result = {"accel_offset": tuple(fitted.centre), "accel_scale": tuple(scale)}


class FieldSurvey(Survey):
    """Hard and soft iron, and how the chip is turned from its IMU, from the sensor being turned every way."""

    _SPACING = 6.0  # µT
    _FEWEST_POINTS, _MOST_POINTS = 60, 600
    _ENOUGH_COVERAGE = 0.7
    _CLEAR_LEAD = 1.5

    def __init__(self) -> None:
        super().__init__()
        self._ups: list[Vector] = []

    def add(self, sample: RawSample) -> None:
        if sample.field is None or not self._keep_if_new(np.array(sample.field), self._SPACING):
            return
        count = len(self._points)
        self._ups[count - 1 :] = [sample.accel]
        fitted = ellipsoid.fit(self._points, skewed=True)
        covered = min(fitted.coverage / self._ENOUGH_COVERAGE, count / self._FEWEST_POINTS) if fitted else 0
        self.progress = max(self.progress, min(covered, 0.95))
        if (fitted and covered >= 1 and fitted.misfit > 0.05) or count > self._MOST_POINTS:
            self._start_again("the field keeps changing; move away from steel, magnets and electronics")
        elif fitted and covered >= 1:
            matrix = fitted.to_sphere / np.cbrt(np.linalg.det(fitted.to_sphere))  # keeps the field in µT
            turn = self._turn((self._points - fitted.centre) @ matrix)
            if turn is None:
                self.problem = "turn it more gently, so that it can tell which way is up"
            else:
                self.result = {
                    "field_offset": tuple(fitted.centre),
                    "field_matrix": tuple((turn @ matrix).ravel()),
                }

    def _turn(self, fields: Array) -> Array | None:
        """The one that keeps the field at a steady angle to gravity, once it stands out."""
        fields, ups = normalise(fields), normalise(np.array(self._ups))
        spreads = np.array([(fields @ turn.T * ups).sum(1).std() for turn in _TURNS])
        best, second = np.argsort(spreads)[:2]
        return _TURNS[best] if spreads[second] > self._CLEAR_LEAD * spreads[best] else None
