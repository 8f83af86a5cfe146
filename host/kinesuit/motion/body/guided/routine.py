"""The guided movement: a few slow bends, forwards and back, that show each sensor which way the wearer faces.

Any two of the ten standard segments differ in the steps that move them, which is what exposes a swap.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from kinesuit.link.segments import Segment, Side
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.body.calibration import still_pose
from kinesuit.motion.floor import standing_height
from kinesuit.motion.pose import ALL_SEGMENTS, Motion, Pose, interpolate
from kinesuit.motion.quaternion import X

HOLD_SECONDS = 2.5
LOWERED_SECONDS = 0.4

_FRAME_TIME = 0.01
_SPARE_SECONDS = 1.0
_BEND_SECONDS = 0.65

Pitches = Mapping[Segment, float]
"""Degrees about the wearer's right: a positive pitch swings a limb forwards, or leans the spine back."""


@dataclass(frozen=True)
class Step:
    actions: Mapping[str, Pitches]
    """What the wearer is told, and the segments that this must move."""
    incidental: Pitches = field(default_factory=dict)
    """Segments that go along, or may."""

    @property
    def pitches(self) -> Pitches:
        return {segment: pitch for action in self.actions.values() for segment, pitch in action.items()}

    @property
    def text(self) -> str:
        return ", and ".join(self.actions).capitalize()

    @property
    def example(self) -> Pose:
        pitches = {**self.incidental, **self.pitches}
        rotations = quaternion.about(X, np.radians([pitches.get(segment, 0) for segment in Segment]))
        return Pose(0.0, rotations, np.array([0.0, 0.0, standing_height(rotations)]))


def _both(pitch: float, *kinds: str) -> Pitches:
    return {**_one("left", pitch, *kinds), **_one("right", pitch, *kinds)}


def _one(side: str, pitch: float, *kinds: str) -> Pitches:
    return {Segment(f"{side}_{kind}"): pitch for kind in kinds}


_WHOLE_ARM = ("upper_arm", "forearm", "hand")
_STEPS = (
    Step({"nod, looking down": {Segment.HEAD: -40}, "bend both elbows": _both(90, "forearm", "hand")}),
    *(
        Step(
            {
                f"point your {side} arm forwards": _one(side, 80, *_WHOLE_ARM),
                f"lift your {side} heel behind you": _one(side, -70, "shank", "foot"),
            }
        )
        for side in Side
    ),
    *(Step({f"lift your {side} knee": _one(side, 60, "thigh")}) for side in Side),
    Step(
        {"bow": {Segment.PELVIS: -25, Segment.TRUNK: -40}, "reach forwards": _both(70, *_WHOLE_ARM)},
        incidental={Segment.HEAD: -40},
    ),
)


def steps_for(worn: Collection[Segment]) -> list[Step]:
    """The routine, less the actions that would move no sensor."""
    steps = []
    for step in _STEPS:
        actions = {text: moved for text, moved in step.actions.items() if any(s in worn for s in moved)}
        if actions:
            steps.append(Step(actions, step.incidental))
    return steps


def guided_movement(pose: str = "standing", worn: Collection[Segment] = ALL_SEGMENTS) -> Motion:
    """The still pose and then the routine, as a wearer of these sensors performs them. It ends standing."""
    still, standing = still_pose(pose), Pose()
    keys = [(0.0, still), (HOLD_SECONDS + _SPARE_SECONDS, still)]
    if pose != "standing":
        keys += [(_BEND_SECONDS, standing), (LOWERED_SECONDS, standing)]
    for step in steps_for(worn):
        keys += [(_BEND_SECONDS, step.example), (_BEND_SECONDS, standing)]
    ends = np.cumsum([seconds for seconds, _ in keys])
    times = np.arange(round(ends[-1] / _FRAME_TIME) + 1) * _FRAME_TIME
    share, key = np.modf(np.interp(times, ends, np.arange(len(keys))))
    eased = share - np.sin(2 * np.pi * share) / (2 * np.pi)
    rotations, positions = interpolate(
        np.array([key.rotations for _, key in keys]),
        np.tile([0.0, 0.0, anatomy.HIP_HEIGHT], (len(keys), 1)),
        key + eased,
    )
    return Motion(_FRAME_TIME, rotations, positions)
