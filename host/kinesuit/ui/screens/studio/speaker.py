"""Plays a take's sounds in step with the playhead."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.studio.playhead import Playhead
from kinesuit.studio.soundtrack import Soundtrack
from kinesuit.studio.take import Sound
from kinesuit.ui.audio import sound


class Speaker:
    def __init__(self) -> None:
        self._soundtrack = Soundtrack()
        self._decoded: dict[Path, sound.SoundClip] = {}
        self._playing: dict[Sound, sound.SoundClip] = {}

    def load(self, path: Path) -> float:
        """Decode a file, which is too slow to do at its cue. Returns its seconds."""
        self._decoded[path] = sound.SoundClip(path)
        return self._decoded[path].duration

    def load_all(self, sounds: Iterable[Sound]) -> list[str]:
        """Returns what is wrong with those that will be silent."""
        problems = []
        for path in {each.path for each in sounds} - self._decoded.keys():
            try:
                self.load(path)
            except KinesuitError as error:
                problems.append(str(error))
        return problems

    def can_play(self, each: Sound) -> bool:
        return each.path in self._decoded

    def follow(self, sounds: Iterable[Sound], playhead: Playhead) -> None:
        stop, start = self._soundtrack.follow(filter(self.can_play, sounds), playhead)
        for each in stop:
            self._playing.pop(each).stop()
        for each, offset in start.items():
            # A copy shares the samples, and lets one file overlap itself.
            self._playing[each] = copy(self._decoded[each.path])
            self._playing[each].play(offset)
