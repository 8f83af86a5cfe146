"""What one sensor's guided movements say of the way that the wearer faces."""

import math

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body.parts import ARMS
from kinesuit.motion.quaternion import Array, Z

_SWAY = math.radians(3)
"""How far sideways a careful movement strays, however small it is."""


class Evidence:
    """Horizontal directions are complex numbers, east + i·north."""

    def __init__(self, segment: Segment, still: Array, hanging: bool) -> None:
        self.segment = segment
        self.still = still
        self.settled = False
        self.furthest = 0.0
        """Its greatest tilt in a movement that was asked of it."""
        self._points = hanging and segment in ARMS
        self._sum, self._weight = 0j, 0.0
        self._up_at_rest = Z
        self.look(still)

    @property
    def facing(self) -> float:
        return float(np.angle(self._sum))

    @property
    def doubt(self) -> float:
        scatter = math.sqrt(max(2 * (1 - abs(self._sum) / self._weight), 0))
        return math.hypot(scatter, _SWAY / math.sin(min(self.furthest, math.pi / 2)))

    def look(self, orientation: Array) -> None:
        self._turn = quaternion.to_matrix(quaternion.multiply(orientation, quaternion.inverse(self.still)))
        self.tilt = float(np.arccos(np.clip(self._turn[2] @ self._up_at_rest, -1, 1)))

    def learn(self, pitch: float) -> None:
        """Take the present tilt as a pitch of this sign."""
        if self.settled:
            return
        # A hanging arm rolls freely, so go by where it points. A leg turns out at the hip and a head looks
        # around, so go by which of their own sides is uppermost.
        forward = -complex(*self._turn[:2, 2]) if self._points else complex(*self._turn[2, :2])
        self._sum += math.copysign(1, pitch) * forward * abs(forward) ** 2 / 1j
        self._weight += abs(forward) ** 3
        self.furthest = max(self.furthest, self.tilt)

    def learn_lowered(self) -> None:
        """An arm that has come down from the T-pose has its shoulder end uppermost."""
        inward = complex(*self._turn[2, :2])
        self._up_at_rest = quaternion.normalise([inward.real, inward.imag, 0])
        self._sum, self._weight = inward if "left" in self.segment else -inward, abs(inward)
        self.settled, self.furthest = True, self.tilt
