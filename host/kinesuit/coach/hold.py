"""Whether a posture is struck, and for how long. Time is the poses' own, so the frame rate cannot matter."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.making.postures import POSTURES, Posture
from kinesuit.motion.pose import Pose

TOLERANCE = math.radians(20)
HOLD_SECONDS = 1.5
WOBBLE_SECONDS = 0.3
"""A lapse this short pauses a hold; a longer one starts it again."""
GAP_SECONDS = 0.25
"""Nothing is known about a longer gap between poses, so it counts neither way."""
REST_SECONDS = 1.0
"""From one posture's confirmation to the next posture."""

_LONG_AXES = quaternion.normalise(anatomy.ENDS)
_SHOWS_FACING = np.isin(anatomy.SEGMENTS, [Segment.PELVIS, Segment.TRUNK, Segment.HEAD])


def direction_errors(pose: Pose, target: Pose) -> dict[Segment, float]:
    """How far each tracked segment points from the target's, in radians, whichever way the wearer faces."""
    judged = np.array([s in pose.tracked and s in target.tracked for s in anatomy.SEGMENTS])
    frames = quaternion.to_matrix([pose.rotations, target.rotations])
    along = (frames @ _LONG_AXES[..., None])[..., 0][:, judged]
    # Upright segments say nothing of facing, so the line across the body joins the fit.
    axes = np.concatenate([along, frames[..., 0][:, judged & _SHOWS_FACING]], axis=1)
    level = axes[..., 0] + 1j * axes[..., 1]
    turn = np.angle(np.vdot(level[0], level[1]))
    turned = along[0] @ quaternion.to_matrix(quaternion.about(quaternion.Z, turn)).T
    errors = np.arccos(np.clip((turned * along[1]).sum(-1), -1, 1))
    segments = (segment for segment, chosen in zip(anatomy.SEGMENTS, judged, strict=True) if chosen)
    return dict(zip(segments, errors.tolist(), strict=True))


class Hold:
    """One attempt to hold `target` for `seconds`, with every tracked segment within `tolerance` radians."""

    def __init__(self, target: Pose, seconds: float = HOLD_SECONDS, tolerance: float = TOLERANCE) -> None:
        self.target = target
        self.seconds = seconds
        self.tolerance = tolerance
        self.held = 0.0
        self.off: list[Segment] = []
        """The segments out of place in the latest pose, worst first."""
        self._lapse = 0.0
        self._time = -math.inf

    @property
    def progress(self) -> float:
        return min(self.held / self.seconds, 1.0)

    @property
    def done(self) -> bool:
        return self.held >= self.seconds

    def advance(self, pose: Pose) -> None:
        """Call with every pose, in order."""
        step, self._time = pose.time - self._time, pose.time
        errors = direction_errors(pose, self.target)
        if self.done or not errors:
            return
        self.off = sorted((s for s in errors if errors[s] > self.tolerance), key=lambda s: -errors[s])
        if not 0 < step <= GAP_SECONDS:
            return
        if not self.off:
            self.held += step
            self._lapse = 0.0
            return
        self._lapse += step
        if self._lapse > WOBBLE_SECONDS:
            self.held = 0.0


class PostureRound:
    """Asks for each posture in turn, leaving out those that the sensors cannot tell from standing."""

    def __init__(self, postures: Sequence[Posture] = POSTURES) -> None:
        self.completed = 0
        self._postures = postures
        self._tracked: frozenset[Segment] | None = None
        self._visible = list(range(len(postures)))
        self._confirmed_at = 0.0
        self._show(0)

    @property
    def posture(self) -> Posture:
        return self._postures[self._index]

    def advance(self, poses: Iterable[Pose]) -> list[Posture]:
        """Judge new poses, and return the postures that they completed."""
        confirmed: list[Posture] = []
        for pose in poses:
            if pose.tracked != self._tracked:
                self._use_sensors(pose.tracked)
            if self.hold.done:
                if abs(pose.time - self._confirmed_at) >= REST_SECONDS:
                    self.skip()
            elif self._visible:
                self.hold.advance(pose)
                if self.hold.done:
                    self._confirmed_at = pose.time
                    confirmed.append(self.posture)
        self.completed += len(confirmed)
        return confirmed

    def skip(self) -> None:
        if self._visible:
            self._show(next((index for index in self._visible if index > self._index), self._visible[0]))

    def _show(self, index: int) -> None:
        self._index = index
        self.hold = Hold(self.posture.pose)

    def _use_sensors(self, tracked: frozenset[Segment]) -> None:
        self._tracked = tracked
        standing = replace(Pose(), tracked=tracked)
        self._visible = [
            index
            for index, posture in enumerate(self._postures)
            if any(error > TOLERANCE for error in direction_errors(standing, posture.pose).values())
        ]
        if self._index not in self._visible:
            self.skip()
