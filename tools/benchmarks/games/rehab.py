"""How often a correct repetition outscores an incorrect one by the same person, on real squats and lunges.

The expert is one correct repetition: the person's own, or another person's. `value` is the first share, with
each person's second repetition as the expert; `every_expert` takes each of the ten in turn.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from harness import data
from kinesuit.coach.scoring import Score, exercise_from_motion, score
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.pose import Motion

_MEASURES: dict[str, Callable[[Score], float]] = {
    "form": lambda result: result.form,
    "euler_distance": lambda result: -result.euler_distance,
}


def _shares(expert: Motion, takes: dict[Path, Motion]) -> list[float]:
    exercise = exercise_from_motion(expert)
    scores = {path: score(exercise, take) for path, take in takes.items() if take is not expert}
    correct = np.array([path.name.startswith("correct") for path in scores])
    marks = (np.array([measure(result) for result in scores.values()]) for measure in _MEASURES.values())
    return [float(np.mean(np.sign(mark[correct, None] - mark[~correct]) / 2 + 0.5)) for mark in marks]


def measure() -> dict[str, object]:
    people = {
        folder.name: {path: load_motion(path) for path in sorted(folder.glob("*.bvh"))}
        for folder in sorted(data("rehab").iterdir())
    }
    shares: dict[str, list[list[list[float]]]] = {"own": [], "other": []}
    for name, takes in people.items():
        peers = [peer for peer in people if peer.split("-")[0] == name.split("-")[0]]
        for kind, teacher in (("own", name), ("other", peers[peers.index(name) - 1])):
            experts = [take for path, take in people[teacher].items() if path.name.startswith("correct")]
            shares[kind].append([_shares(expert, takes) for expert in experts])
    figures = {
        f"{kind}_{measure}": {
            "second_repetition": round(float(np.array(table)[:, 1, index].mean()), 4),
            "every_expert": round(float(np.array(table)[..., index].mean()), 4),
        }
        for kind, table in shares.items()
        for index, measure in enumerate(_MEASURES)
    }
    return {"value": figures["own_form"]["second_repetition"], "unit": "share", **figures}
