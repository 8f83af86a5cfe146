"""The take that is open: its file, its playhead, and its edits with their undo."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from kinesuit.coach.exercise import Milestone
from kinesuit.coach.exercise.table import LONGEST_HOLD
from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import clip_from_motion
from kinesuit.motion.making.sequence import FRAME_TIME
from kinesuit.motion.pose import Motion, Pose
from kinesuit.motion.skeleton import Clip
from kinesuit.studio import take_file
from kinesuit.studio.playhead import Playhead
from kinesuit.studio.stage import Staging
from kinesuit.studio.take import Mark, MarkedTake, Sound

_Version = tuple[MarkedTake, int]
"""A take, and the frame of the untrimmed clip at which it starts."""


class Document:
    def __init__(self, take: MarkedTake, stage: Staging, path: Path | None = None) -> None:
        """With no path, it is a new recording."""
        self.take, self.stage, self.path = take, stage, path
        self.playhead = Playhead(take.clip)
        self.selected: Mark | None = None
        self._start = 0
        self._on_disk = take if path else None
        self._wrote_clip = False
        self._stamp = path and take_file.stamp(path)
        self._undo: list[_Version] = []
        self._redo: list[_Version] = []

    @classmethod
    def open(cls, path: Path) -> Self:
        take = take_file.read(path)
        return cls(take, Staging.fit(take.clip), path)

    @classmethod
    def blank(cls) -> Self:
        """The standard body, standing."""
        clip = clip_from_motion(Motion(FRAME_TIME, Pose().rotations[None], Pose().position[None]))
        document = cls(MarkedTake(clip), Staging.fit(clip))
        document._on_disk = document.take
        return document

    @property
    def empty(self) -> bool:
        return self.path is None and len(self.take.clip) == 1

    @property
    def name(self) -> str:
        return self.path.name if self.path else "" if self.empty else "New take"

    @property
    def unsaved(self) -> bool:
        return self.take is not self._on_disk

    @property
    def saves_in_place(self) -> bool:
        """Whether saving needs no question: it would not rewrite a BVH file that came from elsewhere."""
        return self.path is not None and (self._wrote_clip or self._clip_is_on_disk)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def frame(self) -> Clip:
        """The skeleton at the playhead, as a clip of one frame."""
        rotations, translations = self.take.clip.sample(np.array([self.playhead.time]))
        return replace(self.take.clip, rotations=rotations, translations=translations)

    def require_take(self) -> None:
        if self.empty:
            raise KinesuitError("There is no take yet. Record one, or open a BVH file.")

    def now(self) -> float:
        """The time of the frame at the playhead, for a new mark."""
        self.require_take()
        return self.playhead.frame * self.playhead.frame_time

    def add(self, *marks: Mark) -> None:
        self._edit(self.take.adding(*marks), self._start)
        self.selected = marks[0]

    def change(self, old: Mark, new: Mark) -> None:
        self._edit(self.take.without(old).adding(new), self._start)
        self.selected = new

    def revise(self, mark: Mark, name: str, at: str, description: str = "", hold: str = "") -> None:
        """From what the user typed."""
        duration = self.playhead.duration
        if not name or (isinstance(mark, Milestone) and not description):
            raise KinesuitError(
                "The name cannot be empty." if not name else "The instruction cannot be empty."
            )
        earliest = -mark.duration if isinstance(mark, Sound) else 0
        time = min(_seconds(at, "The time", earliest, duration + 0.0005), duration)
        changed = replace(mark, name=name, time=time)
        if isinstance(changed, Milestone):
            seconds = _seconds(hold or "0", "The hold", 0, LONGEST_HOLD)
            changed = replace(changed, description=description, hold=seconds)
        self.change(mark, changed)

    def select(self, mark: Mark) -> None:
        self.selected = mark
        self.playhead.seek(mark.time)

    def skip(self, direction: int) -> None:
        """To the next or the previous mark, end of the range, or end of the take."""
        playhead = self.playhead
        stops = [0.0, *playhead.span, playhead.duration, *(mark.time for mark in self.take.marks)]
        # While it plays, the stop just passed would be reached again and again.
        slack = 0.5 if playhead.playing and direction < 0 else playhead.frame_time / 2
        beyond = [stop for stop in stops if (stop - playhead.time) * direction > slack]
        time = min(beyond, key=lambda stop: stop * direction, default=playhead.duration * (direction > 0))
        playhead.seek(time)
        self.selected = next((mark for mark in self.take.marks if mark.time == time), None)

    def remove(self, mark: Mark) -> None:
        self._edit(self.take.without(mark), self._start)

    def trim(self) -> None:
        """Keep only the range that plays."""
        first, last = self.playhead.first, self.playhead.last
        if self.playhead.whole:
            raise KinesuitError("First mark the part to keep, with In and Out.")
        self._edit(self.take.trimmed(first, last), self._start + first)

    def undo(self) -> None:
        if self._undo:
            self._redo.append((self.take, self._start))
            self._show(*self._undo.pop())

    def redo(self) -> None:
        if self._redo:
            self._undo.append((self.take, self._start))
            self._show(*self._redo.pop())

    def save(self, path: Path) -> None:
        """Whatever is there is kept under another name, unless this document is simply being saved again."""
        as_left = path == self.path and take_file.stamp(path) == self._stamp
        marks_only = as_left and self._clip_is_on_disk
        keep_earlier = not (as_left and self.saves_in_place)
        self.take = self._on_disk = take_file.write(
            path, self.take, marks_only=marks_only, keep_earlier=keep_earlier
        )
        self.path, self.selected, self._stamp = path, None, take_file.stamp(path)
        self._wrote_clip |= not marks_only

    def discard(self) -> None:
        """The user has chosen to lose what is unsaved."""
        self._on_disk = self.take

    @property
    def _clip_is_on_disk(self) -> bool:
        return self._on_disk is not None and self._on_disk.clip is self.take.clip

    def _edit(self, take: MarkedTake, start: int) -> None:
        self._undo.append((self.take, self._start))
        self._redo.clear()
        self._show(take, start)

    def _show(self, take: MarkedTake, start: int) -> None:
        if take.clip is not self.take.clip:
            time = self.playhead.time + (self._start - start) * take.clip.frame_time
            self.playhead.load(take.clip)
            self.playhead.seek(time)
        self.take, self._start, self.selected = take, start, None


def _seconds(text: str, what: str, least: float, most: float) -> float:
    try:
        if least <= (value := float(text.removesuffix("s").replace(",", "."))) <= most:
            return value
    except ValueError:
        pass
    raise KinesuitError(f"{what} must be a number of seconds from {least:.6g} to {round(most, 2):g}.")
