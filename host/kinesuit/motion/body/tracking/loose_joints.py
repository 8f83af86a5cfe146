"""Straps that have turned round an upper arm or the head, as far as the elbow and the neck can show.

An arm hangs turned inwards at calibration, and its flesh follows only part of the bone's turn. So a real
elbow seems to bend up to 80° inwards of straight ahead, and only a large slip can be told from that.
For the same reason, none can be measured well enough to be allowed for.
"""

import math
from collections.abc import Iterator

from kinesuit.link.segments import Segment, both
from kinesuit.motion.anatomy import INDEX
from kinesuit.motion.quaternion import Array

_ELBOWS = list(zip(both("upper_arm"), both("forearm"), (-1, 1), strict=True))
_BENT = math.sin(math.radians(40))
_USUAL_WAY = math.radians(-20)
"""The way that an elbow seems to bend, outwards of straight ahead."""
_ELBOW_USUAL, _ELBOW_MOST = math.radians(40), math.radians(80)
"""Either side of that."""
_NECK_USUAL, _NECK_MOST = math.radians(30), math.radians(100)
_HEAD_UP = math.cos(math.radians(60))
_SECONDS = 2.0


class LooseJoints:
    def __init__(self) -> None:
        self.slipped: set[Segment] = set()
        self._spells: dict[Segment, float] = {}

    def look(self, axes: Array, sound: frozenset[Segment], seconds: float) -> None:
        """Nothing else is wrong with the `sound` sensors. A spell carries on from one bend to the next."""
        for segment, twist, usual, most in _twists(axes, sound):
            contrary = twist < usual if segment in self.slipped else twist > most
            self._spells[segment] = self._spells.get(segment, 0.0) + seconds if contrary else 0.0
            if self._spells[segment] >= _SECONDS:
                self.slipped ^= {segment}
                self._spells[segment] = 0.0


def _twists(axes: Array, sound: frozenset[Segment]) -> Iterator[tuple[Segment, float, float, float]]:
    """Each segment whose twist shows in this posture: that twist, a usual one and the most possible."""
    for upper_arm, forearm, outward in _ELBOWS:
        if upper_arm in sound and forearm in sound:
            right, forward, _ = (-axes[INDEX[forearm], :, 2] @ axes[INDEX[upper_arm]]).tolist()
            if math.hypot(right, forward) > _BENT:
                twist = math.remainder(math.atan2(right * outward, forward) - _USUAL_WAY, math.tau)
                yield upper_arm, abs(twist), _ELBOW_USUAL, _ELBOW_MOST
    if Segment.HEAD in sound and Segment.TRUNK in sound:
        neck = axes[INDEX[Segment.TRUNK]].T @ axes[INDEX[Segment.HEAD]]
        (xx, xy, _), (yx, yy, _), (_, _, zz) = neck.tolist()
        if zz > _HEAD_UP:
            yield Segment.HEAD, abs(math.atan2(yx - xy, xx + yy)), _NECK_USUAL, _NECK_MOST
