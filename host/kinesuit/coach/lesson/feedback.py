"""What the player is shown of their errors, steadied so that it does not flicker."""

from collections.abc import Mapping

from kinesuit.coach import phrases
from kinesuit.coach.lesson.judge import Reading, Verdict
from kinesuit.link.segments import Segment
from kinesuit.motion.angles import ANGLES

_MARK_SECONDS = 0.25
_PERSISTS_SECONDS = 0.5
_WORST_RATIO = 2.5
"""An error of this many tolerances gets the strongest mark."""


def marks_for(ratios: Mapping[Segment, float]) -> dict[Segment, float]:
    """The segments that are off, from 0 for barely to 1."""
    return {s: min((ratio - 1) / (_WORST_RATIO - 1), 1) for s, ratio in ratios.items() if ratio > 1}


class Feedback:
    def __init__(self) -> None:
        self.readings: tuple[Reading, ...] = ()
        self.advice = ""
        """The correction that matters most, once its fault has lasted."""
        self._ratios: dict[Segment, float] = {}
        self._candidate, self._lasted = "", 0.0

    @property
    def marks(self) -> dict[Segment, float]:
        return marks_for(self._ratios)

    def note(self, verdict: Verdict, outside: Mapping[str, float], seconds: float) -> None:
        self.readings = verdict.readings
        ratios = verdict.faults | {
            segment: _WORST_RATIO for angle in outside for segment in ANGLES[angle].segments
        }
        for segment in ratios.keys() | self._ratios.keys():
            before = self._ratios.get(segment, 0.0)
            change = min(ratios.get(segment, 0.0), _WORST_RATIO) - before
            self._ratios[segment] = before + change * seconds / _MARK_SECONDS

        advice = verdict.advice
        self._lasted = self._lasted + seconds if advice == self._candidate else 0.0
        self._candidate = advice
        if outside:
            angle = max(outside, key=lambda name: abs(outside[name]))
            self.advice = phrases.correction(angle, outside[angle] < 0)
        elif self._lasted >= _PERSISTS_SECONDS or not advice:
            self.advice = advice

    @property
    def current(self) -> bool:
        """Whether `advice` still names the chief fault."""
        return bool(self.advice) and self.advice == self._candidate
