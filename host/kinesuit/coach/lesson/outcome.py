"""A lesson summed up, and the level to try next."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from kinesuit.coach import phrases
from kinesuit.coach.scoring import Finding, Score
from kinesuit.coach.scoring.result import VERSION

EXCELLENT, FAIR = 85, 60
"""Of form."""

_FEWEST, _RECENT = 3, 12
_CLEAN_SHARE = 0.75


def chief_advice(score: Score) -> str:
    return score.findings[0].advice if score.findings else ""


def suggested_level(level: int, levels: int, scores: Sequence[Score]) -> int:
    """From the repetitions made at `level`, oldest first. Only the recent ones count."""
    recent = [score for score in scores if score.version == VERSION][-_RECENT:]
    if len(recent) < _FEWEST:
        return level
    form = fmean(score.form for score in recent)
    clean = fmean(not any(finding.angle for finding in score.findings) for score in recent)
    if form >= EXCELLENT and clean >= _CLEAN_SHARE:
        return min(level + 1, levels - 1)
    return max(level - 1, 0) if form < FAIR else level


@dataclass(frozen=True)
class Outcome:
    form: float
    timing: float
    smoothness: float
    faults: tuple[tuple[Finding, int], ...]
    """The worst example of each fault and how many repetitions had it. What most needs work is first."""

    @classmethod
    def of(cls, scores: Sequence[Score]) -> "Outcome":
        """Of at least one score."""
        alike: dict[str, dict[int, Finding]] = defaultdict(dict)
        for number, score in enumerate(scores):
            for finding in score.findings:
                alike[finding.advice].setdefault(number, finding)
        groups = [list(group.values()) for group in alike.values()]
        groups.sort(key=lambda group: (group[0].of_pace, -sum(finding.severity for finding in group)))
        return cls(
            fmean(score.form for score in scores),
            fmean(score.timing for score in scores),
            fmean(score.smoothness for score in scores),
            tuple((max(group, key=lambda finding: finding.severity), len(group)) for group in groups),
        )

    @property
    def praise(self) -> str:
        if self.form >= EXCELLENT:
            return phrases.EXCELLENT
        return phrases.GOOD if self.form >= FAIR else phrases.KEEP_PRACTISING
