"""What a movement's joint angles suggest: the angles that matter, its side, and words for its postures."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kinesuit.coach.exercise import KeyAngle, Side
from kinesuit.coach.scoring import shape
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.motion.angles import ANGLES, joint_angles
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array


class Cue(NamedTuple):
    name: str
    description: str


class _Joint(NamedTuple):
    weight: float
    """How much a degree of it matters."""
    part: str
    smaller: Cue
    larger: Cue


def _joint(weight: float, part: str, *words: str) -> _Joint:
    return _Joint(weight, part, Cue(*words[:2]), Cue(*words[2:]))


_JOINTS = {
    "knee_flexion": _joint(1.3, "knee", "{} straight", "Straighten {}.", "{} bent", "Bend {}."),
    "hip_flexion": _joint(1.0, "hip", "{} straight", "Straighten {}.", "{} bent", "Bend at {}."),
    "hip_abduction": _joint(1.3, "leg", "{} in", "Bring {} in.", "{} out", "Take {} out to the side."),
    "shoulder_elevation": _joint(0.7, "arm", "{} down", "Lower {}.", "{} up", "Raise {}."),
    "elbow_flexion": _joint(0.5, "elbow", "{} straight", "Straighten {}.", "{} bent", "Bend {}."),
    "trunk_flexion": _joint(1.5, "", "Chest up", "Lift your chest.", "Forward lean", "Lean forward."),
    "trunk_side_bend": _joint(2, "", "Lean left", "Lean to the left.", "Lean right", "Lean to the right."),
    "neck_flexion": _joint(0.4, "", "Chin up", "Lift your chin.", "Chin down", "Lower your chin."),
    "neck_side_bend": _joint(
        0.4, "", "Head left", "Tilt your head to the left.", "Head right", "Tilt your head to the right."
    ),
    "neck_rotation": _joint(
        0.4, "", "Look right", "Turn your head to the right.", "Look left", "Turn your head to the left."
    ),
}
_STANDING = Cue("Standing", "Come back to standing.")
_CENTRE = Cue("Centre", "Come back to the centre.")
_OTHER = Cue("Next position", "Follow me to the next position.")

_NOTICED, _WORKS, _UPRIGHT, _LOPSIDED = np.radians([12, 25, 22, 30])
_DEEPEST_HIP = math.radians(110)
"""The standard suit guesses the pelvis, and past this its reading of the hips cannot be relied on."""
_CHIEF_ANGLES, _MOST_KEY_ANGLES = 3, 6
_TOLERANCE_SHARE, _TOLERANCE_DEGREES = 0.13, (10, 20)


def seen_angles(motion: Motion) -> dict[str, Array]:
    """Every `shape.STEP`, the angles that both this motion and a standard suit can show."""
    tracked = motion.tracked & frozenset(STANDARD_SEGMENTS)
    angles = {
        name: values
        for name, values in joint_angles(shape.sampled(motion)).items()
        if _joint_of(name) in _JOINTS and ANGLES[name].segments <= tracked
    }
    if not angles:
        raise KinesuitError(
            "No joint angle can be judged in this motion. Record it with a sensor on the trunk, "
            "a thigh or an upper arm."
        )
    return angles


def suggest_key_angles(angles: Mapping[str, Array]) -> tuple[KeyAngle, ...]:
    """Those that work most, and the trunk's lean, which matters even where it should not change."""
    ranges = {name: float(np.ptp(values)) for name, values in angles.items()}
    ranked = sorted(ranges, key=lambda name: -ranges[name] * _JOINTS[_joint_of(name)].weight)
    deep = any(values.max() > _DEEPEST_HIP for name, values in angles.items() if "hip_flexion" in name)
    working = [name for name in ranked if ranges[name] > _WORKS][:_MOST_KEY_ANGLES]
    names = [name for name in working if not (deep and "_hip_" in name)] or ranked[:1]
    names += [name for name in ["trunk_flexion"] if name in ranges and name not in names]
    degrees = (
        np.degrees([ranges[name] * _TOLERANCE_SHARE for name in names]).round().clip(*_TOLERANCE_DEGREES)
    )
    return tuple(map(KeyAngle, names, np.radians(degrees), np.radians(degrees)))


def suggest_side(angles: Mapping[str, Array]) -> Side | None:
    """The side that goes much further than the other, at a key joint, if one does."""
    joints = dict.fromkeys(_joint_of(key.name) for key in suggest_key_angles(angles)[:_CHIEF_ANGLES])
    leads = [
        float(angles[f"right_{joint}"].max() - angles[f"left_{joint}"].max())
        for joint in joints
        if {f"left_{joint}", f"right_{joint}"} <= angles.keys()
    ]
    lead = max(leads, key=abs, default=0)
    return None if abs(lead) < _LOPSIDED else Side.RIGHT if lead > 0 else Side.LEFT


def describe(angles: Mapping[str, Array], start: int, end: int) -> Cue:
    """The chief change from one step of the angles to another."""
    changes = {name: float(values[end] - values[start]) for name, values in angles.items()}
    furthest = [max(abs(values[step]) for values in angles.values()) for step in (start, end)]
    if furthest[1] < _UPRIGHT < furthest[0]:
        return _STANDING
    noticed = [name for name in changes if abs(changes[name]) > _NOTICED]
    if not noticed:
        return _OTHER
    chief = max(noticed, key=lambda name: abs(changes[name]) * _JOINTS[_joint_of(name)].weight)
    joint = _joint_of(chief)
    if joint.endswith(("side_bend", "rotation")) and abs(angles[chief][end]) < _NOTICED:
        return _CENTRE
    sides = [side for side in Side if changes.get(f"{side}_{joint}", 0) / changes[chief] > 0.6]
    return _cue(_JOINTS[joint], changes[chief] > 0, sides[0] if len(sides) == 1 else None)


def all_descriptions() -> list[str]:
    """The voice has a clip for each, so a new exercise is spoken before its author records anything."""
    cues = [
        _cue(j, larger, side) for j in _JOINTS.values() for larger in (False, True) for side in (*Side, None)
    ]
    return list(dict.fromkeys(cue.description for cue in (_STANDING, _CENTRE, _OTHER, *cues)))


def _joint_of(angle: str) -> str:
    return angle.removeprefix("left_").removeprefix("right_")


def _cue(joint: _Joint, larger: bool, side: Side | None) -> Cue:
    cue = joint.larger if larger else joint.smaller
    parts = f"{side} {joint.part}" if side else f"{joint.part}s"
    return Cue(cue.name.format(parts).capitalize(), cue.description.format(f"your {parts}"))
