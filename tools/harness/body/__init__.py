"""What the body model's benchmarks share."""

import csv
from collections.abc import Iterable

import numpy as np

from harness import data
from kinesuit.link.events import Event
from kinesuit.motion import quaternion
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.pose import Motion
from kinesuit.motion.quaternion import Array, X, Z

KNEES = ("left_knee_flexion", "right_knee_flexion")
THIGHS = ("left_thigh_rotation", "right_thigh_rotation")


def real_squats() -> dict[str, Motion]:
    """The stretches of the CMU clips that are labelled as squats, facing north from the origin."""
    with data("motions/segments.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["label"] == "Squat"]
    squats = {}
    for row in rows:
        clip = load_motion(data(f"motions/{row['clip']}.bvh"))
        keep = (clip.times >= float(row["start_s"])) & (clip.times <= float(row["end_s"]))
        rotations, positions = clip.rotations[keep], clip.positions[keep]
        east, north, _ = quaternion.rotate(rotations[0, 0], X)
        turn = quaternion.about(Z, -np.arctan2(north, east))
        positions = quaternion.rotate(turn, positions - positions[0] * [1, 1, 0])
        squats[row["clip"]] = Motion(clip.frame_time, quaternion.multiply(turn, rotations), positions)
    return squats


def follow(body: BodyModel, events: Iterable[Event]) -> tuple[Array, Array]:
    """The times and rotations of the poses in which anything is tracked."""
    poses = [pose for pose in body.follow(events) if pose.tracked]
    return np.array([pose.time for pose in poses]), np.array([pose.rotations for pose in poses])


def degrees(rotations: Array, names: Iterable[str]) -> Array:
    """(names, frames)"""
    angles = joint_angles(rotations)
    return np.degrees([angles[name] for name in names])


def rms(errors: Array) -> float:
    return round(float(np.sqrt(np.mean(errors**2))), 2)
