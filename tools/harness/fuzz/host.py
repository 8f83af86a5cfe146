"""The host, from a board's bytes to the poses and joint angles that screens use."""

import math
from dataclasses import dataclass

import numpy as np

from harness.fuzz.firmware import FuzzFailure
from kinesuit.link.events import Event, Landing, Orientations, RawSample
from kinesuit.link.merge.merger import Merger
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.motion import quaternion
from kinesuit.motion.ability import Ability
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import BodyModel, Calibration
from kinesuit.motion.pose import Pose

_READ_SIZE = 256
_READ_SECONDS = 0.01


@dataclass
class Tally:
    sound_frames: int = 0
    bad_frames: int = 0
    lost_frames: int = 0
    poses: int = 0


def run_host(stream: bytes, boards: int = 0, calibrated: bool = True) -> Tally:
    """With `boards`, that many send the stream and are merged. With none, its own clock is believed."""
    segments = dict.fromkeys(STANDARD_SEGMENTS, 0.0)
    still = dict.fromkeys(segments, np.asarray(quaternion.IDENTITY))
    body = BodyModel(calibration=Calibration.of(0, Ability(), still, segments, {}) if calibrated else None)
    decoder, merger, tally = Decoder(), Merger(), Tally()
    interpreters = [Interpreter() for _ in range(max(boards, 1))]
    for count, at in enumerate(range(0, len(stream), _READ_SIZE)):
        frames = list(decoder.feed(stream[at : at + _READ_SIZE]))
        tally.sound_frames += len(frames)
        for board, interpreter in enumerate(interpreters if frames else ()):
            events = [event for frame in frames for event in interpreter.interpret(frame)]
            if boards:
                now = (count + board / boards) * _READ_SECONDS
                events = merger.add(board, interpreter, events, now) + merger.tick(now)
            for event in events:
                _check_event(event)
            if poses := body.follow(events):
                _check_poses(poses)
                tally.poses += len(poses)
    tally.bad_frames, tally.lost_frames = decoder.bad_frames, decoder.lost_frames
    return tally


def _check_event(event: Event) -> None:
    numbers = [event.time]
    if isinstance(event, Orientations):
        numbers += (part for q in event.quaternions.values() for part in q)
    elif isinstance(event, RawSample):
        numbers += (*event.gyro, *event.accel, *(event.field or ()))
    elif isinstance(event, Landing):
        numbers.append(event.height or 0)
    if not all(map(math.isfinite, numbers)):
        raise FuzzFailure(f"an event is not finite: {event}")


def _check_poses(poses: list[Pose]) -> None:
    rotations = np.array([pose.rotations for pose in poses])
    if not np.allclose(np.linalg.norm(rotations, axis=-1), 1, atol=1e-3):
        raise FuzzFailure(f"a pose near {poses[0].time} s has a rotation that is not a unit quaternion")
    numbers = np.array([pose.position for pose in poses]), *joint_angles(rotations).values()
    if not all(np.isfinite(part).all() for part in numbers):
        raise FuzzFailure(f"a pose near {poses[0].time} s has a position or an angle that is not finite")
