"""How each segment's anatomical axes lie in its joint's own, and which way is up in a file.

A file's rest pose may be a T, an A, or no posture at all, with every bone along one axis. So each limb is
aligned by its own bones and by the way that its hinge bends.
"""

from dataclasses import replace

import numpy as np

from kinesuit.link.segments import LIMBS, Segment, Side, both
from kinesuit.motion import quaternion
from kinesuit.motion.humanoid.joints import NotHumanoidError
from kinesuit.motion.quaternion import Array, X, Y, Z, normalise, rotate
from kinesuit.motion.skeleton import Clip

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_THIGHS, _SHANKS, _UPPER_ARMS = map(both, ("thigh", "shank", "upper_arm"))
_INSTEP = np.radians(25)
"""How far the line from the ankle to the ball of a flat foot typically slopes."""


class Figure:
    """A humanoid's joints in the world, frame by frame."""

    def __init__(self, clip: Clip, joints: dict[Segment, int]) -> None:
        self.skeleton = clip.skeleton
        self.joints = joints
        self.rotations, self.positions = clip.to_world()
        self.ends = clip.skeleton.end_positions(self.rotations, self.positions)

    def at(self, segment: Segment) -> Array:
        return self.positions[:, self.joints[segment]]

    def rotation(self, segment: Segment) -> Array:
        return self.rotations[:, self.joints[segment]]

    def seen_from(self, segment: Segment, vectors: Array) -> Array:
        """The mean of world vectors, in the axes of the segment's joint."""
        return np.asarray(rotate(quaternion.inverse(self.rotation(segment)), vectors).mean(0))

    def middle(self, pair: tuple[Segment, Segment]) -> Array:
        return (self.at(pair[0]) + self.at(pair[1])) / 2

    def across(self, pair: tuple[Segment, Segment]) -> Array:
        return self.at(pair[1]) - self.at(pair[0])

    def bone(self, segment: Segment, following: Segment | None = None) -> Array:
        """To the following segment's joint or, if there is none, to the farthest tip."""
        if following is not None and following in self.joints:
            return self.at(following) - self.at(segment)
        beyond = self.skeleton.subtree(self.joints[segment])
        ends = self.ends[:, np.isin(self.skeleton.end_parents, beyond)]
        tips = np.hstack([self.positions[:, beyond], ends]) - self.at(segment)[:, None]
        return np.asarray(tips[:, np.linalg.norm(tips, axis=-1).mean(0).argmax()])

    @property
    def has_arms(self) -> bool:
        return all(arm in self.joints for arm in _UPPER_ARMS)

    @property
    def hips(self) -> Array:
        return self.middle(_THIGHS)

    @property
    def back(self) -> Array:
        """Up the body from the hips."""
        if self.has_arms:
            return self.middle(_UPPER_ARMS) - self.hips
        if Segment.HEAD in self.joints:
            return self.at(Segment.HEAD) - self.hips
        return self.hips - self.middle(_SHANKS)

    @property
    def leg_length(self) -> float:
        legs = (LIMBS[side, "leg"] for side in Side)
        bones = [self.bone(leg[i], leg[i + 1]) for leg in legs for i in (0, 1)]
        return float(np.linalg.norm(bones, axis=-1).mean() * 2)

    def is_upright(self) -> bool:
        """Whether both thighs mostly carry on the line of its back, as those of no animal on all fours do."""
        thighs = normalise([self.bone(*leg) for leg in zip(_THIGHS, _SHANKS, strict=True)])
        return bool((thighs * normalise(self.back)).sum(-1).mean(-1).max() <= -0.75)

    def stands(self) -> bool:
        """Whether its one frame is a posture: upright on both legs, with any arms at its sides."""
        if not self.is_upright():
            return False
        if not self.has_arms:
            return True
        up, right = normalise(self.back[0]), normalise(self.across(_THIGHS)[0])
        arms = [self.bone(*LIMBS[side, "arm"][:2])[0] for side in Side]
        return bool(
            normalise(self.across(_UPPER_ARMS)[0]) @ right > 0.9 and (normalise(arms) @ up).max() < 0.7
        )


def reference_pose(clip: Clip, joints: dict[Segment, int]) -> tuple[Clip, bool]:
    """One frame that looks like a person, and whether that is the rest pose or only the clip's average."""
    rest = Clip.at_rest(clip.skeleton)
    if Figure(rest, joints).stands():
        return rest, True
    return replace(rest, rotations=quaternion.mean(clip.rotations)[None]), False


def align(moving: Figure, reference: Figure, rest_stands: bool) -> dict[Segment, Array]:
    """For each segment found, the rotation from its own axes to its joint's."""
    alignments = _torso(reference, rest_stands)
    for (_, kind), segments in LIMBS.items():
        if segments[0] in reference.joints:
            base = Segment.TRUNK if kind == "arm" and Segment.TRUNK in alignments else Segment.PELVIS
            body = quaternion.multiply(reference.rotation(base)[0], alignments[base])
            alignments |= _limb(moving, reference, segments, body, rest_stands)
    return alignments


def _torso(reference: Figure, rest_stands: bool) -> dict[Segment, Array]:
    hip_line = reference.across(_THIGHS)
    if np.linalg.norm(np.cross(normalise(hip_line), normalise(reference.back))) < 0.1:
        raise NotHumanoidError("its hips do not lie side by side below its trunk")
    alignments: dict[Segment, Array] = {}
    for segment in (Segment.PELVIS, Segment.TRUNK, Segment.HEAD):
        if segment in reference.joints:
            shoulders = segment != Segment.PELVIS and reference.has_arms and not rest_stands
            right = reference.seen_from(segment, reference.across(_UPPER_ARMS) if shoulders else hip_line)
            up = reference.seen_from(segment, reference.back)
            # A spine curves and an average pose stoops, but joints are built square to their segments.
            limit = 20 if rest_stands else 45
            alignments[segment] = _frame(_snap(right, limit), _snap(up, limit))
    return alignments


def _limb(
    moving: Figure, reference: Figure, segments: tuple[Segment, ...], body: Array, rest_stands: bool
) -> dict[Segment, Array]:
    upper, lower, end = segments
    is_leg = upper in _THIGHS
    upper_bone, lower_bone = normalise(moving.bone(upper, lower)), normalise(moving.bone(lower, end))
    # Knees fold backwards and elbows forwards.
    hinges = np.cross(upper_bone, lower_bone) * (-1 if is_leg else 1)

    upper_up = -normalise(moving.seen_from(upper, upper_bone))
    hanging = quaternion.relative(reference.rotation(upper)[0], body)
    guess = rotate(_swung(hanging, upper_up), X)
    alignments = {upper: _frame(_hinge_axis(moving, upper, hinges, guess, rest_stands), upper_up)}

    alignments[lower] = _swung(alignments[upper], -moving.seen_from(lower, lower_bone))
    if end in moving.joints and is_leg:
        shank = _shank_at_ankle(reference, lower, end, alignments[lower])
        alignments[end] = _foot(reference, end, shank, body if rest_stands else None)
    elif end in moving.joints:
        alignments[end] = alignments[lower]
    return alignments


def _hinge_axis(moving: Figure, upper: Segment, hinges: Array, guess: Array, rest_stands: bool) -> Array:
    """The axis about which the limb bends, as far as its movement shows it; otherwise the guess."""
    bent = np.linalg.norm(hinges, axis=-1) > np.sin(np.radians(20))
    if not bent.any():
        return guess if rest_stands else _snap(guess, 45)
    axes = rotate(quaternion.inverse(moving.rotation(upper)), hinges)[bent]
    sines = np.linalg.norm(axes, axis=-1)
    shown = normalise(sines @ axes)
    if np.ptp(sines) > 0.1 and (normalise(axes) @ shown).min() > np.cos(np.radians(0.5)):
        return shown  # Only a joint that was built as a hinge keeps to one axis so well.
    if not rest_stands:
        return _snap(shown, 15)
    # A small disagreement is the performer's own, and must not be calibrated away from one take to the next.
    apart = quaternion.between(guess, shown)
    trust = np.interp(np.degrees(quaternion.angle(apart)), [15, 25], [0, 1])
    return rotate(quaternion.slerp(quaternion.IDENTITY, apart, trust), guess)


def _shank_at_ankle(reference: Figure, shank: Segment, foot: Segment, alignment: Array) -> Array:
    """The shank's axes in the foot joint's. They are alike unless that would mean a broken ankle."""
    in_world = quaternion.multiply(reference.rotation(shank)[0], alignment)
    as_posed = quaternion.relative(reference.rotation(foot)[0], in_world)
    return as_posed if rotate(as_posed, X) @ rotate(alignment, X) < np.cos(np.radians(60)) else alignment


def _foot(reference: Figure, foot: Segment, shank: Array, standing: Array | None) -> Array:
    right = rotate(shank, X)
    flat = shank if standing is None else _frame(right, np.cross(right, rotate(standing, Y)))
    toe = normalise(reference.seen_from(foot, reference.bone(foot)))
    _, forward, up = rotate(quaternion.inverse(flat), toe)
    slope = np.arctan2(-up, forward)
    # In a real posture even a level foot bone means a flat foot.
    if not toe.any() or (3 if standing is None else -20) < np.degrees(slope) < 75:
        return flat
    # The joint's axes follow the bone and not the sole.
    return quaternion.multiply(flat, quaternion.about(X, _INSTEP - slope))


def find_up(moving: Figure, rest_up: Array | None) -> Array:
    """The file's vertical. Lying down looks like standing along another axis, so other signs count too."""
    upright = normalise(moving.back + moving.hips - moving.middle(_SHANKS)).mean(0) @ _AXES.T
    body = moving.positions[:, moving.skeleton.subtree(moving.joints[Segment.PELVIS])]
    lowest = (body @ _AXES.T).min(1)
    on_floor = (np.abs(lowest) < 0.2 * moving.leg_length).mean(0)
    as_at_rest = _AXES @ (Y if rest_up is None else rest_up) > 0.9
    customary = _AXES @ (Y + Z) > 0
    return np.asarray(_AXES[(upright + 0.6 * on_floor + 0.6 * as_at_rest + 0.3 * customary).argmax()])


def world_axes(up: Array) -> Array:
    """From a file's axes to east-north-up. By custom a figure's left is +x, and so it faces north."""
    return quaternion.inverse(_frame(-Y if up[0] else -X, up))


def _frame(right: Array, up: Array) -> Array:
    """The rotation that takes z to `up`, and x as near to `right` as that allows."""
    upright = quaternion.between(Z, up)
    x, y, _ = rotate(quaternion.inverse(upright), right)
    return quaternion.multiply(upright, quaternion.about(Z, np.arctan2(y, x)))


def _swung(frame: Array, up: Array) -> Array:
    """The frame, turned as little as will bring its z axis to `up`."""
    return quaternion.multiply(quaternion.between(rotate(frame, Z), up), frame)


def _snap(direction: Array, degrees: float) -> Array:
    """The nearest coordinate axis, if it is within that angle."""
    cosines = _AXES @ normalise(direction)
    return np.asarray(_AXES[cosines.argmax()]) if cosines.max() > np.cos(np.radians(degrees)) else direction
