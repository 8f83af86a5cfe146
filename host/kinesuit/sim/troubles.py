"""What can go wrong with a virtual sensor, done to its samples."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kinesuit.link.events import RawSample, Vector
from kinesuit.link.recording import SampleFeed
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array, Z
from kinesuit.sim.mishap import Mishap
from kinesuit.sim.wearer import VirtualSuit

_NOTHING = (0.0, 0.0, 0.0)
_HARD_IRON, _MAGNET = np.array([22.0, -15.0, 18.0]), np.array([90.0, 40.0, -60.0])  # µT
_SLIP, _SLIP_SECONDS = math.radians(35), 0.3
_KNOCKED_SAMPLES = 2


def troubled(feed: SampleFeed, suit: VirtualSuit, mishaps: Sequence[Mishap]) -> SampleFeed:
    instants = feed.instants
    for mishap in mishaps:
        instants = _Trouble(mishap, suit).befall(instants)
    return replace(feed, instants=instants)


def samples_of(feed: SampleFeed) -> Iterator[RawSample]:
    return itertools.chain.from_iterable(feed.instants)


class _Trouble:
    def __init__(self, mishap: Mishap, suit: VirtualSuit) -> None:
        self._mishap, self._imus = mishap, suit.imus
        mounting = suit.mountings[mishap.among(suit.segments)]
        self._along = quaternion.rotate(quaternion.inverse(mounting), Z)
        self._first: RawSample | None = None
        self._count = 0

    def befall(self, instants: Iterable[Sequence[RawSample]]) -> Iterator[Sequence[RawSample]]:
        for instant in instants:
            if changed := [sample for sample in map(self._change, instant) if sample]:
                yield changed

    def _change(self, sample: RawSample) -> RawSample | None:
        mishap = self._mishap
        if sample.sensor != mishap.sensor or not mishap.start <= sample.time < mishap.end:
            return sample
        self._first = first = self._first or sample
        self._count += 1
        gyro, accel = np.array(sample.gyro), np.array(sample.accel)
        match mishap.kind:
            case "frozen":
                return first._replace(time=sample.time)
            case "zeros":
                return sample._replace(gyro=_NOTHING, accel=_NOTHING, field=None)
            case "dead-gyro":
                return sample._replace(gyro=_NOTHING)
            case "dead-accelerometer":
                return sample._replace(accel=first.accel)
            case "dead-magnetometer":
                return sample._replace(field=first.field)
            case "knock" if self._count <= _KNOCKED_SAMPLES:
                gyro[np.abs(accel).argmax()] = self._imus.gyro_range
                return sample._replace(gyro=_vector(gyro))
            case "slip":
                return self._slipped(sample)
            case "uncalibrated" | "magnet" if sample.field:
                added = _MAGNET if mishap.kind == "magnet" else _HARD_IRON
                return sample._replace(field=_vector(sample.field + added))
            case "wrong-units":
                return sample._replace(accel=_vector(accel / 9.81))
            case "no-gravity":
                return sample._replace(accel=_vector(accel - 9.81 * quaternion.normalise(accel)))
            case "dropout":
                return None
        return sample

    def _slipped(self, sample: RawSample) -> RawSample:
        """The strap turns round its limb, and the gyro feels that too."""
        before, share = np.minimum(
            np.array([self._count - 1, self._count]) / self._imus.rate / _SLIP_SECONDS, 1
        )
        back = quaternion.to_matrix(quaternion.about(self._along, -_SLIP * share))
        gyro = back @ sample.gyro + self._along * _SLIP * (share - before) * self._imus.rate
        field = sample.field and _vector(back @ sample.field)
        return sample._replace(gyro=_vector(gyro), accel=_vector(back @ sample.accel), field=field)


def _vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z
