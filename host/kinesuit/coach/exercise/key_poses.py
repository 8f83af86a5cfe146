"""An exercise's [[pose]] tables: a few postures, each given as clinical angles and the places of the feet."""

from collections.abc import Mapping
from dataclasses import dataclass

from kinesuit.coach.exercise import Milestone, table
from kinesuit.formats.fields import Fields, as_key

MOST_POSES = 1000
FRAME_TIME = 0.02
SIDES = ("left", "right")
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
RANGES = {f"{side}_{name}": limits for name, limits in PAIRED.items() for side in SIDES} | {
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

_POSE_KEYS = ("seconds", "like", "lifted", "step", *table.MILESTONE_KEYS, *PAIRED, *RANGES)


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


def read_poses(fields: Fields, find_sound: table.SoundFinder) -> tuple[list[KeyPose], list[Milestone]]:
    """The first is standing, at time 0."""
    keys = [KeyPose(0.0, STANDING)]
    named = {"standing": keys[0]}
    milestones = []
    for pose in fields.tables("pose", MOST_POSES):
        pose.allow(*_POSE_KEYS)
        keys.append(_read_pose(pose, keys[-1], named))
        if "name" in pose:
            named.setdefault(as_key(pose.text("name", table.LONGEST_NAME)), keys[-1])
        if keys[-1].rests:
            milestones.append(table.read_milestone(pose, keys[-1].time, find_sound))
    if not 0 < keys[-1].time <= table.LONGEST_SECONDS or len(milestones) > table.MOST_MILESTONES:
        raise fields.error(
            f"poses must last up to {table.LONGEST_SECONDS} s, with up to {table.MOST_MILESTONES} milestones."
        )
    return keys, milestones


def _read_pose(pose: Fields, previous: KeyPose, named: dict[str, KeyPose]) -> KeyPose:
    base = named[pose.choice("like", named)] if "like" in pose else previous
    values = dict(base.values)
    for name, limits in RANGES.items():
        for key in (name.removeprefix("left_").removeprefix("right_"), name):
            if key in pose:
                values[name] = pose.number(key, *limits)
    lifted, stepping = (
        pose.choice(key, (*SIDES, "neither"), default or "neither")
        for key, default in (("lifted", base.lifted), ("step", None))
    )
    if {lifted, previous.lifted} == set(SIDES):
        raise pose.error("lifted changes sides. Put a pose with both feet down in between.")
    frames = round(previous.time / FRAME_TIME) + round(pose.number("seconds", 0.1, 60) / FRAME_TIME)
    return KeyPose(
        frames * FRAME_TIME,
        values,
        lifted if lifted in SIDES else None,
        stepping if stepping in SIDES else None,
        rests=any(key in pose for key in ("description", "hold", "sound")),
    )
