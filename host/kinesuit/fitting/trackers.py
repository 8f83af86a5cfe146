"""`kinesuit setup` for SlimeVR trackers, which calibrate their own chips and only need placing."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from kinesuit.errors import KinesuitError
from kinesuit.fitting.setup import Setup, SetupNarrator
from kinesuit.fitting.shake import asking_order
from kinesuit.link.events import Event, Orientations, Quaternion, RawSample
from kinesuit.link.link import Link
from kinesuit.link.segments import Segment
from kinesuit.link.trackers.listener import TrackerLink
from kinesuit.link.trackers.places import remember_places
from kinesuit.motion import quaternion

_FIRST_CALL_SECONDS = 60.0
_SPAN = 8
"""Instants over which a turn is measured. From one to the next, a slow tracker's rotation is often held."""


class TrackerSetup(Setup):
    def __init__(self, link: Link, narrator: SetupNarrator) -> None:
        assert isinstance(link, TrackerLink)
        self._identities = link.identities
        self._recent: dict[str, deque[tuple[float, Quaternion]]] = defaultdict(lambda: deque(maxlen=_SPAN))
        narrator.say("Switch on every tracker, or connect owoTrack, on this computer's network.")
        end = time.monotonic() + _FIRST_CALL_SECONDS
        while link.fault and time.monotonic() < end:
            narrator.keep_going()
            link.events(0.1)
        super().__init__(link, narrator)

    @property
    def sensors(self) -> list[str]:
        if self._link.fault:
            raise KinesuitError("No tracker is heard. Check their network, and this computer's firewall.")
        return super().sensors

    def calibrate_gyros(self) -> None:
        self._narrator.say("Trackers calibrate their own gyros.")

    def calibrate_accelerometers(self) -> None:
        self._narrator.say("Trackers calibrate their own accelerometers.")

    def calibrate_magnetometers(self) -> None:
        self._narrator.say("Trackers calibrate their own magnetometers.")

    def assign(self, segments: Sequence[Segment]) -> None:
        self._narrator.wait_until_ready("Placing: strap the trackers on, and stand still.")
        # Counted only now, since trackers join one by one.
        unplaced, identities, places = self._enough_for(segments), self._identities(), {}
        for segment in asking_order(segments):
            sensor = self._find_shaken(segment, unplaced)
            unplaced.remove(sensor)
            places[identities[sensor]] = segment
        remember_places(places)
        self._narrator.say("Where each sensor is worn: stored on this computer.")

    def _readings(self, events: Iterable[Event]) -> list[RawSample]:
        """What a gyro would have read, which is all that finding a shake needs."""
        samples = []
        for event in events:
            for name, now in event.quaternions.items() if isinstance(event, Orientations) else ():
                (recent := self._recent[name]).append((event.time, now))
                then, before = recent[0]
                if then < event.time:
                    turn = quaternion.to_rotation_vector(quaternion.relative(before, now))
                    x, y, z = (turn / (event.time - then)).tolist()
                    samples.append(RawSample(event.time, name, (x, y, z), (0, 0, 0)))
        return samples
