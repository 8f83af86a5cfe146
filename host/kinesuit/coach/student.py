"""A simulated wearer who takes a lesson as a beginner might: late, too shallow, and improving when told."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from kinesuit.coach.exercise import Exercise
from kinesuit.coach.lesson import Lesson, Phase
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion, stance
from kinesuit.motion.body import guided_movement
from kinesuit.motion.body.parts import ARMS
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import Array, X
from kinesuit.motion.sequence import FRAME_TIME

_UPPER_BODY = [anatomy.INDEX[segment] for segment in (Segment.TRUNK, Segment.HEAD, *ARMS)]
_REACTION_SECONDS = 0.09
"""Of each of three smoothing stages, which make the student late and their acceleration smooth."""
_HEEDING_SECONDS = 0.7
_PUZZLED_SECONDS = 2.5
"""Kept waiting this long, they read the advice on the screen."""
_HEEDED = 0.15
"""The share of the faults that is left once a correction has sunk in."""
_SWAY_HERTZ = 0.45


@dataclass(frozen=True)
class Faults:
    """At their worst, in the first repetition."""

    depth: float = 0.8
    """The share of the movement that is made."""
    knee_in: float = 24.0
    """Degrees by which the working knee falls inward when bent."""
    sway: float = 6.0
    """Degrees that the trunk rocks either way."""
    tempo: float = 0.8
    habits: tuple[float, ...] = (1.0, 0.6, 0.3, 0.8, 0.35, 0.2, 0.15, 0.55)
    """The share of all these that each repetition starts with, in turn."""


class Student:
    """Gives a pose for each `FRAME_TIME`. `watch` may be called from another thread."""

    def __init__(self, pose: str = "standing", faults: Faults | None = None) -> None:
        self._moves = guided_movement(pose)
        self._faults = faults or Faults()
        self._faulty = cache(self._with_faults)
        self._calibrating: float | None = None
        self._seen: tuple[Exercise, float, int, bool] | None = None
        self._number = -1
        self._time = self._habit = self._aim = 0.0
        self._stages = np.tile(_flat(Pose()), (3, 1))

    def calibrate(self) -> None:
        self._calibrating = -1.0

    def watch(self, lesson: Lesson | None) -> None:
        """Look at the screen."""
        if not (lesson and lesson.run and lesson.phase is Phase.PERFORM):
            self._seen = None
            return
        advice = lesson.run.feedback.advice
        corrected = bool(advice) and (advice == lesson.caption or lesson.run.stop.waited > _PUZZLED_SECONDS)
        # Cached here, since the thread that feeds the firmware must not be kept waiting.
        self._faulty(lesson.exercise)
        self._seen = lesson.exercise, lesson.expert_time, lesson.done, corrected

    def __call__(self, time: float) -> Pose:
        aim, stages = self._intention(time), self._stages
        rotations = aim[:-3].reshape(-1, 4)
        rotations *= np.copysign(1, (rotations * stages[0, :-3].reshape(-1, 4)).sum(1))[:, None]
        stages += (np.vstack([aim, stages[:-1]]) - stages) * (FRAME_TIME / _REACTION_SECONDS)
        return Pose(time, quaternion.normalise(stages[-1, :-3].reshape(-1, 4)), stages[-1, -3:].copy())

    def _intention(self, time: float) -> Array:
        if (elapsed := self._calibrating) is not None:
            self._calibrating = elapsed + FRAME_TIME if elapsed < self._moves.duration else None
            return _frame(self._moves, elapsed)
        if not (seen := self._seen):
            self._number = -1
            return _flat(Pose())
        exercise, shown, number, corrected = seen
        faults = self._faults
        if number != self._number:
            self._number, self._time = number, 0.0
            self._habit = self._aim = faults.habits[number % len(faults.habits)]
        if corrected:
            self._aim = min(self._aim, _HEEDED)
        self._habit += (self._aim - self._habit) * FRAME_TIME / _HEEDING_SECONDS
        self._time = min(self._time + FRAME_TIME * (1 + (faults.tempo - 1) * self._habit), shown)
        right, wrong = _frame(exercise.motion, self._time), _frame(self._faulty(exercise), self._time)
        aim = right + (wrong - right) * self._habit
        sway = np.radians(faults.sway) * self._habit * np.sin(2 * np.pi * _SWAY_HERTZ * time)
        rotations = aim[:-3].reshape(-1, 4)
        rotations[_UPPER_BODY] = quaternion.multiply(quaternion.about(X, sway), rotations[_UPPER_BODY])
        return aim

    def _with_faults(self, exercise: Exercise) -> Motion:
        motion = stance.smaller(exercise.motion, self._faults.depth)
        leg = int(exercise.side != "left")
        thigh, shank, foot = anatomy.THIGHS[leg], anatomy.SHANKS[leg], anatomy.FEET[leg]
        joints, rotations = (
            anatomy.joint_positions(motion.rotations, motion.positions),
            motion.rotations.copy(),
        )
        bend = quaternion.angle(quaternion.relative(rotations[:, thigh], rotations[:, shank]))
        # About the line from ankle to hip, so that the foot stays where it is.
        turn = np.radians(self._faults.knee_in) * np.sin(bend.clip(0, np.pi / 2)) * (1 if leg else -1)
        inward = quaternion.about(quaternion.normalise(joints[:, thigh] - joints[:, foot]), turn)
        rotations[:, [thigh, shank]] = quaternion.multiply(inward[:, None], rotations[:, [thigh, shank]])
        rotations *= np.copysign(1, (rotations * exercise.motion.rotations).sum(-1, keepdims=True))
        return replace(motion, rotations=rotations)


def _flat(pose: Pose) -> Array:
    return np.concatenate([pose.rotations.ravel(), pose.position])


def _frame(motion: Motion, time: float) -> Array:
    index = min(max(round(time / motion.frame_time), 0), len(motion) - 1)
    return np.concatenate([motion.rotations[index].ravel(), motion.positions[index]])
