"""A BVH file that is written as its frames come, and is a whole one after each piece."""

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
from kinesuit.motion.skeleton import FRAMES_AT_A_TIME, Clip

_COUNT_WIDTH = 8


class GrowingBvh:
    """Each piece has the same joints, of which only roots travel. Their rotation orders may change."""

    def __init__(self, path: Path) -> None:
        self.path, self.frames = path, 0
        self._file = GrowingFile(path, companions=[marks_path(path)])
        self._layout: Layout | None = None

    def append(self, clip: Clip) -> None:
        """It refuses to grow past what the reader takes."""
        check_numbers(self.path, clip)
        if self._layout and self._layout.skeleton.rotation_orders != clip.skeleton.rotation_orders:
            self._layout = self._rewrite(self._layout, Layout(clip))
        self._layout = layout = self._layout or Layout(clip)
        for rows, frames in layout.rows(clip):
            head, total = layout.head(self.frames + frames, _COUNT_WIDTH), self.frames + frames
            if max(self._file.size, len(head)) + len(rows) > reader.MAX_MEGABYTES * 1e6:
                raise KinesuitError(f"The take has reached the limit of {reader.MAX_MEGABYTES} MB.")
            if total * len(clip.skeleton) > reader.MAX_JOINT_FRAMES:
                raise KinesuitError(f"The take has reached the limit of {self.frames:,} frames.")
            self._file.append(rows, head)
            self.frames = total

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _rewrite(self, old: Layout, new: Layout) -> Layout:
        head = new.head(self.frames, _COUNT_WIDTH)
        self._file.close()
        with (
            replacing(self.path, keep_earlier=False) as scratch,
            self.path.open("rb") as before,
            scratch.open("wb") as after,
        ):
            before.seek(len(old.head(self.frames, _COUNT_WIDTH)))
            after.write(head)
            while lines := list(islice(before, FRAMES_AT_A_TIME)):
                clip = reader.clip_of(old.skeleton, old.channels, old.frame_time, np.loadtxt(lines, ndmin=2))
                after.writelines(rows for rows, _ in new.rows(replace(clip, skeleton=new.skeleton)))
        self._file.reopen(head)
        return new
