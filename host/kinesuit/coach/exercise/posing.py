"""Motion from key poses.

A leg that is on the floor takes its hip and ankle angles from its foot's place and its knee's bend. The
pelvis goes where both legs fit and the body balances.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from kinesuit.coach.exercise.key_poses import FRAME_TIME, RANGES, STANDING, KeyPose
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment, Side, both
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.anatomy import FEET, PELVIS, SHANKS, THIGHS
from kinesuit.motion.making import stance
from kinesuit.motion.making.sequence import ease
from kinesuit.motion.making.stance import TOE
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array, X, Y, Z

_OUTWARD = np.array([-1.0, 1.0])
_STEP_HEIGHT = 0.06
_FARTHEST_MISS = 0.02
_INSTEP = np.array([0.0, 0.04, 0.0])
_MASS = {
    "pelvis": 12,
    "trunk": 36,
    "head": 8,
    "arm": 3,
    "forearm": 1.5,
    "hand": 0.5,
    "thigh": 11,
    "shank": 4.5,
}
_MASSES = np.array([_MASS.get(segment.rpartition("_")[2], 1.5) for segment in Segment])

_Channels = Mapping[str, Array]


def animate(keys: Sequence[KeyPose]) -> Motion:
    """The first key is at time 0, and is not counted in errors."""
    at_keys = {name: np.array([key.values[name] for key in keys]) for name in RANGES}
    planted = np.array([[key.lifted != side for side in Side] for key in keys], float)
    key_rotations, key_positions = _balanced(at_keys, planted)

    curve = _Curve(keys)
    channels = {name: curve.through(values) for name, values in at_keys.items()}
    rotations = _posed(channels)
    # A leg on its way to or from the air goes by its joints, and not by its place on the floor.
    hips = quaternion.relative(key_rotations[:, [PELVIS]], key_rotations[:, THIGHS])
    hips, feet = (
        quaternion.from_rotation_vector(curve.through(quaternion.to_rotation_vector(turns)))
        for turns in (hips, key_rotations[:, FEET])
    )
    _free_legs(rotations, channels, hips)
    rotations[:, FEET] = feet

    stepping = np.array([[key.stepping == side for side in Side] for key in keys])[curve.before + 1]
    progress = ease(curve.share)[:, None]
    lifts = stepping * _STEP_HEIGHT * 4 * progress * (1 - progress)
    bearing = planted[curve.before] * planted[curve.before + 1]
    positions = _stand(rotations, channels, bearing, curve.through(key_positions), lifts)
    return Motion(FRAME_TIME, rotations, positions)


def centre_of_mass(rotations: Array, positions: Array) -> Array:
    middles = anatomy.joint_positions(rotations, positions) + quaternion.rotate(rotations, anatomy.ENDS / 2)
    return np.asarray(_MASSES @ middles / _MASSES.sum())


class _Curve:
    """Quintic pieces that never overshoot a key, with no step in speed or acceleration."""

    def __init__(self, keys: Sequence[KeyPose]) -> None:
        times = np.array([key.time for key in keys])
        frames = np.arange(round(times[-1] / FRAME_TIME) + 1) * FRAME_TIME
        place = np.interp(frames, times, np.arange(len(keys)))
        self.before = np.minimum(place.astype(int), len(keys) - 2)
        self.share = place - self.before
        self._spans = np.diff(times)[:, None]
        self._flows = np.array([not key.rests for key in keys])[:, None]

    def through(self, values: Array) -> Array:
        flat = values.reshape(len(values), -1)
        rates = np.diff(flat, axis=0) / self._spans
        agreement = rates[:-1] * rates[1:]
        speeds = np.zeros_like(flat)
        np.divide(2 * agreement, rates[:-1] + rates[1:], out=speeds[1:-1], where=agreement > 0)
        speeds *= self._flows
        start, t = self.before, self.share[:, None]
        leaving, arriving = t * (1 - t) ** 3 * (1 + 3 * t), -(t**3) * (1 - t) * (4 - 3 * t)
        pace = rates[start] * ease(t) + speeds[start] * leaving + speeds[start + 1] * arriving
        return np.asarray(flat[start] + self._spans[start] * pace).reshape(-1, *values.shape[1:])


def _pair(channels: _Channels, name: str) -> Array:
    return np.column_stack([channels[f"{side}_{name}"] for side in Side])


def _turn(axis: Array, degrees: Array) -> Array:
    return quaternion.about(axis, np.radians(degrees))


def _spine(turn: Array, side_bend: Array, flexion: Array) -> Array:
    return quaternion.multiply(_turn(Z, turn), _turn(Y, side_bend), _turn(X, -flexion))


def _posed(c: _Channels) -> Array:
    """World rotations, with both legs as if lifted."""
    rotations = np.empty((len(c["pelvis_turn"]), len(Segment), 4))
    trunk = _spine(c["pelvis_turn"] + c["trunk_rotation"], c["trunk_side_bend"], c["trunk_flexion"])
    neck = _spine(c["neck_rotation"], c["neck_side_bend"], c["neck_flexion"])
    rotations[:, PELVIS] = _spine(c["pelvis_turn"], c["pelvis_side_bend"], c["pelvis_tilt"])
    rotations[:, anatomy.INDEX[Segment.TRUNK]] = trunk
    rotations[:, anatomy.INDEX[Segment.HEAD]] = quaternion.multiply(trunk, neck)

    forward, outward = _pair(c, "shoulder_flexion"), _pair(c, "shoulder_abduction") * _OUTWARD
    swing = quaternion.from_rotation_vector(np.radians(forward[..., None] * X - outward[..., None] * Y))
    arm = trunk[:, None]
    for part, turns in {
        "upper_arm": (swing, _turn(Z, _pair(c, "shoulder_rotation") * _OUTWARD)),
        "forearm": (_turn(X, _pair(c, "elbow_flexion")), _turn(Z, _pair(c, "forearm_rotation") * _OUTWARD)),
        "hand": (_turn(Y, _pair(c, "wrist_flexion") * _OUTWARD),),
    }.items():
        arm = quaternion.multiply(arm, *turns)
        rotations[:, [anatomy.INDEX[segment] for segment in both(part)]] = arm

    hips = quaternion.multiply(
        _turn(X, _pair(c, "hip_flexion")),
        _turn(Y, -_pair(c, "hip_abduction") * _OUTWARD),
        _turn(Z, _pair(c, "thigh_rotation") * _OUTWARD),
    )
    _free_legs(rotations, c, hips)
    rotations[:, FEET] = quaternion.multiply(rotations[:, SHANKS], _turn(X, _pair(c, "ankle_flexion")))
    return rotations


def _free_legs(rotations: Array, channels: _Channels, hips: Array) -> None:
    rotations[:, THIGHS] = quaternion.multiply(rotations[:, [PELVIS]], hips)
    knees = _turn(X, -_pair(channels, "knee_flexion"))
    rotations[:, SHANKS] = quaternion.multiply(rotations[:, THIGHS], knees)


def _feet(channels: _Channels) -> tuple[Array, Array]:
    """Rotations and ankle positions. A foot turns about its ankle, and its heel lifts about its toes."""
    places = (
        _pair(channels, "foot_forward")[..., None] * Y
        + (_pair(channels, "foot_out") * _OUTWARD)[..., None] * X
    )
    flat = _turn(Z, -_pair(channels, "foot_turn") * _OUTWARD)
    feet = quaternion.multiply(flat, _turn(X, -_pair(channels, "heel_lift")))
    toes = anatomy.OFFSETS[THIGHS] + anatomy.ANKLE_HEIGHT * Z + places / 100 + quaternion.rotate(flat, TOE)
    return feet, toes - quaternion.rotate(feet, TOE)


def _stand(rotations: Array, channels: _Channels, bearing: Array, wish: Array, lifts: Array) -> Array:
    """Put the bearing legs on their places, and return the pelvis's position."""
    feet, ankles = _feet(channels)
    lengths = stance.leg_length(np.radians(_pair(channels, "knee_flexion")))
    positions = stance.place_pelvis(rotations, ankles, lengths, bearing, wish)
    sliding = positions[:, None] + stance.hip_offsets(rotations) - ankles
    spans = sliding - lifts[..., None] * Z
    lengths += np.linalg.norm(spans, axis=-1) - np.linalg.norm(sliding, axis=-1)
    legs = (*stance.reach(spans, lengths, quaternion.rotate(feet, X)), feet)
    for bones, turned in zip((THIGHS, SHANKS, FEET), legs, strict=True):
        rotations[:, bones] = np.where(bearing[..., None] > 0, turned, rotations[:, bones])
    return positions


def _balanced(channels: _Channels, planted: Array) -> tuple[Array, Array]:
    """The key poses, each with its centre of mass as nearly over its feet as its knees allow."""
    rotations = _posed(channels)
    feet, ankles = _feet(channels)
    right = np.where(planted.all(1), channels["weight_right"] / 100, planted[:, 1])[:, None]
    insteps = ankles + quaternion.rotate(feet, _INSTEP)
    support = (1 - right) * insteps[:, 0] + right * insteps[:, 1]
    # Standing is the neutral pose exactly, and the body leans over its insteps only as it leaves it.
    busy = np.abs([channels[name] for name in ("trunk_flexion", "left_knee_flexion", "right_knee_flexion")])
    support -= (1 - ease(busy.max(0) / 40))[:, None] * _INSTEP

    level = X + Y
    positions = support * level + anatomy.HIP_HEIGHT * Z
    positions = _stand(rotations, channels, planted, positions, 0 * planted)
    for _ in range(4):
        wish = positions + level * (support - centre_of_mass(rotations, positions))
        positions = _stand(rotations, channels, planted, wish, 0 * planted)
    neutral = np.all([channels[name] == value for name, value in STANDING.items()], axis=0) & planted.all(1)
    rotations[neutral], positions[neutral] = quaternion.IDENTITY, anatomy.HIP_HEIGHT * Z

    misses = planted * np.linalg.norm(
        anatomy.joint_positions(rotations, positions)[:, FEET] - ankles, axis=-1
    )
    for number, side in np.argwhere(misses > _FARTHEST_MISS):
        raise KinesuitError(
            f"pose {number}: the {list(Side)[side]} foot misses its place "
            f"by {100 * misses[number, side]:.0f} cm. Change a knee_flexion, move the foot or lift it."
        )
    return rotations, positions
