"""Whether the player took part in a hold or a flow, which the expert leads and never stops for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinesuit.coach.lesson.counter import COUNTS
from kinesuit.coach.lesson.run import TICK, Stay
from kinesuit.coach.scoring import joints
from kinesuit.coach.scoring.excursion import Excursion
from kinesuit.coach.scoring.reference import Reference
from kinesuit.motion.quaternion import Array

WHOLE = 0.75
"""A round in which this share of the postures was struck is a repetition. With fewer, it is partial."""

_DISTINCT = math.radians(20)
_EVERY = 3
"""Ticks between the poses that are looked at."""
_EARLY, _LATE = 2.0, 3.0
"""Seconds by which the player may be ahead of the expert, and behind."""
_HELD = 0.5
_PARTS = joints.LEGS, joints.ARMS, joints.MIDLINE


class Following(NamedTuple):
    share: float
    """Of the postures, with the long holds counting for more."""
    missed: tuple[str, ...]


def following(reference: Reference, stays: Sequence[Stay], angles: Array) -> Following:
    """`angles` are the player's at each tick of the round, as far as it went."""
    shown, leading = reference.angles, reference.leading
    moved = np.ptp(angles[:, leading], axis=0).max() >= COUNTS * np.ptp(shown[:, leading], axis=0).max()
    distinct = min(_DISTINCT, np.abs(shown - shown[0])[:, leading].max() / 2)
    weights, missed = {True: 0.0, False: 0.0}, []
    for milestone, start, end in stays:
        ends = shown[[0, reference.frame_at(milestone.time)]]
        far = leading & (np.abs(ends[1] - ends[0]) >= distinct)
        ways = [Excursion(ends, far & part) for part in _PARTS if (far & part).any()]
        if not ways:
            continue
        early = max(_EARLY - _HELD * milestone.hold, 0)
        around = angles[max(round((start - early) / TICK), 0) : round((end + _LATE) / TICK) : _EVERY]
        struck = sum(all(_strikes(reference, way, pose) for way in ways) for pose in around)
        held = bool(moved and struck * _EVERY * TICK > _HELD * milestone.hold)
        weights[held] += milestone.hold + 1
        missed += [] if held else [milestone.name]
    # With no milestone away from standing, to have moved as the expert does is all that can be asked.
    return Following(
        weights[True] / total if (total := sum(weights.values())) else float(moved), tuple(missed)
    )


def _strikes(reference: Reference, way: Excursion, angles: Array) -> bool:
    one_sided = reference.exercise.one_sided
    return way.progress(angles).item() >= COUNTS and way.resembles(angles, angles, reference.seen, one_sided)
