"""Real people's repetitions, singly and as sets, and figures on them with each person held out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from harness import data
from kinesuit.coach.exercise import Exercise
from kinesuit.coach.lesson import Lesson, Plan
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Motion
from kinesuit.sources.source import Playback

_FRAME_TIME = 0.02


def groups() -> list[str]:
    """Each is one person's repetitions of one exercise, named as `squat-s03`."""
    return sorted(folder.name for folder in data("rehab").iterdir())


def peers(group: str) -> list[str]:
    """The other people who did that exercise."""
    return [other for other in groups() if other != group and other.split("-")[0] == group.split("-")[0]]


@cache
def repetitions(group: str, kind: str = "correct") -> list[Motion]:
    return [load_motion(path) for path in sorted((data("rehab") / group).glob(f"{kind}-*.bvh"))]


def as_set(motions: Sequence[Motion], seed: int = 0) -> Motion:
    """They were published apart, so they are joined by glides of up to two seconds."""
    random, parts, before = np.random.default_rng(seed), [], motions[0].pose_at(0)
    for motion in motions:
        parts += [glide(before, motion.pose_at(0), random.uniform(0.2, 2)), motion]
        before = motion.pose_at(motion.duration)
    frames = [
        part.sample(np.arange(0, part.duration, _FRAME_TIME)) for part in (*parts, glide(before, before, 2))
    ]
    rotations, positions = (np.concatenate(arrays) for arrays in zip(*frames, strict=True))
    return Motion(_FRAME_TIME, rotations, positions, motions[0].tracked)


def take_lesson(exercise: Exercise, motion: Motion) -> Lesson:
    """The live rules, with no introduction, and room for more repetitions than any set has."""
    lesson = Lesson(Plan(replace(exercise, sets=1, repetitions=99), watch=False, countdown=0))
    lesson.advance(Playback(motion).read(motion.duration + 1))
    return lesson


def held_out(tables: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Each table has a figure for each group, higher being better, under one choice of the constants.

    Each person's groups get the figures of the choice that does best on everyone else, or the mean of those
    that tie.
    """
    figures = {}
    for group in tables[0]:
        others = [name for name in tables[0] if name[-3:] != group[-3:]]
        merits = np.array([sum(table[name] for name in others) for table in tables])
        figures[group] = float(
            np.array([table[group] for table in tables])[merits > merits.max() - 1e-9].mean()
        )
    return figures
