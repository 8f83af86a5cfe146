"""Orientations that were taken at different moments, brought to common instants."""

import bisect
import math
from collections import deque
from collections.abc import Iterator

from kinesuit.link.events import Orientations, Quaternion

_WAIT_SECONDS = 0.015
"""How long past an instant's next report the stragglers are waited for."""
_LONGEST_WAIT_SECONDS = 0.1
"""For a straggler that is too far behind to be guessed, and would be left out."""
_LONGEST_GUESS_SECONDS = 0.06
_LONGEST_GAP_SECONDS = 0.25

_Track = list[tuple[float, Quaternion]]


class Resampler:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._time = -math.inf
        self._firsts: deque[tuple[float, float]] = deque()
        """Each report that was newer than all before it: its time, and when it arrived."""

    def lets_pass(self, time: float) -> bool:
        """For a device on its own, whose instants need no changing and no waiting, but must go forward."""
        self._tracks.clear()
        self._firsts.clear()
        before, self._time = self._time, max(self._time, time)
        return time > before

    def add(self, event: Orientations, now: float) -> None:
        if event.quaternions and (not self._firsts or event.time > self._firsts[-1][0]):
            self._firsts.append((event.time, now))
        for sensor, quaternion in event.quaternions.items():
            bisect.insort(self._tracks.setdefault(sensor, []), (event.time, quaternion))

    def forget(self, sensor: str) -> None:
        self._tracks.pop(sensor, None)

    def take(self, now: float, period: float) -> Iterator[Orientations]:
        """Each instant that every sensor has reported past, or that can wait no longer.

        The wait runs from its first report, so a delay that all share holds poses up and loses none.
        """
        while self._tracks:
            earliest = min(track[0][0] for track in self._tracks.values())
            time = max(self._time + period, earliest)
            while self._firsts and self._firsts[0][0] < time:
                self._firsts.popleft()
            behind = time - min(track[-1][0] for track in self._tracks.values())
            wait = period + _WAIT_SECONDS if behind <= _LONGEST_GUESS_SECONDS else _LONGEST_WAIT_SECONDS
            if not self._firsts or (behind > 0 and now < self._firsts[0][1] + wait):
                return
            self._time = time
            quaternions = {}
            for sensor, track in list(self._tracks.items()):
                if time - track[-1][0] > _LONGEST_GUESS_SECONDS:
                    del self._tracks[sensor]
                elif quaternion := _at(track, time):
                    quaternions[sensor] = quaternion
            if quaternions:
                yield Orientations(time, quaternions)


def _at(track: _Track, time: float) -> Quaternion | None:
    """Between the samples on either side, or carried on from the last two. Drops older ones."""
    while len(track) > 2 and track[1][0] <= time:
        del track[0]
    start, first = track[0]
    if time < start:
        return None
    end, second = track[min(1, len(track) - 1)]
    if not 1e-4 < end - start < _LONGEST_GAP_SECONDS:
        nearest, quaternion = min(track[:2], key=lambda sample: abs(sample[0] - time))
        return quaternion if abs(nearest - time) <= _LONGEST_GUESS_SECONDS else None
    return _slerp(first, second, (time - start) / (end - start))


def _slerp(first: Quaternion, second: Quaternion, share: float) -> Quaternion:
    """In plain Python, since a program that only reads boards does not load numpy."""
    cosine = sum(a * b for a, b in zip(first, second, strict=True))
    angle = max(math.acos(min(abs(cosine), 1.0)), 1e-6)
    before, after = math.sin((1 - share) * angle), math.copysign(1, cosine) * math.sin(share * angle)
    w, x, y, z = (before * a + after * b for a, b in zip(first, second, strict=True))
    size = math.hypot(w, x, y, z)
    return w / size, x / size, y / size, z / size
