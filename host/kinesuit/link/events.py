"""What a link reports. Times are seconds on the link's clock, which is the recording's when one is fed.

A sensor goes by its segment's name, or by `sensor_<number>` until it is assigned to one.
"""

from dataclasses import dataclass
from typing import NamedTuple

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
"""w, x, y, z, from the sensor's axes to east-north-up."""


@dataclass(frozen=True, slots=True)
class Orientations:
    """The sensors that had a new sample, all at one instant."""

    time: float
    quaternions: dict[str, Quaternion]


@dataclass(frozen=True, slots=True)
class Takeoff:
    """A jump, announced as early as the detector allows."""

    time: float
    sensor: str
    detected: float
    """The time of the newest sample that the firmware had."""


@dataclass(frozen=True, slots=True)
class Landing:
    """The end of the latest jump. `height` is in metres, and None where the detector cannot measure it."""

    time: float
    sensor: str
    takeoff: float
    height: float | None


class Battery(NamedTuple):
    """A node's. Only the voltage is measured; the rest is estimated from it."""

    volts: float
    charge: float
    """From 0 to 1."""
    seconds_left: float | None


@dataclass(frozen=True, slots=True)
class Health:
    """One sensor's state, sent about once a second and whenever the sensor comes or goes."""

    time: float
    sensor: str
    chip: str = "unknown"
    present: bool = True
    rate: float = 0.0
    """Samples a second."""
    lost_samples: int = 0
    magnetometer: bool = False
    at_rest: bool = False
    faults: frozenset[str] = frozenset()
    """The protocol's faults that held since the last report, such as `frozen` or `gyro_clipped`."""
    unsupported: str = ""
    """If a chip that no driver knows is wired in the sensor's place: what it is, with its id and address."""
    battery: Battery | None = None
    """That of its node, if the node measures it."""
    lowered_rate: float = 0.0
    """The reports a second that its node has fallen back to, being overloaded. 0 while it keeps up."""


class RawSample(NamedTuple):
    """One reading in the sensor's own axes: rad/s, m/s² with gravity, and µT."""

    time: float
    sensor: str
    gyro: Vector
    accel: Vector
    field: Vector | None = None


Event = Orientations | Takeoff | Landing | Health | RawSample
