"""Two segments share a joint, so both must find it moving the same way. That ties their headings together.

The joint's acceleration is a sensor's own plus the second derivative of its orientation times the lever arm
to the joint. The lever arms are unknown but enter linearly, so each trial heading is one least-squares fit.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.anatomy import PARENT
from kinesuit.motion.body.recorded.traces import STEP, Trace
from kinesuit.motion.quaternion import Array, Z

_LEVER_PENALTY = 0.02
"""(m/s²)² of misfit that a lever arm of one metre must be worth."""
_NOISE = 0.003
"""(m/s²)² of misfit that even a perfect joint has."""
_SWAP_NOISE, _SWAP_GAIN = 0.03, 7
"""Refusing a good recording is the worse mistake, so a swap must explain a large misfit many times better."""
_TRIAL_TURNS = np.radians(np.arange(0, 360, 6))


def _bell(seconds: float, half_width: int) -> Array:
    bell = np.exp(-0.5 * (np.arange(-half_width, half_width + 1) * STEP / seconds) ** 2)
    return np.asarray(bell / bell.sum())


# Above this band flesh wobbles; below it a small error of tilt leaks more gravity than there is movement.
_BAND = _bell(0.1, 60) - _bell(0.8, 60)


@dataclass(frozen=True, eq=False)
class Swing:
    """One sensor's movement, band-passed: (frames, 3) and (frames, 3, 3)."""

    acceleration: Array
    per_lever: Array


def swing(trace: Trace, frames: NDArray[np.intp]) -> Swing | None:
    if trace.accelerations is None or not trace.present[frames].all():
        return None
    matrices = quaternion.to_matrix(trace.orientations).reshape(-1, 9)
    curvature = np.diff(np.pad(matrices, ((1, 1), (0, 0)), "edge"), 2, axis=0) / STEP**2
    columns = np.pad(np.hstack([trace.accelerations, curvature]), ((len(_BAND) // 2,) * 2, (0, 0)), "reflect")
    passed = np.stack([np.convolve(column, _BAND, "valid")[frames] for column in columns.T], axis=1)
    return Swing(passed[:, :3], passed[:, 3:].reshape(-1, 3, 3))


def misfit(child: Swing, parent: Swing, turns: Array) -> Array:
    """The mean squared disagreement, if the child's compass reads each of `turns` more than the parent's."""
    own, other = (np.dstack([side.per_lever, side.acceleration]) for side in (child, parent))
    count = len(own)
    own_square, other_square = (np.einsum("tia,tib->ab", side, side) / count for side in (own, other))
    rotations = quaternion.to_matrix(quaternion.about(Z, turns))
    cross = -np.einsum("nij,iajb->nab", rotations, np.tensordot(own, other, (0, 0))) / count
    square = np.empty((len(turns), 8, 8))
    square[:, :4, :4], square[:, 4:, 4:] = own_square, other_square
    square[:, :4, 4:], square[:, 4:, :4] = cross, cross.swapaxes(1, 2)
    levers, known = [0, 1, 2, 4, 5, 6], [3, 7]
    normal = square[:, levers][:, :, levers] + _LEVER_PENALTY * np.eye(6)
    pull = square[:, levers][:, :, known].sum(2, keepdims=True)
    explained = (pull * np.linalg.solve(normal, pull)).sum((1, 2))
    return np.asarray(square[:, known][:, :, known].sum((1, 2)) - explained + _NOISE)


def find_swaps(swings: Mapping[Segment, Swing]) -> list[tuple[Segment, Segment]]:
    """Each pair of sensors that would fit their neighbours far better in each other's places.

    There may be a choice: swapping the thighs parts the same joints as swapping the shanks.
    """
    above = {s: PARENT[s] for s in swings if s in PARENT}
    if Segment.PELVIS not in swings:
        above = {
            s: Segment.TRUNK if p == Segment.PELVIS else p for s, p in above.items() if s != Segment.TRUNK
        }
    joints = [(child, parent) for child, parent in above.items() if parent in swings]

    @cache
    def strain(a: Segment, b: Segment) -> float:
        return float(np.log(misfit(swings[a], swings[b], _TRIAL_TURNS).min() + _SWAP_NOISE))

    def total(*pair: Segment) -> float:
        moved = dict(zip(pair, reversed(pair), strict=True))
        return sum(strain(moved.get(a, a), moved.get(b, b)) for a, b in joints)

    jointed = [segment for segment in swings if any(segment in joint for joint in joints)]
    gains = {pair: np.exp(total() - total(*pair)) for pair in combinations(jointed, 2)}
    best = max(gains.values(), default=0)
    return [pair for pair, gain in gains.items() if best > _SWAP_GAIN and gain > best / 1.5]
