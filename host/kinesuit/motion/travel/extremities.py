"""What the floor does to feet and hands that have no sensor."""

import math

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, floor, quaternion
from kinesuit.motion.anatomy import FEET, SEGMENTS, SHANKS, THIGHS, TRUNK
from kinesuit.motion.quaternion import Array, X, Z

HANDS = [anatomy.INDEX[Segment.LEFT_HAND], anatomy.INDEX[Segment.RIGHT_HAND]]
_HAND_LENGTH = float(np.linalg.norm(anatomy.ENDS[HANDS[0]]))
_JOINTS = len(SEGMENTS)
_STRAIGHT_KNEE_RANGE, _BENT_KNEE_RANGE = math.radians(12), math.radians(20)
"""How far a walker's shank leans before the heel lifts. The calf crosses the knee, so bending frees it."""
_POINTED = quaternion.about(X, math.radians(-62))
_KNEE_DOWN, _KNEE_UP = 0.06, 0.12
"""Metres of a knee above the floor."""


def ramp(value: float, low: float, high: float) -> float:
    """0 at `low` and 1 at `high`, whichever is greater."""
    share = (value - low) / (high - low)
    return 0.0 if share < 0 else 1.0 if share > 1 else share


def pitch_of(rotation: Array) -> float:
    """Radians by which a limb has swung forwards from hanging, or a foot's toes have risen."""
    w, x, y, z = rotation.tolist()
    return math.atan2(2 * (y * z + w * x), 1 - 2 * (x * x + y * y))


def roll_feet(rotations: Array, tracked: frozenset[Segment], striding: float) -> None:
    """A level foot suits standing, but a stride lands on the heel and leaves from the toes."""
    for thigh, shank, foot in zip(THIGHS, SHANKS, FEET, strict=True):
        if SEGMENTS[foot] not in tracked:
            lean = -pitch_of(rotations[shank])
            bent = ramp(pitch_of(rotations[thigh]) + lean, 0.2, 0.8)
            ankle = min(max(lean, 0), _STRAIGHT_KNEE_RANGE + (_BENT_KNEE_RANGE - _STRAIGHT_KNEE_RANGE) * bent)
            half = striding * math.remainder(ankle - lean - pitch_of(rotations[foot]), math.tau) / 2
            (w, x, y, z), c, s = rotations[foot].tolist(), math.cos(half), math.sin(half)
            rotations[foot] = w * c - x * s, x * c + w * s, y * c + z * s, z * c - y * s


def lay_flat(rotations: Array, tracked: frozenset[Segment], points: Array) -> bool:
    """Nobody kneels on tiptoe or crawls on their fingertips. Returns whether anything was turned."""
    heights = (points[:_JOINTS, 2] - floor.CLEARANCE[:_JOINTS]).tolist()
    ground, turned = min(heights), False
    for shank, foot in zip(SHANKS, FEET, strict=True):
        kneeling = ramp(heights[shank] - ground, _KNEE_UP, _KNEE_DOWN)
        if kneeling and SEGMENTS[foot] not in tracked:
            face_down = ramp(-math.sin(pitch_of(rotations[shank])), 0.5, 0.9)
            pointed = quaternion.multiply(rotations[shank], _POINTED)
            rotations[foot], turned = quaternion.slerp(rotations[foot], pointed, kneeling * face_down), True
    for hand in HANDS:
        if points[_JOINTS + hand, 2] < ground and SEGMENTS[hand] not in tracked:
            fingers = points[_JOINTS + hand] - points[hand]
            # Under an upright forearm they could go any way, and most often go ahead.
            ahead = quaternion.rotate(rotations[TRUNK], (0, 1, 1)) * _HAND_LENGTH / 2
            along = quaternion.normalise((fingers + ahead) * (1, 1, 0))
            drop = min(max(points[hand, 2] - ground, 0), _HAND_LENGTH)
            laid = along * math.sqrt(_HAND_LENGTH**2 - drop**2) - drop * Z
            rotations[hand] = quaternion.multiply(quaternion.between(fingers, laid), rotations[hand])
            turned = True
    return turned
