from dataclasses import replace
from pathlib import Path

import numpy as np

from kinesuit.coach.exercise import library
from kinesuit.motion.angles import joint_angles

RELEASED = Path(__file__).parents[1] / "released" / "exercise-v1"
TONE = next(RELEASED.glob("*.wav"))
BUNDLED = sorted(path.stem for path in library.BUNDLED_FOLDER.glob("*.toml"))


def degrees_at(exercise, time):
    angles = joint_angles(exercise.motion.pose_at(time).rotations)
    return {name: float(np.degrees(angle)) for name, angle in angles.items()}


def with_sound(exercise, sound=TONE):
    first, *others = exercise.milestones
    return replace(exercise, milestones=(replace(first, sound=sound), *others))


def performed(exercise, script):
    """The expert's motion, re-timed by (seconds into the take, seconds into the motion) pairs."""
    motion, (take, source) = exercise.motion, zip(*script, strict=True)
    rotations, positions = motion.sample(np.interp(np.arange(0, take[-1], motion.frame_time), take, source))
    return replace(motion, rotations=rotations, positions=positions)
