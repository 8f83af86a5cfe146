"""Finds each sensor's facing from whatever movement a recording has.

Every cue is a cost, roughly a negative log likelihood, on one sensor's facing or on those of two neighbours:
how segments usually tilt, how knees and elbows bend, the acceleration that neighbours share, and agreement
between compasses. The sensors form a tree, so the best facings on a grid are found exactly.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.anatomy import PARENT
from kinesuit.motion.body.parts import ARMS, SPINE, kind, name_sensors, neighbours, steadiest
from kinesuit.motion.body.recorded import linkage
from kinesuit.motion.body.recorded.traces import STEP, Trace
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import Array, Z

_MOVEMENT_FRAMES = round(20 / STEP)
"""Later movement has drifted further from the still pose."""
_POSTURES = 200
_MOVING = (0.05, 0.35)
"""Radians a second that count as movement, for the slowest wearer and the briskest."""
_COARSE = np.radians(np.arange(0, 360, 6))
_FINE = np.radians(np.arange(-9, 9.1, 0.5))

# How far each kind of segment usually tilts, as sines: lower end forwards, lower end back, and sideways.
_USUAL_TILT = {
    "pelvis": (0.2, 0.3, 0.08),
    "trunk": (0.08, 0.3, 0.1),
    "head": (0.15, 0.3, 0.1),
    "thigh": (0.6, 0.2, 0.12),
    "shank": (0.25, 0.6, 0.12),
    "foot": (0.25, 0.5, 0.12),
}
# Where an arm usually points, seen from the body: forwards, back, outwards and inwards.
_USUAL_REACH = {"upper_arm": (0.5, 0.3, 0.35, 0.12), "forearm": (0.8, 0.2, 0.3, 0.3)}
_KNEE_PLAY, _ELBOW_PLAY, _SPINE_PLAY = 0.1, 0.3, 0.08
_COMPASS_DISAGREEMENT = np.radians(10)

# The number of independent observations that each cue is worth.
_TILT_WEIGHT, _REACH_WEIGHT, _HINGE_WEIGHT, _LINKAGE_WEIGHT, _COMPASS_WEIGHT = 10, 4, 20, 15, 2
_LOWERING_WEIGHT = 1.5


@dataclass(frozen=True, eq=False)
class _Sensor:
    segment: Segment
    turns: Array
    """(postures, 3, 3): its rotation since the still pose, in its own world."""
    held: Array
    """The segment's rotation matrix in the still pose."""
    swing: linkage.Swing | None
    compass: bool

    def axes(self, facings: Array) -> Array:
        """(facings, postures, 3, 3): the segment's rotation, were each of these its facing."""
        spin = quaternion.to_matrix(quaternion.about(Z, facings))[:, None]
        return np.asarray(spin.swapaxes(-1, -2) @ self.turns @ (spin @ self.held))


def find_facings(
    traces: Mapping[Segment, Trace], still: Mapping[Segment, Array], pose: Pose, held: slice
) -> dict[Segment, float]:
    frames = _movement(traces, held)
    postures = frames[:: len(frames) // _POSTURES + 1]
    sensors = {
        segment: _Sensor(
            segment,
            quaternion.to_matrix(
                quaternion.multiply(trace.orientations[postures], quaternion.inverse(still[segment]))
            ),
            quaternion.to_matrix(pose.rotation(segment)),
            linkage.swing(trace, frames),
            trace.compass,
        )
        for segment, trace in traces.items()
    }
    if swaps := linkage.find_swaps({s: sensor.swing for s, sensor in sensors.items() if sensor.swing}):
        suspects = " or the ".join(map(name_sensors, swaps))
        raise KinesuitError(f"the {suspects} seem to be swapped: each moves as the other should")
    coarse = _best(sensors, dict.fromkeys(sensors, _COARSE))
    return _best(sensors, {segment: facing + _FINE for segment, facing in coarse.items()})


def _movement(traces: Mapping[Segment, Trace], held: slice) -> NDArray[np.intp]:
    """Each sensor's frames of movement nearest to the still pose, or the still pose if there are none."""
    complete = np.all([trace.present[1:] for trace in traces.values()], axis=0)
    chosen = []
    for trace in traces.values():
        speeds = 2 * np.linalg.norm(np.diff(trace.orientations, axis=0), axis=-1) / STEP
        moving = speeds > np.clip(speeds.max(initial=0) / 3, *_MOVING)
        frames = np.flatnonzero(
            moving & complete if (moving & complete).sum() > moving.sum() / 10 else moving
        )
        chosen.append(frames[np.argsort(np.abs(frames - held.stop), kind="stable")[:_MOVEMENT_FRAMES]])
    frames = np.unique(np.concatenate(chosen))
    return frames if len(frames) else np.arange(held.start, held.stop)


def _best(sensors: Mapping[Segment, _Sensor], grids: Mapping[Segment, Array]) -> dict[Segment, float]:
    """Pass each subtree's least cost up to the root, then read the choices back down."""
    tree, root = neighbours(frozenset(sensors)), steadiest(frozenset(sensors))
    axes = {segment: sensor.axes(grids[segment]) for segment, sensor in sensors.items()}
    # The body's turning since the still pose needs no facing. With arms alone, their rolls partly cancel.
    turns = np.sum([sensor.turns for s, sensor in sensors.items() if s == root or root in ARMS], axis=0)
    unturn = np.exp(1j * np.arctan2(turns[:, 0, 1] - turns[:, 1, 0], turns[:, 0, 0] + turns[:, 1, 1]))
    costs = {
        s: _arm_cost(sensor, axes[s], unturn) if s in ARMS else _tilt_cost(s, axes[s])
        for s, sensor in sensors.items()
    }
    choices = {}
    for child, parent in reversed(tree.items()):
        table = costs[child][:, None] + _heading_cost(sensors[child], sensors[parent], grids)
        if PARENT.get(child) == parent:
            table = table + _joint_cost(child, axes[child], axes[parent])
        choices[child] = table.argmin(0)
        costs[parent] = costs[parent] + table.min(0)
    chosen = {root: costs[root].argmin()}
    for child, parent in tree.items():
        chosen[child] = choices[child][chosen[parent]]
    return {segment: float(grids[segment][index]) for segment, index in chosen.items()}


def _unlikeliness(*deviations: Array, weights: Array | float = 1.0) -> Array:
    """The mean over postures, with heavy tails: people do unusual things."""
    return np.asarray((weights * np.log1p(sum(deviation**2 for deviation in deviations))).mean(-1))


def _scaled(value: Array, positive: float, negative: float) -> Array:
    return value / np.where(value > 0, positive, negative)


def _tilt_cost(segment: Segment, axes: Array) -> Array:
    forwards, back, sideways = _USUAL_TILT[kind(segment)]
    # One deep bend says more than a long slouch.
    depth = 1 - axes[0, :, 2, 2] + 1e-6
    return _TILT_WEIGHT * _unlikeliness(
        _scaled(axes[..., 2, 1], forwards, back), axes[..., 2, 0] / sideways, weights=depth / depth.mean()
    )


def _arm_cost(arm: _Sensor, axes: Array, unturn: NDArray[np.complex128]) -> Array:
    """Multiplying by `unturn` takes a level direction, east + i·north, into the body's axes."""
    forwards, back, outwards, inwards = _USUAL_REACH.get(kind(arm.segment), _USUAL_REACH["forearm"])
    pointing = -(axes[..., 0, 2] + 1j * axes[..., 1, 2]) * unturn
    out = pointing.real if "right" in arm.segment else -pointing.real
    hanging = axes[..., 2, 2]
    cost = _REACH_WEIGHT * _unlikeliness(
        _scaled(pointing.imag, forwards, back), _scaled(out, outwards, inwards)
    )
    if arm.held[2, 2] < 0.5:
        # After a T-pose the arms come down, which a wrong facing shows as rolling or rising.
        right = (axes[..., 0, 0] + 1j * axes[..., 1, 0]) * unturn
        squared_distance = 2 * (1 - hanging) + np.abs(right - 1) ** 2 / 4
        share_lowered: Array = np.exp(-squared_distance / 0.2).mean(-1)
        return cost / 2 - _LOWERING_WEIGHT * np.log(share_lowered + 0.005)
    # A hanging arm swings fore and aft.
    swing = np.diff(pointing, prepend=0)
    return cost + _TILT_WEIGHT * _unlikeliness(
        swing.imag / 0.2, swing.real / 0.05, weights=np.maximum(hanging, 0) ** 2
    )


def _joint_cost(segment: Segment, child: Array, parent: Array) -> Array | float:
    """(child's facings, parent's facings): knees bend back, elbows forwards, and the spine as one."""

    def along(child_axis: int, parent_axis: int) -> Array:
        return np.asarray(np.einsum("atk,btk->abt", child[..., child_axis], parent[..., parent_axis]))

    if kind(segment) == "shank":
        overstretched = np.minimum(along(2, 1), 0)
        # A knee twists twice as freely as it bends sideways.
        play = (along(2, 0), along(1, 0) / 2, overstretched)
        return _HINGE_WEIGHT * _unlikeliness(*(part / _KNEE_PLAY for part in play))
    if kind(segment) == "forearm":
        overstretched = np.maximum(along(2, 1), 0)
        return _HINGE_WEIGHT / 2 * _unlikeliness(along(2, 0) / _ELBOW_PLAY, 2 * overstretched / _ELBOW_PLAY)
    if segment in SPINE:
        bends = (np.diff(along(2, axis), prepend=0) for axis in (0, 1))
        return _HINGE_WEIGHT * _unlikeliness(*(bend / _SPINE_PLAY for bend in bends))
    return 0.0


def _heading_cost(child: _Sensor, parent: _Sensor, grids: Mapping[Segment, Array]) -> Array:
    """(child's facings, parent's facings): cues to the difference between the two."""
    difference = grids[child.segment][:, None] - grids[parent.segment]
    cost = np.zeros_like(difference)
    if child.compass and parent.compass:
        cost += _COMPASS_WEIGHT * np.log1p((2 * np.sin(difference / 2) / _COMPASS_DISAGREEMENT) ** 2)
    if child.swing and parent.swing:
        misfit = linkage.misfit(child.swing, parent.swing, difference.ravel())
        cost += _LINKAGE_WEIGHT * np.log(misfit).reshape(difference.shape)
    return cost
