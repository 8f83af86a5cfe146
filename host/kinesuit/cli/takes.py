"""Recording a take from any source."""

import dataclasses
from collections import Counter
from collections.abc import Collection

import click
import numpy as np

from kinesuit.cli.terminal.following import follow_body
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion.humanoid import load_motion, motion_from_poses
from kinesuit.motion.pose import Motion, Pose
from kinesuit.sources.choice import Kind, SourceChoice

_FASTEST_RATE = 200
_BRIEF_GAP = 0.01


def record_take(source: SourceChoice, seconds: float | None) -> Motion:
    if source.kind is Kind.BVH:
        return load_motion(source.path)
    if source.kind in (Kind.RECORDING, Kind.STREAM):
        poses = source.stored.poses()
    else:
        poses = _live_poses(source, seconds)
    _warn_of_gaps(poses, source.stored.recording.sensors if source.kind is Kind.RECORDING else ())
    steps = np.diff([pose.time for pose in poses])
    rate = round(1 / np.median(steps[steps > 0])) if steps.any() else 1
    return motion_from_poses(poses, 1 / min(max(rate, 1), _FASTEST_RATE))


def _warn_of_gaps(poses: list[Pose], worn: Collection[str]) -> None:
    """A take cannot say when a segment was inferred, so the user is told."""
    measured = Counter(segment for pose in poses for segment in pose.tracked)
    for segment in Segment:
        missing = 1 - measured[segment] / max(len(poses), 1)
        if (segment in worn or measured[segment]) and missing > _BRIEF_GAP:
            click.echo(
                f"The {segment.label} is inferred, not measured, for {missing:.0%} of the take.", err=True
            )


def _live_poses(source: SourceChoice, seconds: float | None) -> list[Pose]:
    """Time 0 is the end of calibration. Ctrl-C ends the take and keeps it."""
    with source.open() as live:
        poses = [item for item in follow_body(live, seconds) if isinstance(item, Pose)]
    if not poses:
        raise KinesuitError("Nothing was recorded, because calibration had not finished.")
    return [dataclasses.replace(pose, time=pose.time - poses[0].time) for pose in poses]
