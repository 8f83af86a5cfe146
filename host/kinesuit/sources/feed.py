"""A motion source as screens and the terminal see it. Importing this needs no display."""

from dataclasses import replace
from typing import NamedTuple

from kinesuit.link.events import Health
from kinesuit.motion.body import troubles
from kinesuit.motion.pose import Pose
from kinesuit.sources import power
from kinesuit.sources.source import MotionSource, Update

_VERDICT_SECONDS, _NEWS_SECONDS = 5.0, 12.0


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
        self._now = self._verdict_until = self._news_until = 0.0

    def advance(self, elapsed: float) -> Update:
        self._now += elapsed
        before, self.update = self.update, self.source.read(self._now)
        if self.update.calibration != before.calibration:
            self._verdict_until = self._now + _VERDICT_SECONDS
        if any(not each.about.minor and each not in before.troubles for each in self.update.troubles):
            self._news_until = self._now + _NEWS_SECONDS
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
        found = (trouble.kind for trouble in self.update.troubles if trouble.sensor == health.sensor)
        if kind := next(found, "") or troubles.worst(*troubles.kinds_in(health) - troubles.JOLTED):
            return "warning" if troubles.KINDS[kind].believed else "fault", troubles.KINDS[kind].brief
        if words := power.brief(health):
            return "warning" if power.needs_notice(health) else "good", words
        return "good", f"{health.rate:.0f} Hz" if health.rate else "ready"

    @property
    def notice(self) -> tuple[str, str] | None:
        """A level and what most needs saying: the worst trouble, or for a while how the calibration went."""
        serious = [trouble for trouble in self.update.troubles if not trouble.about.minor]
        if self.update.link_fault:
            return None
        if serious and (not serious[0].about.believed or self._now < self._news_until):
            alike = [each.sensor.replace("_", " ") for each in serious[1:] if each.kind == serious[0].kind]
            text = serious[0].text + f" The same goes for: {', '.join(alike)}." * bool(alike)
            return "warning" if serious[0].about.believed else "fault", text
        fresh = self.update.calibration and self._now < self._verdict_until
        return ("good", self.update.calibration) if fresh else None
