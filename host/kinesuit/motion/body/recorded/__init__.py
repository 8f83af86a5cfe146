"""Calibrates a recording by looking ahead through it."""

from collections.abc import Iterable

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.body.calibration import STILL_TOLERANCE, Calibration, still_pose
from kinesuit.motion.body.parts import name_sensors
from kinesuit.motion.body.recorded.facing import find_facings
from kinesuit.motion.body.recorded.traces import STEP, Trace, read_traces
from kinesuit.motion.quaternion import Array

_SHORTEST_STILL, _LONGEST_STILL = round(1 / STEP), round(3 / STEP)
_STILL_SHARE = 0.6
"""A window typed by eye may catch the start of a movement."""
_FIDGET_TOLERANCE = 2 * STILL_TOLERANCE
"""A recording cannot be asked to try again."""


def calibrate_recording(
    events: Iterable[Event], pose: str = "standing", window: tuple[float, float] | None = None
) -> Calibration:
    """The wearer holds `pose` during `window`, in seconds, or else when they are first still.

    `RawSample` events, where there are any, make the facing of trunk, head and arms surer.
    """
    held = still_pose(pose)
    times, traces = read_traces(events)
    if not traces:
        raise KinesuitError(f"no sensor is named after a part of the body: use {', '.join(Segment)}")
    frames = _still_within(times, traces, *window) if window else _first_still(times, traces)
    traces = {segment: trace for segment, trace in traces.items() if trace.present[frames].mean() > 0.5}
    still = {segment: quaternion.mean(trace.orientations[frames]) for segment, trace in traces.items()}
    facings = find_facings(traces, still, held, frames)
    return Calibration.of(float(times[frames].mean()), held, still, facings)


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
    # The filters are settling at its start, and at its end the wearer has begun to move.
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
