"""An exercise's [[pose]] tables: a few postures, each given as clinical angles and the places of the feet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

from msgspec import Struct, defstruct

from kinesuit.coach.exercise import Milestone, table
from kinesuit.errors import KinesuitError, naming
from kinesuit.formats.fields import as_key, check, checked, number, one_of
from kinesuit.link.segments import Side

MOST_POSES = 1000
FRAME_TIME = 0.02
PAIRED = {
    "shoulder_flexion": (-90, 190),
    "shoulder_abduction": (-90, 190),
    "shoulder_rotation": (-120, 120),
    "elbow_flexion": (0, 160),
    "forearm_rotation": (-120, 120),
    "wrist_flexion": (-90, 90),
    "knee_flexion": (0, 160),
    "hip_flexion": (-45, 140),
    "hip_abduction": (-45, 90),
    "thigh_rotation": (-90, 60),
    "ankle_flexion": (-60, 40),
    "foot_forward": (-200, 200),
    "foot_out": (-200, 200),
    "foot_turn": (-135, 135),
    "heel_lift": (0, 80),
}
RANGES = {f"{side}_{name}": limits for name, limits in PAIRED.items() for side in Side} | {
    "pelvis_turn": (-135, 135),
    "pelvis_tilt": (-45, 120),
    "pelvis_side_bend": (-70, 70),
    "trunk_flexion": (-45, 170),
    "trunk_side_bend": (-90, 90),
    "trunk_rotation": (-90, 90),
    "neck_flexion": (-60, 60),
    "neck_side_bend": (-45, 45),
    "neck_rotation": (-90, 90),
    "weight_right": (0, 100),
}
"""Degrees, but for the feet's places in centimetres and the weight on the right foot in per cent."""
STANDING = dict.fromkeys(RANGES, 0.0) | {"weight_right": 50.0}

_Foot = Annotated[str, one_of([*map(str, Side), "neither"])]


class _Pose(Struct):
    seconds: Annotated[float, number(0.1, 60)]
    like: table.Name = ""
    lifted: _Foot = ""
    step: _Foot = ""
    name: table.Name = ""
    description: table.Description = ""
    hold: table.Hold = -1.0
    """Below 0 if it is not given."""
    sound: table.FileName = ""


_ANGLES = [(key, Annotated[float, number(*limits)], None) for key, limits in (PAIRED | RANGES).items()]
_POSE: type[_Pose] = defstruct("Pose", _ANGLES, bases=(_Pose,))  # type: ignore[assignment]


@dataclass(frozen=True)
class KeyPose:
    time: float
    values: Mapping[str, float]
    """One for each of `RANGES`."""
    lifted: str | None = None
    """The side whose foot is off the floor. That leg follows its hip and ankle angles."""
    stepping: str | None = None
    """The side whose foot clears the floor on the way here."""
    rests: bool = True
    """Whether everything comes to rest here, or may flow on to the next pose."""


def read_poses(
    tables: Sequence[object], find_sound: table.SoundFinder
) -> tuple[list[KeyPose], list[Milestone]]:
    """The first is standing, at time 0."""
    keys = [KeyPose(0.0, STANDING)]
    named = {"standing": keys[0]}
    milestones = []
    for place, values in enumerate(tables, 1):
        with naming(f"pose {place}"):
            pose = checked(values, _POSE)
            keys.append(key := _read_pose(pose, keys[-1], named))
            if pose.name:
                named.setdefault(as_key(pose.name), key)
            if key.rests and not (pose.name and pose.description):
                raise KinesuitError(f"{'description' if pose.name else 'name'} is missing.")
            if key.rests:
                sound = find_sound(pose.sound) if pose.sound else None
                milestones.append(
                    Milestone(key.time, pose.name, pose.description, max(pose.hold, 0.0), sound)
                )
    if not 0 < keys[-1].time <= table.LONGEST_SECONDS or len(milestones) > table.MOST_MILESTONES:
        raise KinesuitError(
            f"poses must last up to {table.LONGEST_SECONDS} s, with up to {table.MOST_MILESTONES} milestones."
        )
    return keys, milestones


def _read_pose(pose: _Pose, previous: KeyPose, named: dict[str, KeyPose]) -> KeyPose:
    base = named[check("like", pose.like, str, one_of(named))] if pose.like else previous
    values = dict(base.values)
    for name in RANGES:
        for key in (name.removeprefix("left_").removeprefix("right_"), name):
            if getattr(pose, key) is not None:
                values[name] = getattr(pose, key)
    lifted, stepping = (
        side if side in list(Side) else None for side in (pose.lifted or base.lifted, pose.step)
    )
    if {lifted, previous.lifted} == set(Side):
        raise KinesuitError("lifted changes sides. Put a pose with both feet down in between.")
    frames = round(previous.time / FRAME_TIME) + round(pose.seconds / FRAME_TIME)
    rests = bool(pose.description or pose.sound or pose.hold >= 0)
    return KeyPose(frames * FRAME_TIME, values, lifted, stepping, rests)
