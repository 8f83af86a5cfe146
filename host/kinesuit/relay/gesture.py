"""A sign that needs no keyboard: both arms held overhead, and then let hang."""

import math

from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.pose import Pose

_HELD_SECONDS = 2.0
_SETTLED_SECONDS = 1.0
_PATIENCE_SECONDS = 5.0
_UPRIGHT = math.cos(math.radians(45))


class RecentreGesture:
    """It ends with hanging arms, since that is the posture in which recentring can straighten them."""

    def __init__(self) -> None:
        self._posture, self._since, self._asked = "", 0.0, -math.inf

    def completed_by(self, pose: Pose) -> bool:
        hanging = quaternion.to_matrix(pose.rotations[anatomy.UPPER_ARMS])[:, 2, 2]
        posture = "down" if hanging.min() > _UPRIGHT else "up" if hanging.max() < -_UPRIGHT else ""
        if posture != self._posture:
            self._posture, self._since = posture, pose.time
        held = pose.time - self._since
        if posture == "up" and held >= _HELD_SECONDS:
            self._asked = pose.time
        if posture == "down" and held >= _SETTLED_SECONDS and pose.time - self._asked < _PATIENCE_SECONDS:
            self._asked = -math.inf
            return True
        return False
