"""The expert, made ready to be compared with someone who wears certain sensors."""

import math
from collections.abc import Sequence

import numpy as np

from kinesuit.coach.exercise import Exercise, KeyAngle, Kind, Milestone
from kinesuit.coach.scoring import shape
from kinesuit.link.segments import Segment
from kinesuit.motion.angles import ANGLES, joint_angles
from kinesuit.motion.body.inference import complete
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array

_TOLERANCE = math.radians(15)
_WORKS = math.radians(45)
_WORST_ASIDE = math.radians(30)
HINGES = ("knee_flexion", "hip_flexion", "shoulder_elevation", "elbow_flexion")
_SEEN_AS_WELL = 0.5


class Reference:
    def __init__(self, exercise: Exercise, tracked: frozenset[Segment], mirrored: bool = False) -> None:
        self.exercise = exercise.mirrored() if mirrored else exercise
        self.mirrored = mirrored
        self.judged = tracked & self.exercise.motion.tracked
        self.rotations = shape.sampled(self.exercise.motion)
        self.shapes = shape.shape_of(self.rotations)
        self.main = shape.key_segments(self.exercise) | shape.moving_segments(self.shapes)
        """The segments that the exercise is about."""
        self.weights = shape.weights_for(self.main, self.judged)
        key = shape.key_segments(self.exercise) | {Segment.TRUNK}
        self.worst_counted = np.where([s in key for s in Segment], np.pi, _WORST_ASIDE)[shape.OWNERS]
        """Radians for each axis. Arms held out of the way should not sink a good lunge."""
        self.key_weights = shape.weights_for(key, self.judged)
        """For range and pace, which arms that merely swing along should not decide."""
        self.extent = shape.extent(self.shapes, self.weights) if self.judged else 0.0
        """Radians: how much of the movement these sensors see."""
        self.tolerances = {key.name: key.tolerance for key in self.exercise.key_angles if self.sees(key.name)}

    def sees(self, angle: str) -> bool:
        return ANGLES[angle].segments <= self.judged

    def as_sensed(self, rotations: Array) -> Array:
        """A hip or shoulder angle leans on segments with no sensor. Guess them alike in every body."""
        rotations = rotations.copy()
        if not {Segment.PELVIS, Segment.TRUNK} <= self.judged:
            for frame in rotations.reshape(-1, len(Segment), 4):
                complete(frame, self.judged)
        return rotations

    def frame_at(self, time: float) -> int:
        return min(max(round(time / shape.STEP), 0), len(self.shapes) - 1)


def best_seen(references: Sequence[Reference]) -> list[Reference]:
    """Without a side on which the sensors would miss the movement, and so take standing still for it."""
    most = max(reference.extent for reference in references)
    return [r for r in references if r.judged and r.extent >= _SEEN_AS_WELL * most]


def exercise_from_motion(motion: Motion, name: str = "Expert") -> Exercise:
    """A bare motion as an exercise: the joints that work are key, and its furthest posture is a milestone."""
    rotations = shape.sampled(motion)
    shapes = shape.shape_of(rotations)
    weights = shape.weights_for(shape.moving_segments(shapes), motion.tracked)
    furthest = float(shape.distance(shapes, shapes[0], weights).argmax()) * shape.STEP
    working = [a for a, t in joint_angles(rotations).items() if a.endswith(HINGES) and np.ptp(t) > _WORKS]
    keys = tuple(KeyAngle(angle, _TOLERANCE, _TOLERANCE) for angle in [*working, "trunk_flexion"])
    milestone = Milestone(min(furthest, motion.duration), "Furthest point", "")
    return Exercise(name, name, Kind.REHABILITATION, "", motion, (milestone,), keys)
