"""Recording any source: its motion as a take, or its sensors' raw samples."""

import heapq
import itertools
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import numpy as np

from kinesuit.errors import KinesuitError
from kinesuit.fitting.stored_calibration import corrected, read_calibration
from kinesuit.formats.files import check_writable
from kinesuit.link.events import RawSample
from kinesuit.link.recording import write_recording
from kinesuit.link.segments import Segment
from kinesuit.motion.humanoid import load_motion, save_motion
from kinesuit.motion.making.recorder import Recorder
from kinesuit.motion.pose import Motion, Pose
from kinesuit.sources.choice import Origin
from kinesuit.sources.following import follow_body, follow_sensors

_POSES_A_PIECE = 1000
"""The first piece shows the source's rate."""
_FASTEST_RATE = 200
_BRIEF_GAP = 0.01
_LATEST_ARRIVAL_SECONDS = 1.0


def check_outputs(origin: Origin, *paths: Path) -> None:
    """Before a take, which could not be had again."""
    for path in paths:
        if path.exists() and origin.path.exists() and path.samefile(origin.path):
            raise KinesuitError(f"{path} is the source, and would be overwritten. Give another name.")
        check_writable(path)


def save_take(origin: Origin, path: Path, seconds: float | None) -> Motion:
    save_motion(path, motion := record_take(origin, seconds))
    return motion


def record_take(origin: Origin, seconds: float | None) -> Motion:
    """The whole of a file, on its own clock; or a live source for `seconds`, from the end of calibration."""
    if origin.bvh:
        return load_motion(origin.bvh)
    observer = origin.choice.observer
    worn: set[str] = set()

    def poses() -> Generator[Pose, None, None]:
        if origin.stored:
            for update in origin.updates():
                worn.update(health.sensor for health in update.sensors)
                yield from update.poses
        else:
            with origin.open() as live:
                yield from (item for item in follow_body(live, seconds, observer) if isinstance(item, Pose))

    with closing(poses()) as arriving:
        if not (piece := list(itertools.islice(arriving, _POSES_A_PIECE))):
            raise KinesuitError("Nothing was recorded, because calibration had not finished.")
        steps = np.diff([pose.time for pose in piece])
        rate = round(1 / np.median(steps[steps > 0])) if (steps > 0).any() else 1
        recorder = Recorder(1 / min(max(rate, 1), _FASTEST_RATE), start=0.0 if origin.stored else None)
        while piece:
            recorder.add_poses(piece)
            piece = list(itertools.islice(arriving, _POSES_A_PIECE))
    # A take cannot say when a segment was inferred, so the user is told.
    for segment in Segment:
        missing = 1 - recorder.measured[segment] / recorder.poses
        if (segment in worn or recorder.measured[segment]) and missing > _BRIEF_GAP:
            observer.tell(f"The {segment.label} is inferred, not measured, for {missing:.0%} of the take.")
    return recorder.motion()


def save_samples(origin: Origin, path: Path, seconds: float | None) -> None:
    """A board's stored calibration is applied, since `replay` starts a firmware that has none."""
    with origin.open_link(raw=True) as link:
        label = f"{origin.label}. Start by standing still for three seconds"
        events = follow_sensors(link, label, seconds, origin.choice.observer)
        samples: Iterator[RawSample] = (event for event in events if isinstance(event, RawSample))
        if origin.keeps_calibration:
            calibration_of = cache(partial(read_calibration, link))
            samples = (corrected(sample, calibration_of(sample.sensor)) for sample in samples)
        samples = in_time_order(samples)
        if not (first := next(samples, None)):
            raise KinesuitError(f"No raw sample arrived, so {path.name} was not written.")
        from_zero = (s._replace(time=s.time - first.time) for s in itertools.chain([first], samples))
        write_recording(path, from_zero, magnetometer=True)


def in_time_order(samples: Iterable[RawSample]) -> Iterator[RawSample]:
    """Each chip's queue is emptied in turn, and radios are late by different amounts."""
    waiting: list[tuple[float, int, RawSample]] = []
    written = float("-inf")
    for arrival, sample in enumerate(samples):
        if sample.time >= written:
            heapq.heappush(waiting, (sample.time, arrival, sample))
        while waiting[0][0] < sample.time - _LATEST_ARRIVAL_SECONDS:
            written, _, oldest = heapq.heappop(waiting)
            yield oldest
    yield from (sample for _, _, sample in sorted(waiting))
