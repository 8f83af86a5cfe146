"""A raw recording or a saved stream. Unlike a live suit, it is calibrated by looking ahead."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kinesuit.cli.terminal.progress import feed_with_progress
from kinesuit.errors import KinesuitError
from kinesuit.link.events import Event
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.recording import Recording
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.recording.saved_stream import read_stream
from kinesuit.link.settings import Settings
from kinesuit.motion.body import Body, Calibration, calibrate_recording
from kinesuit.motion.pose import Pose

LOOK_AHEAD_SECONDS = 120
"""How much of a recording is run through first, to find which way each sensor faces."""
_LATEST_START_SECONDS = 3600


@dataclass(frozen=True)
class StoredSuit:
    path: Path
    firmware: str
    settings: Settings
    pose: str
    window: tuple[float, float] | None

    @cached_property
    def recording(self) -> Recording:
        recording = read_recording(self.path)
        if not 0 <= recording.times[0] < _LATEST_START_SECONDS:  # the time of day, say
            recording.times[:] -= recording.times[0]
        return recording

    def calibration(self) -> Calibration:
        return self._calibrate(self._opening()[0])

    def poses(self) -> list[Pose]:
        """All of them, as fast as they can be had. Past the opening, no event is kept."""
        events, is_all = self._opening()
        body = Body(self.pose, self._calibrate(events))
        if is_all:
            return body.follow(events)
        poses: list[Pose] = []
        self._replay(self.recording, self.settings, lambda events: poses.extend(body.follow(events)))
        return poses

    def _opening(self) -> tuple[list[Event], bool]:
        """The events to calibrate on, and whether there are no others."""
        if self.path.suffix.lower() == ".bin":
            return read_stream(self.path), True
        times = self.recording.times
        early = times <= (self.window[1] if self.window else times[0]) + LOOK_AHEAD_SECONDS
        events: list[Event] = []
        self._replay(self.recording.where(early), {**self.settings, "raw": True}, events.extend)
        return events, bool(early.all())

    def _calibrate(self, events: list[Event]) -> Calibration:
        try:
            return calibrate_recording(events, self.pose, self.window)
        except KinesuitError as error:
            raise KinesuitError(f"{self.path.name}: {error}") from error

    def _replay(self, part: Recording, settings: Settings, deliver: Callable[[list[Event]], None]) -> None:
        with feed_with_progress(part, f"Reading {self.path.name}") as feed:
            run_feed(feed, self.firmware, settings, deliver)
