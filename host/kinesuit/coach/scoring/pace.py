"""Timing and smoothness, from how fast the leading angles change. Time spent still counts for neither."""

import math
from dataclasses import dataclass

import numpy as np

from kinesuit.coach.scoring import shape
from kinesuit.motion.quaternion import Array

_SPAN = 4
"""Steps across which speed is taken, so that sensor noise is not mistaken for movement."""
_ONSET = 0.2
"""Below this share of its peak speed, the body is holding or waiting."""
_HALF_MARKS_RATIO = 2.0


@dataclass(frozen=True)
class Pace:
    seconds: float
    """Spent moving."""
    surges: float
    """How often the speed rose and fell, in whole peaks: 1 for one flowing movement."""


def pace_of(angles: Array) -> Pace:
    padded = np.pad(angles, [(_SPAN // 2, _SPAN // 2), (0, 0)], mode="edge")
    speed = np.linalg.norm(padded[_SPAN:] - padded[:-_SPAN], axis=1)
    excess = np.maximum(speed / max(speed.max(), 1e-9) - _ONSET, 0) / (1 - _ONSET)
    surges = np.abs(np.diff(excess, prepend=0, append=0)).sum() / 2
    return Pace(max(int(np.count_nonzero(excess)), 1) * shape.STEP, max(float(surges), 1.0))


def timing(ratio: float) -> float:
    """From the attempt's moving time over the expert's. Twice or half as long gets 50."""
    return 100 * math.pow(0.5, math.log(ratio, _HALF_MARKS_RATIO) ** 2)


def smoothness(ratio: float) -> float:
    """From the attempt's surges over the expert's. Twice as many get 50, and fewer are no fault."""
    return timing(max(ratio, 1.0))
