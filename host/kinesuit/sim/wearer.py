"""A virtual wearer: turns the standard body's motion into what imperfect IMUs strapped to it would read."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kinesuit.link.events import RawSample
from kinesuit.link.recording import Recording, SampleFeed
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array

GRAVITY = np.array([0.0, 0.0, 9.81])
EARTH_FIELD = np.array([0.0, 20.0, -44.0])  # µT, as at middle northern latitudes

_STEEL_BEAM = np.array([0.5, 0.3, -0.3])  # metres: under the floor, beside the wearer
_SKIN_DEPTH = 0.06  # metres from a bone to the sensor on it
_FRAMES_AT_A_TIME = 2000


@dataclass(frozen=True)
class Imus:
    """The defaults are those of a cheap modern chip, strapped on carelessly. Noise is per sample and axis."""

    rate: float = 100.0
    magnetometer: bool = True
    any_angle: bool = True
    """If false, each sensor's axes are its segment's."""
    lever_arms: bool = True
    """If false, each sensor is at its segment's joint."""
    gyro_noise: float = 0.002  # rad/s
    accel_noise: float = 0.02  # m/s²
    field_noise: float = 0.4  # µT
    gyro_bias: float = 0.009  # rad/s: the spread between axes and sensors
    accel_bias: float = 0.04  # m/s², likewise
    gyro_range: float = float(np.radians(2000))
    accel_range: float = 16 * 9.81
    disturbance: float = 0.0
    """µT that steel under the floor adds near the feet. It fades with distance."""


IDEAL = Imus(any_angle=False, gyro_noise=0, accel_noise=0, field_noise=0, gyro_bias=0, accel_bias=0)


class VirtualSuit:
    def __init__(
        self, segments: Sequence[Segment] = STANDARD_SEGMENTS, imus: Imus | None = None, seed: int = 0
    ) -> None:
        self.segments = tuple(map(Segment, segments))
        self.imus = imus = imus or Imus()
        self._random = random = np.random.default_rng(seed)
        self._indices = [anatomy.INDEX[segment] for segment in self.segments]
        count = len(self.segments)
        strapped = quaternion.normalise(random.normal(size=(count, 4)))
        self.mountings = strapped if imus.any_angle else np.tile(quaternion.IDENTITY, (count, 1))
        """From each sensor's axes to its segment's."""
        around = quaternion.rotate(
            quaternion.about(quaternion.Z, random.uniform(0, 2 * np.pi, count)), quaternion.X
        )
        self.lever_arms = (0.6 * anatomy.ENDS[self._indices] + _SKIN_DEPTH * around) * imus.lever_arms
        self.biases = random.normal(size=(count, 9)) * np.repeat([imus.gyro_bias, imus.accel_bias, 0], 3)

    def record(self, motion: Motion) -> Recording:
        """Sample a whole motion, smoothed over about one of its frames so that it can be differentiated."""
        count = int(motion.duration * self.imus.rate + 1e-6) + 1
        parts = []
        for start in range(0, count, _FRAMES_AT_A_TIME):
            times = np.arange(start - 1, min(start + _FRAMES_AT_A_TIME, count) + 1) / self.imus.rate
            parts.append(self._measure(*_smoothly_sampled(motion, times)))
        return self._recording(np.arange(count) / self.imus.rate, np.concatenate(parts))

    def follow(self, perform: Callable[[float], Pose]) -> SampleFeed:
        """Sample, without end, a movement that is made up as it goes. It must be smooth."""
        return SampleFeed(self.segments, 0.0, self._follow(perform))

    def _follow(self, perform: Callable[[float], Pose]) -> Iterator[list[RawSample]]:
        poses = [perform(0.0)] * 3
        for tick in itertools.count():
            poses = [*poses[1:], perform((tick + 1) / self.imus.rate)]
            readings = self._measure(
                np.array([p.rotations for p in poses]), np.array([p.position for p in poses])
            )
            yield list(self._recording(np.array([tick / self.imus.rate]), readings).samples())

    def _measure(self, rotations: Array, positions: Array) -> Array:
        """(frames − 2, sensors, 9): the first and last frames only serve the differences."""
        imus, carriers = self.imus, rotations[:, self._indices]
        places = anatomy.joint_positions(rotations, positions)[:, self._indices]
        places += quaternion.rotate(carriers, self.lever_arms)
        sensors = quaternion.multiply(carriers, self.mountings)
        to_sensor = quaternion.inverse(sensors[1:-1])
        # As in a chip, the gyro reads the mean rate over the interval that has just ended.
        gyro = quaternion.to_rotation_vector(quaternion.relative(sensors[:-2], sensors[1:-1])) * imus.rate
        accel = quaternion.rotate(to_sensor, np.diff(places, 2, axis=0) * imus.rate**2 + GRAVITY)
        field = quaternion.rotate(to_sensor, self._field(places[1:-1]))
        readings = np.concatenate([gyro, accel, field], axis=-1) + self.biases
        noise = np.repeat([imus.gyro_noise, imus.accel_noise, imus.field_noise], 3)
        limits = np.repeat([imus.gyro_range, imus.accel_range, np.inf if imus.magnetometer else np.nan], 3)
        return np.asarray(
            np.clip(readings + noise * self._random.normal(size=readings.shape), -limits, limits)
        )

    def _field(self, places: Array) -> Array:
        away = places - _STEEL_BEAM
        nearness = 1 / np.maximum(np.linalg.norm(away, axis=-1, keepdims=True) / 0.8, 1)
        return np.asarray(EARTH_FIELD + self.imus.disturbance * quaternion.normalise(away) * nearness**3)

    def _recording(self, times: Array, readings: Array) -> Recording:
        count = len(self.segments)
        indices = np.tile(np.arange(count), len(times))
        return Recording(
            tuple(map(str, self.segments)), times.repeat(count), indices, readings.reshape(-1, 9)
        )


def _smoothly_sampled(motion: Motion, times: Array) -> tuple[Array, Array]:
    """Gaussian-weighted, since straight lines between frames would read as a jolt at each frame."""
    frames = times / motion.frame_time
    near = np.rint(frames)[:, None] + np.arange(-6, 7)
    weights = np.exp(-0.5 * (near - frames[:, None]) ** 2)
    weights /= weights.sum(1, keepdims=True)
    near = near.clip(0, len(motion) - 1).astype(int)
    rotations = motion.rotations[near]
    signs = np.copysign(1.0, np.einsum("tksq,tsq->tks", rotations, rotations[:, 6]))
    mean = np.einsum("tks,tksq->tsq", signs * weights[..., None], rotations)
    return quaternion.normalise(mean), np.einsum("tk,tkp->tp", weights, motion.positions[near])
