"""Writing BVH in its plainest form, on which readers agree."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing
from kinesuit.motion import quaternion
from kinesuit.motion.bvh.hierarchy import FOREIGN_BYTE, Channel
from kinesuit.motion.quaternion import Array
from kinesuit.motion.skeleton import NO_PARENT, Clip, unique_names

DEFAULT_ORDER = "ZXY"
_STILL = 1e-4
"""A joint that slides less than this share of the longest bone is only showing its writer's rounding."""


def write(path: Path, clip: Clip, *, keep_earlier: bool = True, private: bool = False) -> None:
    """Only roots and joints that slide get position channels. Names become unique single words."""
    check_numbers(path, clip)
    clip = _travel_on_root(clip)
    layout = Layout(clip)
    with (
        replacing(path, keep_earlier=keep_earlier, private=private, companions=[marks_path(path)]) as scratch,
        scratch.open("wb") as file,
    ):
        file.write(layout.head(len(clip)))
        file.writelines(rows for rows, _ in layout.rows(clip))


def marks_path(path: Path) -> Path:
    """Where the studio keeps a take's sounds and milestones, which must not pass to another take."""
    return path.with_suffix(".marks.toml")


def check_numbers(path: Path, clip: Clip) -> None:
    if not (np.isfinite(clip.rotations).all() and np.isfinite(clip.translations).all()):
        raise KinesuitError(f"Cannot write {path}: the movement holds values that are not numbers.")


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


class Layout:
    """The hierarchy that suits a clip, and then the rows of that clip and of any that follow on from it."""

    def __init__(self, clip: Clip) -> None:
        self.skeleton = skeleton = clip.skeleton
        self.frame_time = clip.frame_time
        self._roots = [joint for joint, parent in enumerate(skeleton.parents) if parent == NO_PARENT]
        self._joints = [joint for root in self._roots for joint in skeleton.subtree(root)]
        self._names = unique_names(_one_word(skeleton.spellings.get(name, name)) for name in skeleton.names)
        # Some readers add a root's offset to its position and others replace it, so it is zero.
        self._offsets = np.array(clip.translations[0])
        self._offsets[self._roots] = 0
        self._slides = np.ptp(clip.translations, axis=0).max(-1) > _STILL * np.abs(self._offsets).max()
        self._slides[self._roots] = True
        self._orders = skeleton.rotation_orders or (DEFAULT_ORDER,) * len(skeleton)
        self.channels: list[list[Channel]] = [
            [("position", axis) for axis in range(3) if slides]
            + [("rotation", "XYZ".index(axis)) for axis in order]
            for slides, order in zip(self._slides, self._orders, strict=True)
        ]
        self._hierarchy = "".join(f"{line}\n" for root in self._roots for line in self._block(root))
        self._last_angles = [np.zeros((0, 3))] * len(skeleton)

    def head(self, frames: int, width: int = 1) -> bytes:
        """`width` leaves room for a larger count."""
        frame_time = np.format_float_positional(self.frame_time, trim="0")
        text = f"HIERARCHY\n{self._hierarchy}MOTION\nFrames: {frames:<{width}}\nFrame Time: {frame_time}\n"
        return text.encode(errors="surrogateescape")

    def rows(self, clip: Clip) -> Iterator[tuple[bytes, int]]:
        """The lines, some at a time, and how many those are."""
        for part in clip.in_parts():
            text = io.BytesIO()
            columns = [column for joint in self._joints for column in self._columns(part, joint)]
            np.savetxt(text, np.hstack(columns).round(6) + 0.0, fmt="%.6f")
            yield text.getvalue(), len(part)

    def _block(self, joint: int) -> Iterator[str]:
        skeleton = self.skeleton
        channels = [f"{'XYZ'[axis]}{kind}" for kind, axis in self.channels[joint]]
        yield f"{'ROOT' if joint in self._roots else 'JOINT'} {self._names[joint]}"
        yield "{"
        yield f"\t{_offset(self._offsets[joint])}"
        yield f"\tCHANNELS {len(channels)} {' '.join(channels)}"
        for child in skeleton.children[joint]:
            yield from (f"\t{line}" for line in self._block(child))
        if not skeleton.children[joint]:  # Readers expect one end site on a leaf and none elsewhere.
            ends = skeleton.end_offsets[np.equal(skeleton.end_parents, joint)]
            yield from ("\tEnd Site", "\t{", f"\t\t{_offset(ends[0] if len(ends) else np.zeros(3))}", "\t}")
        yield "}"

    def _columns(self, clip: Clip, joint: int) -> Iterator[Array]:
        if self._slides[joint]:
            yield clip.translations[:, joint]
        angles = _euler_angles(clip.rotations[:, joint], self._orders[joint], self._last_angles[joint])
        self._last_angles[joint] = angles[-1:]
        yield np.degrees(angles)


def _one_word(name: str) -> str:
    """In an unknown encoding, what looks like a brace or a rare space may be half of a letter."""
    return re.sub(r"[ \t]+" if FOREIGN_BYTE.search(name) else r"[\s{}]+", "_", name) or "Joint"


def _offset(vector: Array) -> str:
    return "OFFSET " + " ".join(f"{value:z.6f}" for value in vector)


def _euler_angles(rotations: Array, order: str, before: Array) -> Array:
    """(frames, 3), with no leaps between frames, since animation tools interpolate each curve alone.

    `before` holds the angles of the frame before these, or is empty.
    """
    angles = np.vstack([before, quaternion.to_euler(rotations, order)])

    # Each rotation has a twin set of angles. Change over wherever the twin is nearer the frame before.
    twin = angles * [1, -1, 1] + np.pi
    nearer = np.cos(twin[1:] - angles[:-1]).sum(-1) > np.cos(angles[1:] - angles[:-1]).sum(-1)
    use_twin = np.cumsum(np.r_[False, nearer]) % 2 == 1
    return np.unwrap(np.where(use_twin[:, None], twin, angles), axis=0)[len(before) :]
