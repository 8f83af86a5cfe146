"""Maps a device's clock onto the host's, from when its frames arrive."""

import statistics
from collections import deque

_BUCKET_SECONDS = 0.5
_KEPT_BUCKETS = 120
_RECENT_BUCKETS = 12
_BUCKETS_FOR_DRIFT = 10
_LARGEST_DRIFT = 1e-3
_STEP_SECONDS = 0.05
_BUCKETS_FOR_STEP = 3
_SLEW = 0.02
_SETTLING_SECONDS = 0.25


class ClockFit:
    """A frame can be late but never early, so the line runs under the quickest frames of each half second.

    What is left is the shortest delay on the device's path, which no one-way measurement can see.
    """

    def __init__(self) -> None:
        self._quickest: deque[tuple[float, float]] = deque(maxlen=_KEPT_BUCKETS)
        """Device time, and the host's time less that."""
        self._bucket_end = 0.0
        self._drift = 0.0
        self._intercept = 0.0
        self._offset = 0.0
        self._first = self._latest = 0.0

    def to_host(self, device_time: float) -> float:
        return device_time + self._offset

    def observe(self, device_time: float, arrival: float) -> None:
        lag = arrival - device_time
        point = device_time, lag
        if not self._quickest or self._excess(point) < -_STEP_SECONDS:
            self._start_from(point)
        elif device_time >= self._bucket_end:
            self._refit()
            self._quickest.append(point)
            self._bucket_end = device_time + _BUCKET_SECONDS
        elif lag < self._quickest[-1][1]:
            self._quickest[-1] = point
        self._intercept += min(self._excess(point), 0.0)

        # The offset in use follows the line gently, so that the intervals between samples stay true.
        error = self._intercept + self._drift * device_time - self._offset
        if abs(error) > _STEP_SECONDS or device_time - self._first < _SETTLING_SECONDS:
            self._offset += error
        else:
            limit = _SLEW * max(device_time - self._latest, 0.0)
            self._offset += max(-limit, min(error, limit))
        self._latest = max(self._latest, device_time)

    def _excess(self, point: tuple[float, float]) -> float:
        return point[1] - self._intercept - self._drift * point[0]

    def _start_from(self, point: tuple[float, float]) -> None:
        self._quickest.clear()
        self._quickest.append(point)
        self._intercept += self._excess(point)
        self._first = self._latest = point[0]
        self._bucket_end = point[0] + _BUCKET_SECONDS

    def _refit(self) -> None:
        points = list(self._quickest)
        latest = sorted(points[-_BUCKETS_FOR_STEP:], key=self._excess)
        # A backlog drains; a path that has become slower, or a clock that was held up, stays late.
        if _STEP_SECONDS < self._excess(latest[0]) > self._excess(latest[-1]) - _STEP_SECONDS:
            self._start_from(latest[0])
            return
        if len(points) >= _BUCKETS_FOR_DRIFT:
            # Only the quicker of each few neighbours, so that a spell of congestion does not tilt the line.
            size = max(2, len(points) // 8)
            floor = [min(points[at : at + size], key=self._excess) for at in range(0, len(points) - 1, size)]
            slope, intercept = statistics.linear_regression(*zip(*floor, strict=True))
            floor.sort(key=lambda point: point[1] - intercept - slope * point[0])
            slope, _ = statistics.linear_regression(*zip(*floor[: len(floor) * 2 // 3], strict=True))
            self._drift = max(-_LARGEST_DRIFT, min(slope, _LARGEST_DRIFT))
        self._intercept += min(map(self._excess, points[-_RECENT_BUCKETS:]))
