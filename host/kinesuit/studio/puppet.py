"""Moving any skeleton with live sensors."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest

import numpy as np

from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.humanoid import clip_from_motion
from kinesuit.motion.humanoid.handedness import REFLECTED_TURN
from kinesuit.motion.humanoid.take import is_take, size_of
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.quaternion import IDENTITY, Array
from kinesuit.motion.skeleton import Clip, Skeleton
from kinesuit.sources.source import Update
from kinesuit.studio.stage import Staging

Reading = tuple[Array, bool]
"""A rotation, and whether it is a calibrated segment's and not the bare sensor's."""


@dataclass
class _Binding:
    sensor: str
    offsets: dict[bool, Array] = field(default_factory=dict)
    """From the bone's axes to the sensor's, for each kind of reading."""
    local: Array | None = None
    """The bone's latest rotation in its parent's axes."""


class Puppet:
    """A bound bone turns in the world as its sensor has since it was bound, and carries its descendants.

    The other bones stay as in `rest`, or with `follows_body` take the wearer's whole pose.
    """

    def __init__(self, stage: Staging, rest: Clip, follows_body: bool) -> None:
        self.stage = stage
        self.follows_body = follows_body and stage.rig is not None
        self.frame = self._rest = rest
        """The skeleton now, as a clip of one frame."""
        self._facing = stage.facing(rest)
        self._bindings: dict[int, _Binding] = {}
        self._readings: dict[str, Reading] = {}
        self._bare: dict[str, Array] = {}
        self._tracked: frozenset[Segment] = frozenset()

    @property
    def sensors(self) -> list[str]:
        """Every sensor that has been heard."""
        return list(self._readings)

    @property
    def bindings(self) -> dict[int, str]:
        return {joint: binding.sensor for joint, binding in self._bindings.items()}

    @property
    def facing(self) -> float:
        """Which way on the stage is the wearer's forward."""
        return 0.0 if self.follows_body else self._facing

    @cached_property
    def up(self) -> Array:
        """What a metre's rise of the wearer adds to the translations."""
        if not self.stage.rig:
            return np.zeros((len(self.stage.skeleton), 3))
        low, high = (self.stage.rig.pose(Pose(position=quaternion.Z * height))[1] for height in (0, 1))
        return high - low

    def bind(self, joint: int, sensor: str | None) -> None:
        self._bindings.pop(joint, None)
        if sensor:
            self._bindings[joint] = _Binding(sensor)

    def zero(self) -> None:
        """Take the sensors as they are next to mean that the bones are at rest."""
        self._bindings = {joint: _Binding(sensor) for joint, sensor in self.bindings.items()}

    def skeleton(self, tracked: frozenset[Segment]) -> Skeleton:
        """The one to save with. Kinesuit's own says which of its segments were measured."""
        if not (self.follows_body and is_take(self._rest.skeleton)):
            return self._rest.skeleton
        tracked |= {anatomy.SEGMENTS[joint] for joint in self._bindings}
        still = Motion(1, Pose().rotations[None], np.zeros((1, 3)), tracked, size_of(self._rest.skeleton))
        return clip_from_motion(still).skeleton

    def feed(self, update: Update) -> tuple[Array, Array, Array] | None:
        """The times, local rotations and translations of each new instant, if there is one."""
        instants = list(zip_longest(update.poses, update.orientations))
        if not instants:
            return None
        history = []
        for pose, bare in instants:
            if bare:
                self._bare |= {name: np.array(q) for name, q in bare.quaternions.items()}
            self._readings |= {name: (q, False) for name, q in self._bare.items()}
            if pose:
                self._readings |= {s.value: (pose.rotation(s), True) for s in Segment if s in pose.tracked}
            history.append(dict(self._readings))

        rotations, translations = self._unbound(update, len(instants))
        hand = REFLECTED_TURN if self.stage.left_handed else 1
        rotations = rotations * hand
        for joint in sorted(self._bindings):
            self._turn(joint, rotations, history)
        rotations *= hand
        skeleton = self.frame.skeleton
        if update.poses and update.poses[-1].tracked != self._tracked:
            self._tracked = update.poses[-1].tracked
            skeleton = self.skeleton(self._tracked)
        self.frame = replace(
            self._rest, skeleton=skeleton, rotations=rotations[-1:], translations=translations[-1:]
        )
        return np.array([(pose or bare).time for pose, bare in instants]), rotations, translations

    def _unbound(self, update: Update, count: int) -> tuple[Array, Array]:
        if self.follows_body and self.stage.rig and len(update.poses) == count:
            positions = np.array([pose.position for pose in update.poses]) - self.stage.shift
            clip = self.stage.rig.to_clip(Motion(1, np.array([p.rotations for p in update.poses]), positions))
            return clip.rotations, clip.translations
        return self._rest.rotations.repeat(count, 0), self._rest.translations.repeat(count, 0)

    def _turn(self, joint: int, rotations: Array, history: list[dict[str, Reading]]) -> None:
        binding = self._bindings[joint]
        above = [rotations[:, other] for other in reversed(self.stage.skeleton.lineage(joint)[1:])]
        to_room = quaternion.multiply(quaternion.about(quaternion.Z, -self.facing), self.stage.axes)
        parents = quaternion.multiply(np.tile(IDENTITY, (len(history), 1)), to_room, *above)
        for instant, (parent, readings) in enumerate(zip(parents, history, strict=True)):
            local = rotations[instant, joint] if binding.local is None else binding.local
            if binding.sensor in readings:
                sensor, kind = readings[binding.sensor]
                if kind not in binding.offsets:
                    binding.offsets[kind] = quaternion.relative(sensor, quaternion.multiply(parent, local))
                local = quaternion.relative(parent, quaternion.multiply(sensor, binding.offsets[kind]))
            binding.local = rotations[instant, joint] = quaternion.normalise(local)
