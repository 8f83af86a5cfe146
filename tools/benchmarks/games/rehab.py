"""How often a correct repetition outscores an incorrect one by the same person, on real exercise.

The expert is the person's own second repetition, each other person's, or the bundled squat. `value` is the
first. For `held_out`, the scorer's steepness and the trunk's tolerances are chosen anew without each person.
"""

from collections.abc import Callable
from itertools import product
from statistics import fmean, median
from unittest.mock import patch

import numpy as np

from harness import rehab
from kinesuit.coach.authoring import as_expert
from kinesuit.coach.exercise import library
from kinesuit.coach.scoring import Score, score, scorer, tolerances

_STEEPNESSES, _TRUNK_SCALES = (1.5, 2, 3), (0.7, 1, 1.4)

_Scores = dict[str, list[tuple[list[Score], list[Score]]]]
"""For each kind of expert and group, such as `own squat-s03`: each expert's correct and incorrect."""


def _score_all() -> _Scores:
    models = {group: rehab.repetitions(group)[1] for group in rehab.groups()}
    experts, squat = {g: as_expert(m) for g, m in models.items()}, library.load("double-leg-squat").mirrored()
    scores: _Scores = {}
    for group in models:
        correct = [motion for motion in rehab.repetitions(group) if motion is not models[group]]
        teachers = {"own": [experts[group]], "other": [experts[peer] for peer in rehab.peers(group)]}
        for kind, exercises in (
            teachers | ({"bundled": [squat]} if group.startswith("squat") else {})
        ).items():
            scores[f"{kind} {group}"] = [
                ([score(e, m) for m in correct], [score(e, m) for m in rehab.repetitions(group, "incorrect")])
                for e in exercises
            ]
    return scores


def _shares(scores: _Scores, mark: Callable[[Score], float] = lambda result: result.form) -> dict[str, float]:
    def share(correct: list[Score], incorrect: list[Score]) -> float:
        return float(np.mean([np.sign(mark(a) - mark(b)) / 2 + 0.5 for a, b in product(correct, incorrect)]))

    return {name: fmean(share(*pair) for pair in pairs) for name, pairs in scores.items()}


def _means(shares: dict[str, float]) -> dict[str, float]:
    kinds = dict.fromkeys(name.split()[0] for name in shares)
    return {k: round(fmean(share for name, share in shares.items() if name.startswith(k)), 3) for k in kinds}


def measure() -> dict[str, object]:
    shipped, tables = _score_all(), []
    for steepness, scale in product(_STEEPNESSES, _TRUNK_SCALES):
        trunk = {n: (a * scale, b * scale, c) for n, (a, b, c) in tolerances.USUAL.items() if "trunk" in n}
        with patch.object(scorer, "STEEPNESS", steepness), patch.dict(tolerances.USUAL, trunk):
            tables.append(_shares(_score_all()))
    held_out, people = rehab.held_out(tables), sorted({group[-3:] for group in rehab.groups()})
    squats = (pairs[0][0] for name, pairs in shipped.items() if name.startswith("bundled"))
    return {
        "value": _means(_shares(shipped))["own"],
        "unit": "share",
        "form": _means(_shares(shipped)),
        "euler_distance": _means(_shares(shipped, lambda result: -result.euler_distance)),
        "held_out": _means(held_out),
        "each_held_out": {p: _means({n: s for n, s in held_out.items() if n.endswith(p)}) for p in people},
        "form_of_a_correct_squat": [round(median(result.form for result in each)) for each in squats],
    }
