"""Any tree of joints, and its movement, in whatever names, units and axes its file used."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from kinesuit.motion import quaternion
from kinesuit.motion.pose import SteadyFrames, interpolate
from kinesuit.motion.quaternion import Array

NO_PARENT = -1
FRAMES_AT_A_TIME = 2000
_FITTED_FRAMES = 400


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Parents come before their children. At rest, every joint's axes are the world's."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    offsets: Array
    """(joints, 3): where each joint rests in its parent's axes."""
    end_parents: tuple[int, ...] = ()
    """The joint that carries each end site: a tip with no name or movement of its own."""
    end_offsets: Array = field(default_factory=lambda: np.zeros((0, 3)))
    rotation_orders: tuple[str, ...] = ()
    """Each joint's Euler order in a BVH file, such as "ZXY". Empty leaves the choice to the writer."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """For each name that its file did not hold in UTF-8, its own bytes, as surrogate escapes."""

    def __post_init__(self) -> None:
        if not all(NO_PARENT <= parent < joint for joint, parent in enumerate(self.parents)):
            raise ValueError("parents must come before their children")

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.names]
        for joint, parent in enumerate(self.parents):
            if parent != NO_PARENT:
                children[parent].append(joint)
        return tuple(map(tuple, children))

    def lineage(self, joint: int) -> list[int]:
        """The joint, its parent, and so on to its root."""
        joints = []
        while joint != NO_PARENT:
            joints.append(joint)
            joint = self.parents[joint]
        return joints

    def subtree(self, joint: int) -> list[int]:
        """The joint and all that follow it, depth first."""
        joints, waiting = [], [joint]
        while waiting:
            joints.append(waiting.pop())
            waiting += reversed(self.children[joints[-1]])
        return joints

    @cached_property
    def _generations(self) -> list[tuple[list[int], list[int]]]:
        """The joints at each depth below the roots, and their parents."""
        generations = []
        joints = [joint for joint, parent in enumerate(self.parents) if parent == NO_PARENT]
        while joints := [child for joint in joints for child in self.children[joint]]:
            generations.append((joints, [self.parents[joint] for joint in joints]))
        return generations

    def to_world(self, rotations: Array, translations: Array) -> tuple[Array, Array]:
        """Forward kinematics: world rotations (..., joints, 4) and positions (..., joints, 3) from local."""
        world = np.array(rotations, float)
        positions = np.array(np.broadcast_to(translations, (*world.shape[:-1], 3)), float)
        for joints, parents in self._generations:
            above = world[..., parents, :]
            steps = quaternion.rotate(above, positions[..., joints, :])
            positions[..., joints, :] = positions[..., parents, :] + steps
            world[..., joints, :] = quaternion.multiply(above, world[..., joints, :])
        return world, positions

    def to_local(self, world: Array) -> Array:
        """The local rotations that give these world rotations."""
        is_root = np.equal(self.parents, NO_PARENT)[:, None]
        return np.where(is_root, world, quaternion.relative(world[..., self.parents, :], world))

    def end_positions(self, world: Array, positions: Array) -> Array:
        """The end sites, (..., ends, 3), from what `to_world` returned."""
        carriers = list(self.end_parents)
        return positions[..., carriers, :] + quaternion.rotate(world[..., carriers, :], self.end_offsets)


@dataclass(frozen=True, eq=False)
class Clip(SteadyFrames):
    """A skeleton's movement at a steady rate, the first frame at time 0."""

    skeleton: Skeleton
    frame_time: float
    rotations: Array
    """(frames, joints, 4): from each joint's axes to its parent's."""
    translations: Array
    """(frames, joints, 3): where each joint is in its parent's axes. These stand in for the offsets."""

    @classmethod
    def at_rest(cls, skeleton: Skeleton, frame_time: float = 1 / 30) -> Self:
        rotations = np.tile(quaternion.IDENTITY, (1, len(skeleton), 1))
        return cls(skeleton, frame_time, rotations, skeleton.offsets[None])

    def __getitem__(self, frames: slice) -> Self:
        return replace(
            self,
            frame_time=self.frame_time * (frames.step or 1),
            rotations=self.rotations[frames],
            translations=self.translations[frames],
        )

    def in_parts(self) -> Iterator[Self]:
        """For work whose working memory would otherwise be several times a long clip's own."""
        return (self[first : first + FRAMES_AT_A_TIME] for first in range(0, len(self), FRAMES_AT_A_TIME))

    def thinned(self) -> Self:
        """A few hundred of its frames, which are enough to fit anything to."""
        return self[:: 1 + len(self) // _FITTED_FRAMES]

    def to_world(self) -> tuple[Array, Array]:
        """Every joint's world rotation and position in every frame."""
        return self.skeleton.to_world(self.rotations, self.translations)

    def sample(self, times: Array) -> tuple[Array, Array]:
        """Local rotations and translations at any times. Outside the clip, the pose holds."""
        return interpolate(self.rotations, self.translations, times / self.frame_time)


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    """Number the repeats (`Arm`, `Arm_2`), leaving every name that is already unique as it is."""
    wanted = list(names)
    taken = set(wanted)
    uses: dict[str, int] = {}
    unique = []
    for name in wanted:
        uses[name] = uses.get(name, 0) + 1
        if uses[name] > 1:
            while f"{name}_{uses[name]}" in taken:
                uses[name] += 1
            name = f"{name}_{uses[name]}"
            taken.add(name)
        unique.append(name)
    return tuple(unique)
