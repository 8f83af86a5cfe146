"""A motion source as screens and the terminal see it. Importing this needs no display."""

from dataclasses import replace
from typing import NamedTuple

from kinesuit.link.events import Health
from kinesuit.motion.pose import Pose
from kinesuit.sources import power
from kinesuit.sources.source import MotionSource, Update

_FAULTS = {
    "bad_samples": "bad samples",
    "gyro_clipped": "turned too fast",
    "accel_clipped": "hard knock",
    "field_disturbed": "near metal",
}


class SensorStatus(NamedTuple):
    name: str
    level: str
    """`good`, `warning`, `fault`, or `unknown` while the link is down."""
    detail: str


class Feed:
    """Keeps the source's clock and its latest state. Screens that share a source share its feed."""

    def __init__(self, source: MotionSource) -> None:
        self.source = source
        self.update = Update()
        self.pose = Pose(tracked=frozenset())
        self._now = 0.0

    def advance(self, elapsed: float) -> Update:
        self._now += elapsed
        self.update = self.source.read(self._now)
        if self.update.poses:
            self.pose = self.update.poses[-1]
        if self.update.link_fault:
            self.pose = replace(self.pose, tracked=frozenset())
        return self.update

    @property
    def sensors(self) -> list[SensorStatus]:
        return [SensorStatus(h.sensor.replace("_", " "), *self._judge(h)) for h in self.update.sensors]

    def _judge(self, health: Health) -> tuple[str, str]:
        if self.update.link_fault:
            return "unknown", "no link"
        if health.unsupported:
            return "fault", f"{health.chip}: no driver"
        if not health.present:
            return "fault", "not responding"
        if health.faults:
            known = (words for fault, words in _FAULTS.items() if fault in health.faults)
            return "warning", next(known, min(health.faults))
        if words := power.brief(health):
            return "warning" if power.needs_notice(health) else "good", words
        return "good", f"{health.rate:.0f} Hz" if health.rate else "ready"
