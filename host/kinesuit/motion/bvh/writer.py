"""Writing BVH in its plainest form, on which readers agree."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing
from kinesuit.motion import quaternion
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import NO_PARENT, Clip, unique_names

DEFAULT_ORDER = "ZXY"
_STILL = 1e-4
"""A joint that slides less than this share of the longest bone is only showing its writer's rounding."""


def write(path: Path, clip: Clip) -> None:
    """Only roots and joints that slide get position channels. Names become unique single words."""
    if not (np.isfinite(clip.rotations).all() and np.isfinite(clip.translations).all()):
        raise KinesuitError(f"Cannot write {path}: the movement holds values that are not numbers.")
    layout = _Layout(_travel_on_root(clip))
    columns = [column for joint in layout.joints for column in layout.columns(joint)]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write("HIERARCHY\n")
        for root in layout.roots:
            file.writelines(f"{line}\n" for line in layout.block(root))
        file.write(f"MOTION\nFrames: {len(clip)}\n")
        file.write(f"Frame Time: {np.format_float_positional(clip.frame_time, trim='0')}\n")
        np.savetxt(file, np.hstack(columns).round(6) + 0.0, fmt="%.6f")


def _travel_on_root(clip: Clip) -> Clip:
    """Many readers let only the root travel, so a motionless one that only holds the hips goes with them."""
    children = clip.skeleton.children[0]
    if len(children) != 1 or np.ptp(clip.translations[:, 0], axis=0).any():
        return clip
    translations = np.array(clip.translations)
    travel = translations[:, children[0]] - translations[0, children[0]]
    translations[:, 0] += quaternion.rotate(clip.rotations[:, 0], travel)
    translations[:, children[0]] -= travel
    return replace(clip, translations=translations)


class _Layout:
    def __init__(self, clip: Clip) -> None:
        skeleton = clip.skeleton
        self._clip = clip
        self.roots = [joint for joint, parent in enumerate(skeleton.parents) if parent == NO_PARENT]
        self.joints = [joint for root in self.roots for joint in skeleton.subtree(root)]
        self._names = unique_names(re.sub(r"[\s{}]+", "_", name) or "Joint" for name in skeleton.names)
        self._orders = skeleton.rotation_orders or (DEFAULT_ORDER,) * len(skeleton)
        # Some readers add a root's offset to its position and others replace it, so it is zero.
        self._offsets = np.array(clip.translations[0])
        self._offsets[self.roots] = 0
        self._slides = np.ptp(clip.translations, axis=0).max(-1) > _STILL * np.abs(self._offsets).max()
        self._slides[self.roots] = True

    def block(self, joint: int) -> Iterator[str]:
        skeleton = self._clip.skeleton
        channels = [f"{axis}position" for axis in "XYZ" if self._slides[joint]]
        channels += [f"{axis}rotation" for axis in self._orders[joint]]
        yield f"{'ROOT' if joint in self.roots else 'JOINT'} {self._names[joint]}"
        yield "{"
        yield f"\t{_offset(self._offsets[joint])}"
        yield f"\tCHANNELS {len(channels)} {' '.join(channels)}"
        for child in skeleton.children[joint]:
            yield from (f"\t{line}" for line in self.block(child))
        if not skeleton.children[joint]:  # Readers expect one end site on a leaf and none elsewhere.
            ends = skeleton.end_offsets[np.equal(skeleton.end_parents, joint)]
            yield from ("\tEnd Site", "\t{", f"\t\t{_offset(ends[0] if len(ends) else np.zeros(3))}", "\t}")
        yield "}"

    def columns(self, joint: int) -> Iterator[Array]:
        if self._slides[joint]:
            yield self._clip.translations[:, joint]
        yield np.degrees(_euler_angles(self._clip.rotations[:, joint], self._orders[joint]))


def _offset(vector: Array) -> str:
    return "OFFSET " + " ".join(f"{value:z.6f}" for value in vector)


def _euler_angles(rotations: Array, order: str) -> Array:
    """(frames, 3), with no leaps between frames, since animation tools interpolate each curve alone."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    sign = 1 if (j - i) % 3 == 1 else -1
    matrix = quaternion.to_matrix(quaternion.normalise(rotations))
    cosine = np.hypot(matrix[:, j, k], matrix[:, k, k])
    first = np.where(cosine > 1e-9, np.arctan2(-sign * matrix[:, j, k], matrix[:, k, k]), 0)
    second = np.arctan2(sign * matrix[:, i, k], cosine)
    # The third takes whatever the first two leave, which stays exact in gimbal lock.
    axes = np.eye(3)
    so_far = quaternion.multiply(quaternion.about(axes[i], first), quaternion.about(axes[j], second))
    third = quaternion.twist(quaternion.relative(so_far, rotations), axes[k])
    angles = np.stack([first, second, third], -1)

    # Each rotation has a twin set of angles. Change over wherever the twin is nearer the frame before.
    twin = angles * [1, -1, 1] + np.pi
    nearer = np.cos(twin[1:] - angles[:-1]).sum(-1) > np.cos(angles[1:] - angles[:-1]).sum(-1)
    use_twin = np.cumsum(np.r_[False, nearer]) % 2 == 1
    return np.unwrap(np.where(use_twin[:, None], twin, angles), axis=0)
