"""Whether the player took part in a hold or a flow, which the expert leads and never stops for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinesuit.coach.lesson.counter import COUNTS
from kinesuit.coach.lesson.run import TICK, Stay
from kinesuit.coach.scoring import joints
from kinesuit.coach.scoring.reference import Reference
from kinesuit.motion.quaternion import Array

WHOLE = 0.75
"""A round in which this share of the postures was struck is a repetition. With fewer, it is partial."""

_DISTINCT = math.radians(20)
_FOREIGN = math.radians(60)
_EARLY, _LATE = 2.0, 3.0
"""Seconds by which the player may be ahead of the expert, and behind."""
_HELD = 0.5


class Following(NamedTuple):
    share: float
    """Of the postures, with the long holds counting for more."""
    missed: tuple[str, ...]


def following(reference: Reference, stays: Sequence[Stay], angles: Array) -> Following:
    """`angles` are the player's at each tick of the round, as far as it went."""
    shown = reference.angles
    telling = reference.seen & (reference.key | reference.leading)
    moved = np.ptp(angles[:, telling], axis=0).max() >= COUNTS * np.ptp(shown[:, telling], axis=0).max()
    distinct = min(_DISTINCT, np.abs(shown - shown[0])[:, telling].max() / 2)
    weights, missed = {True: 0.0, False: 0.0}, []
    for stay in stays:
        reach = (shown[reference.frame_at(stay.milestone.time)] - shown[0]) * telling
        parts = [reach * part for part in (joints.LEGS, joints.ARMS, joints.MIDLINE)]
        if not (asked := [part for part in parts if np.abs(part).max() >= distinct]):
            continue
        early = max(_EARLY - _HELD * stay.milestone.hold, 0)
        made = (
            angles[max(round((stay.start - early) / TICK), 0) : round((stay.end + _LATE) / TICK)] - shown[0]
        )
        shares = np.array([made @ part / (part @ part) for part in asked])
        strays = made * telling - shares.T @ asked
        struck = (shares >= COUNTS).all(0) & (np.abs(strays) < _FOREIGN).all(1)
        held = bool(moved and struck.sum() * TICK > _HELD * stay.milestone.hold)
        weights[held] += stay.milestone.hold + 1
        missed += [] if held else [stay.milestone.name]
    # With no milestone away from standing, to have moved as the expert does is all that can be asked.
    return Following(
        weights[True] / total if (total := sum(weights.values())) else float(moved), tuple(missed)
    )
