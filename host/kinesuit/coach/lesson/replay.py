"""A finished repetition beside the expert's, matched in time, for playing back."""

from collections.abc import Mapping

import numpy as np

from kinesuit.coach.lesson.cues import Repetition
from kinesuit.coach.lesson.feedback import marks_for
from kinesuit.coach.lesson.judge import against
from kinesuit.coach.scoring import align, joints, shape
from kinesuit.link.segments import Segment
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array


class Replay:
    def __init__(self, repetition: Repetition) -> None:
        self.exercise, self.score, self._motion = repetition.exercise, repetition.score, repetition.motion
        holds = self.score.holds(self.exercise)
        alignment = align(self.exercise, self._motion, False, holds)
        self._reference, self._angles = alignment.reference, alignment.angles
        self.duration, self.times = self._motion.duration, np.arange(len(self._angles)) * shape.STEP
        self._expert_times = alignment.expert_time(self.times)
        wanted = self._reference.angles[[self._reference.frame_at(time) for time in self._expert_times]]
        names = [finding.angle for finding in self.score.findings if finding.angle]
        names += [key.name for key in self._reference.key_angles if key.name not in self._reference.unseen]
        self.traces: dict[str, tuple[Array, ...]] = {
            name: tuple(np.degrees(angles[:, joints.INDEX[name]]) for angles in (wanted, self._angles))
            for name in names
        }
        """The expert's and the player's degrees at `times`. Angles that were at fault come first."""

    def at(self, time: float) -> tuple[Pose, Pose, Mapping[Segment, float]]:
        """The expert, the player, and the player's segments that were off."""
        moment, reference = float(np.interp(time, self.times, self._expert_times)), self._reference
        frame, angles = reference.frame_at(moment), self._angles[self.times.searchsorted(time, "right") - 1]
        near = [posture for posture in reference.postures if abs(posture - frame) <= 3]
        verdict = against(reference, angles, np.array(near[:1] or [frame]), bool(near))
        return self.exercise.motion.pose_at(moment), self._motion.pose_at(time), marks_for(verdict.faults)
