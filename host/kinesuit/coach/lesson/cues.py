"""What a lesson gives out."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from kinesuit.coach.exercise import Exercise
from kinesuit.coach.log import Log
from kinesuit.coach.scoring import Score
from kinesuit.motion.pose import Motion


@dataclass(frozen=True)
class Line:
    """Words to speak and caption. A new line cuts the last one short."""

    text: str
    sound: Path | None = None
    """An author's own recording of them."""


class Chime(Enum):
    GO = auto()
    HELD = auto()
    WARNING = auto()
    COMPLETE = auto()


@dataclass(frozen=True)
class Repetition:
    """One that counts."""

    exercise: Exercise
    """On the side that the player took."""
    set_number: int
    start: float
    """Seconds into the lesson."""
    motion: Motion
    score: Score
    missed: tuple[str, ...] = ()
    """The milestones of a hold or a flow that were not struck."""


Event = Line | Chime | Repetition | Log
"""A `Log` comes whenever it changes."""
