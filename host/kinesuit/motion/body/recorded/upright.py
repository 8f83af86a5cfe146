"""Tells a start on a chair or a bed from a standing one, whichever way the sensors are strapped on.

A thigh holds its hip highest above its knee when it is upright. So as it turns, the rise and fall of what is
above it, against the shank, shows which way is along it.
"""

from collections.abc import Mapping

import numpy as np

from kinesuit.link.segments import LIMBS, Segment, Side, both
from kinesuit.motion import quaternion
from kinesuit.motion.body.recorded import linkage
from kinesuit.motion.body.recorded.traces import STEP, Trace, ups
from kinesuit.motion.quaternion import Array

_TURNED = np.radians(50)
_BEFORE, _AFTER = round(3 / STEP), round(3 / STEP)
_SHORTEST_LEVER, _LEVER_PENALTY = 0.1, 0.005
_EXPLAINED = 0.7
_ALONG, _ACROSS = np.radians([30, 60])


def level_thighs(traces: Mapping[Segment, Trace], held: slice) -> dict[Segment, Array]:
    """If the thighs were level in the `held` frames, the way up each one, in its sensor's axes."""
    level = {}
    for thigh, shank, _ in (LIMBS[side, "leg"] for side in Side):
        if thigh not in traces:
            continue
        seen = ups(traces[thigh])
        still = quaternion.normalise(seen[held].mean(0))
        turned = np.flatnonzero((seen @ still < np.cos(_TURNED)) & traces[thigh].present)
        if not len(turned):
            continue
        first = turned[np.abs(turned - held.stop).argmin()]
        frames = np.arange(max(first - _BEFORE, 0), min(first + _AFTER, len(seen)))
        if (along := _along(traces, thigh, shank, frames)) is None:
            continue
        if along @ still > np.cos(_ACROSS):
            return {}
        if (seen[frames] @ along).max() > np.cos(_ALONG):
            level[thigh] = along
    return level


def _along(
    traces: Mapping[Segment, Trace], thigh: Segment, shank: Segment, frames: np.ndarray
) -> Array | None:
    top = next((segment for segment in (Segment.PELVIS, Segment.TRUNK) if segment in traces), thigh)
    swings = {s: linkage.swing(traces[s], frames) for s in (top, thigh, shank) if s in traces}
    above, own, below = swings[top], swings[thigh], swings.get(shank)
    # A thigh's own sensor rises as much when the knee is lifted as when its wearer gets up.
    if not (above and own and (below or top != thigh)):
        return None
    rise = above.acceleration[:, 2] - (below.acceleration[:, 2] if below else 0)
    turning = own.per_lever[:, 2]
    lever = np.linalg.solve(turning.T @ turning + _LEVER_PENALTY * len(rise) * np.eye(3), turning.T @ rise)
    explains = np.var(rise - turning @ lever) < (1 - _EXPLAINED) * np.var(rise)
    return quaternion.normalise(lever) if explains and np.linalg.norm(lever) > _SHORTEST_LEVER else None


def stands(traces: Mapping[Segment, Trace], thighs: Mapping[Segment, Array], frames: slice) -> bool:
    return all((ups(traces[s], frames) @ along).mean() > np.cos(_ALONG) for s, along in thighs.items())


def was_lying(traces: Mapping[Segment, Trace], thighs: Mapping[Segment, Array], held: slice) -> bool:
    """Whether, with level thighs, the trunk or else a shank was level too."""
    thigh, along = next(iter(thighs.items()))
    tallest = int((ups(traces[thigh]) @ along).argmax())
    witness = next((s for s in (Segment.TRUNK, Segment.PELVIS, *both("shank")) if s in traces), None)
    return witness is not None and bool(
        ups(traces[witness])[[held.start, tallest]].prod(0).sum() < np.cos(_ACROSS)
    )
