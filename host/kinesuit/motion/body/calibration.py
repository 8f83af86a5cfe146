"""What ties each sensor to its segment.

A still pose shows everything about how a sensor is strapped on except one angle: the way that the wearer
faced, in that sensor's own idea of the compass. Only movement shows this `facing`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import STILL_POSES, quaternion
from kinesuit.motion.body.parts import ARMS
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array, Y, Z

STILL_TOLERANCE = np.radians(6)
"""How far a sensor may stray while the wearer holds still. People sway by two or three degrees."""


def still_pose(name: str) -> Pose:
    """Upright and facing north, with the arms hanging or held out sideways with the palms down."""
    if name not in STILL_POSES:
        raise KinesuitError(f"there is no pose called {name!r}: use {' or '.join(STILL_POSES)}")
    lift = np.pi / 2 if name == "t-pose" else 0.0
    turns = [0.0 if s not in ARMS else lift if "left" in s else -lift for s in Segment]
    return Pose(rotations=quaternion.about(Y, turns))


@dataclass(frozen=True, eq=False)
class Calibration:
    """A segment's rotation is `about(Z, -facing) · sensor's orientation · mount`.

    It holds for one run of the firmware: with no magnetometer, each run starts from another heading.
    """

    time: float
    """When the wearer held still."""
    facings: Mapping[Segment, float]
    """Radians, anticlockwise from each sensor's north."""
    mounts: Mapping[Segment, Array]
    """From the segment's axes to the sensor's."""

    @classmethod
    def of(
        cls, time: float, pose: Pose, still: Mapping[Segment, Array], facings: Mapping[Segment, float]
    ) -> Self:
        """From the sensors' orientations while the wearer held `pose`."""
        mounts = {
            segment: quaternion.multiply(
                quaternion.inverse(still[segment]), quaternion.about(Z, facing), pose.rotation(segment)
            )
            for segment, facing in facings.items()
        }
        return cls(time, dict(facings), mounts)
