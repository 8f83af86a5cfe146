"""Public BVH files: how many are read right, how fast, and how truly they reach the standard body."""

import json
import time
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pybvh  # type: ignore[import-untyped]

from harness import data
from kinesuit.motion import anatomy, bvh, humanoid, quaternion
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array

Reading = tuple[list[str], Array]
Reference = dict[str, dict[str, list[float]]]


def _ours(path: Path) -> Reading:
    clip = bvh.read(path)
    return list(clip.skeleton.names), clip.to_world()[1]


def _pybvh(path: Path) -> Reading:
    with warnings.catch_warnings(action="ignore"):
        file = pybvh.read_bvh_file(path)
    return list(file.joint_names), np.asarray(file.joint_positions())


def _seconds_if_right(read: Callable[[Path], Reading], path: Path, reference: Reference) -> float | None:
    """Right is every joint, from the root, within 0.1% of the figure's size."""
    start = time.process_time()
    try:
        names, positions = read(path)
        seconds = time.process_time() - start
        for frame, joints in reference.items():
            got = positions[int(frame), [names.index(joint) for joint in joints]]
            wanted = np.array(list(joints.values()))
            if np.abs(got - got[0] - wanted).max() > 1e-3 * np.abs(wanted).max():
                return None
    except (ValueError, LookupError):
        return None
    return seconds


def _direction_errors(path: Path) -> tuple[float, float] | None:
    """Mean degrees between the file's lines and the standard body's: the worst limb bone, and the back."""
    clip = bvh.read(path)
    try:
        rig = humanoid.HumanoidRig.fit(clip)
    except humanoid.NotHumanoidError:
        return None
    motion = rig.to_motion(clip)
    found = [anatomy.INDEX[segment] for segment in rig.joints]
    ours = anatomy.joint_positions(motion.rotations, motion.positions)[:, found]
    theirs = quaternion.rotate(rig.axes, clip.to_world()[1][:, list(rig.joints.values())])

    def error(starts: tuple[str, ...], ends: tuple[str, ...]) -> float:
        weights = np.array([s.endswith(ends) - s.endswith(starts) for s in rig.joints])
        return float(
            np.degrees(quaternion.angle(quaternion.between(weights @ ours, weights @ theirs))).mean()
        )

    limbs = [s for s in rig.joints if s.endswith(("forearm", "hand", "shank", "foot"))]
    return max(error((anatomy.PARENT[s],), (s,)) for s in limbs), error(("thigh",), ("upper_arm",))


def measure() -> dict[str, object]:
    expected = json.loads(data("bvh/expected.json").read_text(encoding="utf-8"))
    ours, theirs = (
        np.array(
            [_seconds_if_right(read, data("bvh") / name, frames) for name, frames in expected.items()], float
        )
        for read in (_ours, _pybvh)
    )
    both = np.isfinite(ours + theirs)
    files = [
        *(data("bvh") / name for name in expected),
        *data("motions").glob("*.bvh"),
        *data("rehab").glob("*/*.bvh"),
    ]
    errors = {path: _direction_errors(path) for path in files}
    limbs, backs = np.array([pair for pair in errors.values() if pair]).T
    rotations = Pose().rotations
    return {
        "value": int(np.isfinite(ours).sum()),
        "files": len(expected),
        "read_right_by_pybvh": int(np.isfinite(theirs).sum()),
        "seconds": round(ours[both].sum(), 2),
        "seconds_for_pybvh": round(theirs[both].sum(), 2),
        "humanoids": len(limbs),
        "refused": [path.name for path, pair in errors.items() if not pair],
        "worst_limb_degrees": round(limbs.max(), 2),
        "worst_back_degrees": round(backs.max(), 1),
        "joint_angles_microseconds": round(
            min(timeit.repeat(lambda: joint_angles(rotations), number=10, repeat=200)) * 1e5
        ),
    }
