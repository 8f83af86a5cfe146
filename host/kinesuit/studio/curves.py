"""Joint angles to plot: a humanoid's clinical angles, or any bone's turn from its rest."""

import math

import numpy as np

from kinesuit.link.segments import Side
from kinesuit.motion import quaternion
from kinesuit.motion.angles import ANGLES, measured_degrees
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import Clip
from kinesuit.studio.stage import Staging

MOST_FRAMES = 2400
"""A longer stretch is plotted from every so many frames."""

Subject = str | int
"""A key of `GROUPS`, or a joint."""


def _groups() -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for name, angle in ANGLES.items():
        side, _, rest = angle.label.partition(" ")
        title, curve = (rest, side) if side in list(Side) else (angle.label, "angle")
        groups.setdefault(title.capitalize(), {})[curve.capitalize()] = name
    return groups


GROUPS = _groups()
"""From a title such as "Knee bend" to its curves' labels and their keys in `ANGLES`."""


def curves(stage: Staging, clip: Clip, subject: Subject) -> dict[str, Array]:
    """Degrees in each frame, by label. A bone's are its rotation vector, in its parent's axes."""
    if isinstance(subject, int):
        # Keeping to the side of its usual rotation stops the plot leaping where a bone passes 180°.
        near = (
            clip.rotations[:, subject]
            * np.copysign(1, clip.rotations[:, subject] @ stage.usual[subject])[:, None]
        )
        turns = quaternion.normalise(near[:, 1:]) * np.degrees(2 * np.arccos(near[:, :1].clip(-1, 1)))
        return dict(zip("XYZ", turns.T, strict=True))
    angles = measured_degrees(motion.rotations, motion.tracked) if (motion := stage.motion(clip)) else {}
    return {label: angles[name] for label, name in GROUPS[subject].items() if name in angles}


def between(clip: Clip, start: float, end: float) -> tuple[Array, Clip]:
    """The frames to plot for those seconds, and their times."""
    first = min(max(math.floor(start / clip.frame_time), 0), len(clip) - 1)
    beyond = min(math.ceil(end / clip.frame_time) + 1, len(clip))
    # Fewer frames of a large skeleton cost as much.
    most = min(MOST_FRAMES, max(15 * MOST_FRAMES // len(clip.skeleton), 300))
    part = clip[first : beyond : math.ceil((beyond - first) / most)]
    return first * clip.frame_time + part.times, part
