"""How well an attempt copies the expert: form, timing, smoothness and what most needs work."""

from kinesuit.coach.scoring.alignment import Alignment, align
from kinesuit.coach.scoring.result import Fault, Finding, Score, Stretch
from kinesuit.coach.scoring.scorer import score

__all__ = ["Alignment", "Fault", "Finding", "Score", "Stretch", "align", "score"]
