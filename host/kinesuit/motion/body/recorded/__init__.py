"""Calibrates a recording by looking ahead through it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.ability import Ability, Start, ability_of
from kinesuit.motion.body.calibration import STILL_TOLERANCE, Calibration, still_pose
from kinesuit.motion.body.parts import name_sensors
from kinesuit.motion.body.recorded import upright
from kinesuit.motion.body.recorded.facing import find_facings
from kinesuit.motion.body.recorded.traces import STEP, Trace, read_traces
from kinesuit.motion.quaternion import Array, Z

_SHORTEST_STILL, _LONGEST_STILL = round(1 / STEP), round(3 / STEP)
_KEPT_STILL_SECONDS = 0.8
_STILL_SHARE = 0.6
"""A window typed by eye may catch the start of a movement."""
_FIDGET_TOLERANCE = 2 * STILL_TOLERANCE
"""A recording cannot be asked to try again."""


def calibrate_recording(
    events: Iterable[Event],
    pose: Start = "standing",
    window: tuple[float, float] | None = None,
    kept: Calibration | None = None,
) -> Calibration:
    """The wearer holds `pose` during `window`, in seconds, or else when they are first still.

    A calibration that was `kept` from when the recording was made is used instead, if it fits.
    `RawSample` events, where there are any, make the facing of trunk, head and arms surer.
    """
    ability, remark = ability_of(pose), ""
    times, traces = read_traces(events)
    if not traces:
        raise KinesuitError(
            "no sensor is named after a part of the body. Name it, or a device's file or folder, after one "
            f"of: {', '.join(Segment)}"
        )
    if kept and (calibration := _recalibrate(times, traces, kept)):
        return calibration
    if kept:
        remark = "The calibration that is kept beside it does not fit its samples, and was not used."
    frames = _still_within(times, traces, *window) if window else _first_still(times, traces)
    if ability.pose in ("standing", "t-pose") and (thighs := upright.level_thighs(traces, frames)):
        found = "lying" if upright.was_lying(traces, thighs, frames) else "seated"
        remark += f" The wearer is {found}, not standing, at {times[frames.start]:.0f} s"
        if not window and (stand := _first_stand(times, traces, thighs)):
            frames, remark = stand, f"{remark}, so their stand at {times[stand.start]:.0f} s was used."
        else:
            ability, remark = Ability(found), f"{remark}. A still stand would be surer: see --calibrate."
    traces, still = _held_in(traces, frames)
    facings = find_facings(traces, still, ability, frames)
    angles = {segment: facing.angle for segment, facing in facings.items()}
    doubts = {segment: facing.doubt for segment, facing in facings.items()}
    return replace(
        Calibration.of(float(times[frames].mean()), ability, still, angles, doubts), remark=remark.strip()
    )


def _recalibrate(times: Array, traces: dict[Segment, Trace], kept: Calibration) -> Calibration | None:
    """A calibration that was made live, for a new run of the firmware on the same samples.

    None if they cannot be the same: in its still pose, the sensors were not as it says.
    """
    frames = slice(*np.searchsorted(times, [kept.time - _KEPT_STILL_SECONDS, kept.time]).tolist())
    if not _length(frames) or not kept.mounts.keys() <= traces.keys():
        return None
    _, still = _held_in({s: trace for s, trace in traces.items() if s in kept.mounts}, frames)
    pose, facings = still_pose(kept.ability), {}
    for segment, orientation in still.items():
        turn = quaternion.multiply(
            orientation, kept.mounts[segment], quaternion.inverse(pose.rotation(segment))
        )
        if quaternion.rotate(turn, Z)[2] < np.cos(_FIDGET_TOLERANCE):
            return None
        facings[segment] = float(quaternion.twist(turn, Z))
    return replace(kept, facings=facings)


def _held_in(
    traces: dict[Segment, Trace], frames: slice
) -> tuple[dict[Segment, Trace], dict[Segment, Array]]:
    """The sensors that were working in these frames, and their orientations then."""
    traces = {segment: trace.during((frames.start + frames.stop) // 2) for segment, trace in traces.items()}
    traces = {segment: trace for segment, trace in traces.items() if trace.present[frames].mean() > 0.5}
    if not traces:
        raise KinesuitError("no sensor was working while the wearer held still")
    return traces, {s: quaternion.mean(t.orientations[frames][t.present[frames]]) for s, t in traces.items()}


def _first_stand(times: Array, traces: dict[Segment, Trace], thighs: dict[Segment, Array]) -> slice | None:
    runs = (
        run for run in _still_runs(traces, 0, len(times), STILL_TOLERANCE) if _length(run) >= _SHORTEST_STILL
    )
    return next((_steadiest_of(run) for run in runs if upright.stands(traces, thighs, run)), None)


def _still_runs(traces: dict[Segment, Trace], start: int, stop: int, tolerance: float) -> Iterable[slice]:
    """Cut the frames wherever a sensor has strayed from where it was at the last cut."""
    orientations = np.stack([trace.orientations[start:stop] for trace in traces.values()], axis=1)
    first = 0
    for frame, now in enumerate(orientations):
        if np.abs((now * orientations[first]).sum(-1)).min() < np.cos(tolerance / 2):
            yield slice(start + first, start + frame)
            first = frame
    yield slice(start + first, stop)


def _length(frames: slice) -> int:
    return int(frames.stop - frames.start)


def _first_still(times: Array, traces: dict[Segment, Trace]) -> slice:
    def first(tolerance: float, frames: int, stop: int) -> slice | None:
        return next((run for run in _still_runs(traces, 0, stop, tolerance) if _length(run) >= frames), None)

    if len(times) < _SHORTEST_STILL:
        raise KinesuitError("the recording is under a second long, which is too short to calibrate on")
    # A fidgety stand at the start is a better bet than a perfect rest later, which may be in a chair.
    fidgety = first(_FIDGET_TOLERANCE, 2 * _SHORTEST_STILL, len(times))
    run = first(STILL_TOLERANCE, _SHORTEST_STILL, fidgety.stop if fidgety else len(times)) or fidgety
    if not run:
        raise KinesuitError(
            "the wearer never holds still for a second, so there is nothing to calibrate on: "
            f"the {_restless(traces, slice(0, _LONGEST_STILL))} moved most at the start"
        )
    return _steadiest_of(run)


def _steadiest_of(run: slice) -> slice:
    """The filters are settling at its start, and at its end the wearer has begun to move."""
    margin = min(_length(run) // 5, _SHORTEST_STILL)
    return slice(run.start + margin, min(run.stop - margin, run.start + margin + _LONGEST_STILL))


def _still_within(times: Array, traces: dict[Segment, Trace], start: float, end: float) -> slice:
    window = slice(*np.searchsorted(times, [start, end]).tolist())
    if _length(window) < 1 or not any(trace.present[window].mean() > 0.5 for trace in traces.values()):
        raise KinesuitError(
            f"there are no samples to calibrate on from {start:g} to {end:g} s: "
            f"the recording runs from {times[0]:.1f} to {times[-1]:.1f} s"
        )
    for tolerance in (STILL_TOLERANCE, _FIDGET_TOLERANCE):
        run = max(_still_runs(traces, window.start, window.stop, tolerance), key=_length)
        if _length(run) >= _STILL_SHARE * _length(window):
            return run
    raise KinesuitError(
        f"the {_restless(traces, window)} moved during calibration, from {start:g} to {end:g} s: "
        "choose seconds in which the wearer holds still"
    )


def _restless(traces: dict[Segment, Trace], frames: slice) -> str:
    """Names the sensors that moved at least half as far as the one that moved most."""
    strayed = {}
    for segment, trace in traces.items():
        orientations = trace.orientations[frames]
        strayed[segment] = quaternion.angle(quaternion.relative(orientations[0], orientations)).max()
    return name_sensors(s for s, angle in strayed.items() if angle >= max(strayed.values()) / 2)
