"""What can be wrong with a sensor, in the words of every screen and command."""

from typing import NamedTuple

from kinesuit.link.events import Health


class _Kind(NamedTuple):
    brief: str
    cause: str
    remedy: str
    believed: bool = False
    minor: bool = False
    """It is allowed for, and common in ordinary rooms and movements, so only lists of sensors show it."""


_CABLE = "Check its cable or battery, or switch it off and on"
_REST = "It comes back after a moment in the pose that calibration started from"
_AGAIN = "calibrate again"

KINDS = {
    "absent": _Kind("not responding", "is not responding", "Check its cable or battery"),
    "frozen": _Kind("frozen", "is frozen: it repeats one reading, or zeros", _CABLE),
    "gyro_dead": _Kind("gyro dead", "has a gyro that has stopped", f"{_CABLE}; else replace it"),
    "accel_dead": _Kind(
        "accelerometer dead", "has an accelerometer that has stopped", f"{_CABLE}; else replace it"
    ),
    "wrong_gravity": _Kind(
        "no gravity",
        "does not feel gravity as 9.81 m/s²",
        "Have it send acceleration in m/s², with gravity in it",
    ),
    "gyro_clipped": _Kind("knocked", "was knocked, or turned faster than its gyro can measure", _REST),
    "turn_missed": _Kind("dropped out", "dropped out, and missed some movement", _REST),
    "restarted": _Kind("restarted", "has restarted, and lost its heading", _REST),
    "slipped": _Kind(
        "strap slipped",
        "shows a twist that no joint can make, so its strap has slipped",
        f"Turn it back, or {_AGAIN}",
    ),
    "knee_backwards": _Kind(
        "knee backwards",
        "shows the knee bending backwards: a strap has slipped, or the knee was bent at calibration",
        "Calibrate again, seated or giving the knee's bend",
    ),
    "uncalibrated": _Kind(
        "not calibrated",
        "was left out of the calibration: it was not working, or did not move",
        f"To use it, {_AGAIN} and move that part, or have a helper move it",
    ),
    "knee_past_zero": _Kind(
        "past straight",
        "shows the knee going well past straight",
        f"If it was bent at calibration, it reads too straight: {_AGAIN}, seated or giving its bend",
        believed=True,
    ),
    "refitted": _Kind(
        "slip allowed for",
        "slipped, and that has been allowed for",
        f"Tighten its strap, and {_AGAIN}",
        believed=True,
    ),
    "doubtful": _Kind(
        "in doubt",
        "is in doubt: at calibration it moved too little, or not straight forwards and back",
        f"Tighten its strap, and {_AGAIN} with a larger movement",
        believed=True,
    ),
    "field_unfit": _Kind(
        "compass left out",
        "has a magnetometer that is dead, not calibrated or near steel, so that is left out",
        "Move away from steel, or run `kinesuit setup magnetometer`",
        believed=True,
        minor=True,
    ),
    "field_disturbed": _Kind("near metal", "feels steel or a magnet", "Move away from it", True, True),
    "accel_clipped": _Kind("hard knock", "was hit with over 16 g", "It recovers by itself", True, True),
    "bad_samples": _Kind("bad samples", "sent impossible readings", "Check its cable", True, True),
}
"""The worst first. Those that the firmware finds go by their names in the protocol."""

BROKEN = frozenset({"frozen", "gyro_dead", "accel_dead", "wrong_gravity"})
"""While one of these holds the orientation is worthless, and when it ends the filter starts afresh."""
JOLTED = frozenset({"gyro_clipped", "turn_missed"})
"""After one of these the tilt mends itself, but the heading is lost."""


class Trouble(NamedTuple):
    sensor: str
    kind: str
    """A key of `KINDS`."""

    @property
    def about(self) -> _Kind:
        return KINDS[self.kind]

    @property
    def text(self) -> str:
        unknown = "" if self.about.believed else " What depends on it is unknown."
        return f"The {self.sensor.replace('_', ' ')} sensor {self.about.cause}.{unknown} {self.about.remedy}."


def kinds_in(health: Health) -> frozenset[str]:
    return frozenset(health.faults & KINDS.keys() if health.present else {"absent"})


def worst(*kinds: str) -> str:
    return next((kind for kind in KINDS if kind in kinds), "")


def has_compass(health: Health) -> bool:
    """Whether a magnetometer is steering its heading."""
    return health.magnetometer and not health.faults & {"field_disturbed", "field_unfit"}
