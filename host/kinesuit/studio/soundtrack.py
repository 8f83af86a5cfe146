"""Which sounds to start and stop, so that they keep in step with the playhead."""

from collections.abc import Iterable
from typing import NamedTuple

from kinesuit.studio.playhead import Playhead
from kinesuit.studio.take import Sound


class Changes(NamedTuple):
    stop: list[Sound]
    start: dict[Sound, float]
    """With the seconds into each at which it starts. Stop first: one sound can be in both."""


class Soundtrack:
    """At any speed but the true one it is silent, since not every audio driver can change speed."""

    def __init__(self) -> None:
        self._sounding: list[Sound] = []
        self._leaps = 0

    def follow(self, sounds: Iterable[Sound], playhead: Playhead) -> Changes:
        audible, now = playhead.playing and not playhead.held and playhead.speed == 1, playhead.time
        due = [sound for sound in sounds if audible and sound.time <= now < sound.end]
        in_step = [sound for sound in self._sounding if sound in due and playhead.leaps == self._leaps]
        stop = [sound for sound in self._sounding if sound not in in_step]
        self._sounding, self._leaps = due, playhead.leaps
        return Changes(stop, {sound: now - sound.time for sound in due if sound not in in_step})
