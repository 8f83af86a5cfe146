"""Short clips. With no sound device, pyglet's silent driver takes them."""

import io
from functools import lru_cache
from pathlib import Path

import pyglet
import soundfile

from kinesuit.errors import KinesuitError

LONGEST_SECONDS = 20 * 60
MOST_SAMPLES = LONGEST_SECONDS * 48_000 * 2

_FOLDER = Path(__file__).parents[2] / "assets" / "sounds"
CONFIRM = _FOLDER / "confirm.wav"
TICK = _FOLDER / "tick.wav"
GO = _FOLDER / "go.wav"
WARNING = _FOLDER / "warning.wav"
COMPLETE = _FOLDER / "complete.wav"


class SoundClip:
    """A WAV, Ogg, FLAC or MP3 file. pyglet alone reads only WAV on every system, so soundfile decodes it."""

    def __init__(self, path: Path) -> None:
        wave = io.BytesIO()
        try:
            with path.open("rb") as file, soundfile.SoundFile(file) as reader:
                if reader.frames * reader.channels > MOST_SAMPLES:
                    raise KinesuitError(
                        f"{path} is too long: keep sounds under {LONGEST_SECONDS // 60} minutes"
                    )
                samples = reader.read(reader.frames, dtype="float32", always_2d=True)[:, :2]
                soundfile.write(wave, samples, reader.samplerate, "PCM_16", format="WAV")
        except soundfile.SoundFileError as error:
            raise KinesuitError(f"{path} is not a WAV, Ogg, FLAC or MP3 sound") from error
        except OSError as error:
            raise KinesuitError(f"{path}: {error.strerror}") from error
        wave.seek(0)
        self.duration: float = len(samples) / reader.samplerate
        self._source = pyglet.media.load("clip.wav", wave, streaming=False)
        self._player: pyglet.media.Player | None = None

    def play(self, start: float = 0.0, *, loop: bool = False) -> None:
        """Play from `start` seconds in, cutting short any earlier play of this clip."""
        self.stop()
        if start < self.duration:
            self._player = pyglet.media.Player()
            self._player.loop = loop
            self._player.queue(self._source)
            self._player.seek(start)
            self._player.play()

    def stop(self) -> None:
        if self._player:
            self._player.pause()
            self._player.delete()
            self._player = None


@lru_cache(maxsize=256)
def bundled(path: Path) -> SoundClip:
    """A clip that never changes on disk, decoded once."""
    return SoundClip(path)


def play(path: Path) -> None:
    bundled(path).play()
