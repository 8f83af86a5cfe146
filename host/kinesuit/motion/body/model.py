"""The body model's front: events in, poses out."""

from collections.abc import Iterable

import numpy as np

from kinesuit.link.events import Event, Health, Landing, Orientations, Takeoff
from kinesuit.link.segments import Segment
from kinesuit.motion import STANDARD_HEIGHT
from kinesuit.motion.body.calibration import Calibration
from kinesuit.motion.body.guided.guide import Guide
from kinesuit.motion.body.parts import SEGMENT_NAMED
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.body.tracking.tracker import Tracker
from kinesuit.motion.pose import Pose
from kinesuit.motion.travel import Travel


class BodyModel:
    """A wearer. Given no calibration, it starts by guiding them through one, from the still `pose`."""

    def __init__(
        self, pose: str = "standing", calibration: Calibration | None = None, height: float = STANDARD_HEIGHT
    ) -> None:
        self._travel = Travel(height)
        self._pose = pose
        self._guide = Guide(pose)
        self._tracker = Tracker(calibration) if calibration else None
        self._guided = calibration is None
        self._health: dict[Segment, Health] = {}

    @property
    def prompt(self) -> Prompt | None:
        """What the wearer should do now, until they are calibrated."""
        return None if self._tracker else self._guide.prompt

    def feed(self, event: Orientations) -> Pose:
        """The pose at this instant. Until calibration ends it is the still pose, with nothing tracked."""
        worn = {SEGMENT_NAMED[name]: q for name, q in event.quaternions.items() if name in SEGMENT_NAMED}
        if self._tracker and self._guided and not worn.keys() <= self._guide.worn:
            self.calibrate()
        if not self._tracker:
            calibration = self._guide.feed(event.time, {s: np.array(q) for s, q in worn.items()})
            if not calibration:
                return Pose(event.time, self._guide.pose.rotations, tracked=frozenset())
            self._tracker = Tracker(calibration)
            for segment, health in self._health.items():
                self._tracker.note(segment, health)
        return self._travel.place(self._tracker.feed(event.time, worn), worn)

    def note(self, health: Health) -> None:
        """Learn whether a sensor is there, and how far its heading can be trusted."""
        if segment := SEGMENT_NAMED.get(health.sensor):
            self._health[segment] = health
            if self._tracker:
                self._tracker.note(segment, health)

    def follow(self, events: Iterable[Event]) -> list[Pose]:
        """Feed or note each event in turn."""
        poses = []
        for event in events:
            if isinstance(event, Orientations):
                poses.append(self.feed(event))
            elif isinstance(event, Health):
                self.note(event)
            elif isinstance(event, Takeoff | Landing):
                self._travel.note(event)
        return poses

    def calibrate(self) -> None:
        """Guide the wearer again. A recording cannot follow prompts, so it keeps its calibration."""
        if self._guided:
            self._guide, self._tracker = Guide(self._pose), None
            self._travel.recentre()

    def recentre(self) -> None:
        """Take the way that the wearer faces now as north, and undo any drift between sensors."""
        if self._tracker:
            self._tracker.recentre()
            self._travel.recentre()
