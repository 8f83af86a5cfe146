"""A movement with its sounds and milestones. Every edit gives a new take, which is what undo keeps."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from kinesuit.coach.exercise import Milestone
from kinesuit.coach.exercise.table import MOST_MILESTONES
from kinesuit.errors import KinesuitError
from kinesuit.motion.skeleton import Clip

MOST_SOUNDS = 200


@dataclass(frozen=True, eq=False)
class Sound:
    time: float
    """When it starts. A trim can leave that before the take does."""
    name: str
    path: Path
    duration: float

    @property
    def end(self) -> float:
        return self.time + self.duration


Mark = Sound | Milestone


@dataclass(frozen=True, eq=False)
class MarkedTake:
    clip: Clip
    marks: tuple[Mark, ...] = ()
    """In order of time."""

    @property
    def sounds(self) -> list[Sound]:
        return [mark for mark in self.marks if isinstance(mark, Sound)]

    @property
    def milestones(self) -> list[Milestone]:
        return [mark for mark in self.marks if isinstance(mark, Milestone)]

    def adding(self, *marks: Mark) -> Self:
        take = replace(self, marks=tuple(sorted((*self.marks, *marks), key=lambda mark: mark.time)))
        if len(take.sounds) > MOST_SOUNDS or len(take.milestones) > MOST_MILESTONES:
            raise KinesuitError(f"A take can have {MOST_SOUNDS} sounds and {MOST_MILESTONES} milestones.")
        return take

    def without(self, mark: Mark) -> Self:
        return replace(self, marks=tuple(other for other in self.marks if other is not mark))

    def trimmed(self, first: int, last: int) -> Self:
        """Those frames, with every mark still at its own moment of the movement."""
        clip = self.clip[first : last + 1]
        start, slack = first * clip.frame_time, clip.frame_time / 2
        marks: list[Mark] = []
        for mark in self.marks:
            time = mark.time - start
            if time > clip.duration + slack:
                break
            if isinstance(mark, Sound) and mark.end > start:
                marks.append(replace(mark, time=min(time, clip.duration)))
            elif time >= -slack:
                marks.append(replace(mark, time=min(max(time, 0), clip.duration)))
        return replace(self, clip=clip, marks=tuple(marks))
