"""Any humanoid's motion, from a BVH file."""

import itertools
from collections.abc import Generator

from kinesuit.motion.humanoid import load_motion
from kinesuit.sources.choice import Origin, SourceChoice
from kinesuit.sources.source import Actor, MotionSource, Playback, Update, follow

_BATCH_SECONDS = 0.1


class BvhFile(Origin):
    stored = True

    def __init__(self, choice: SourceChoice, name: str) -> None:
        super().__init__(choice, name)
        self.bvh = self.path

    def open(self, actor: Actor | None = None, ready: bool = False) -> MotionSource:
        return Playback(load_motion(self.path), self.label)

    def updates(self, actor: Actor | None = None, ready: bool = False) -> Generator[Update, None, None]:
        motion = load_motion(self.path)
        return follow(Playback(motion), itertools.count(0, max(_BATCH_SECONDS, motion.frame_time)))
