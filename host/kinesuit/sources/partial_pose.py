"""A whole pose from as many segments as a device or file gives."""

from collections.abc import Mapping, Sequence

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.body.inference import complete
from kinesuit.motion.floor import standing_height
from kinesuit.motion.pose import Pose


def make_pose(
    time: float, segments: Mapping[str, Sequence[float]], pelvis: Sequence[float] | None = None
) -> Pose:
    """`segments` gives quaternions w, x, y, z by name: 1, 0, 0, 0 is standing, facing north, arms hanging.

    The other segments are inferred. With no `pelvis` position, in metres, the body stands at the origin.
    """
    rotations = Pose().rotations
    for name, rotation in segments.items():
        if name not in anatomy.INDEX:
            raise KinesuitError(f"{name!r} is not a segment. They are {', '.join(Segment)}.")
        if len(rotation) != 4 or not 0 < np.linalg.norm(rotation) < np.inf:
            raise KinesuitError(f"{name} at {time:g} s is {rotation!r:.80}, which is not a quaternion.")
        rotations[anatomy.INDEX[Segment(name)]] = quaternion.normalise(rotation)
    tracked = frozenset(map(Segment, segments))
    complete(rotations, tracked)
    position = np.array([0, 0, standing_height(rotations)] if pelvis is None else pelvis, float)
    if position.shape != (3,) or not np.isfinite([time, *position]).all():
        raise KinesuitError(f"A pose needs a time and a pelvis at x, y, z, not {time!r} and {pelvis!r:.80}.")
    return Pose(float(time), rotations, position, tracked)
