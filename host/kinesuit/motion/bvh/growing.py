"""A BVH file that is written as its frames come, and is a whole one after each piece."""

from collections.abc import Generator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing
from kinesuit.formats.growing import GrowingFile
from kinesuit.motion.bvh import reader
from kinesuit.motion.bvh.writer import Layout, check_numbers, marks_path
from kinesuit.motion.skeleton import Clip

_COUNT_WIDTH = 8
_STEP_FRAMES, _CATCH_UP = 100, 5
"""A rewrite goes in steps of these frames, and this many times as fast as the take grows."""


class GrowingBvh:
    """Each piece has the same joints, of which only roots travel.

    Their rotation orders may change. The file is then written afresh alongside, a little with each piece, so
    that a long live take never waits for it. Closing finishes that.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.frames = path, 0
        self._file = GrowingFile(path, companions=[marks_path(path)])
        self._layout: Layout | None = None
        self._wanted_orders: tuple[str, ...] = ()
        self._rewriting: Generator[None, None, None] | None = None

    def append(self, clip: Clip) -> None:
        """It refuses to grow past what the reader takes."""
        check_numbers(self.path, clip)
        self._layout = layout = self._layout or Layout(clip)
        for rows, frames in layout.rows(clip):
            head, total = layout.head(self.frames + frames, _COUNT_WIDTH), self.frames + frames
            if max(self._file.size, len(head)) + len(rows) > reader.MAX_MEGABYTES * 1e6:
                raise KinesuitError(f"The take has reached the limit of {reader.MAX_MEGABYTES} MB.")
            if total * len(clip.skeleton) > reader.MAX_JOINT_FRAMES:
                raise KinesuitError(f"The take has reached the limit of {self.frames:,} frames.")
            self._file.append(rows, head)
            self.frames = total
        if (orders := clip.skeleton.rotation_orders) != self._wanted_orders:
            if self._rewriting:
                self._rewriting.close()
            stale = orders != layout.skeleton.rotation_orders
            self._rewriting = self._rewrite(layout, Layout(clip)) if stale else None
            self._wanted_orders = orders
        self._advance(len(clip) * _CATCH_UP // _STEP_FRAMES + 1)

    def close(self) -> None:
        try:
            self._advance(None)
        finally:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _advance(self, steps: int | None) -> None:
        for _ in islice(self._rewriting or (), steps):
            pass

    def _rewrite(self, old: Layout, new: Layout) -> Generator[None, None, None]:
        """It pauses after each step, while the old file goes on growing."""
        with (
            replacing(self.path, keep_earlier=False) as scratch,
            self.path.open("rb") as before,
            scratch.open("wb") as after,
        ):
            before.seek(len(old.head(0, _COUNT_WIDTH)))
            after.seek(len(new.head(0, _COUNT_WIDTH)))
            while lines := list(islice(before, _STEP_FRAMES)):
                clip = reader.clip_of(old.skeleton, old.channels, old.frame_time, np.loadtxt(lines, ndmin=2))
                after.writelines(rows for rows, _ in new.rows(replace(clip, skeleton=new.skeleton)))
                if len(lines) == _STEP_FRAMES:
                    yield
            after.seek(0)
            after.write(head := new.head(self.frames, _COUNT_WIDTH))
            self._file.close()
        self._file.reopen(head)
        self._layout = new
