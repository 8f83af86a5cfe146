"""An author's own recordings. They are checked when the exercise is read, and not during a lesson."""

import io
from pathlib import Path

from kinesuit.errors import KinesuitError, naming

SOUND_SUFFIXES = (".wav", ".ogg", ".flac", ".mp3")
LARGEST_SOUND = 10_000_000
LONGEST_SOUND_SECONDS = 120


def read_sound(path: Path) -> bytes:
    with naming(path), path.open("rb") as file:
        content = file.read(LARGEST_SOUND + 1)
    check_sound(path.name, content)
    return content


def check_sound(name: str, content: bytes) -> None:
    if not (name.lower().endswith(SOUND_SUFFIXES) and 0 < _seconds(content) <= LONGEST_SOUND_SECONDS):
        raise KinesuitError(
            f"sound {name} must be a WAV, Ogg, FLAC or MP3 recording "
            f"of up to {LONGEST_SOUND_SECONDS} s and {LARGEST_SOUND // 10**6} MB."
        )


def _seconds(content: bytes) -> float:
    import soundfile

    try:
        return float(soundfile.info(io.BytesIO(content)).duration) if len(content) <= LARGEST_SOUND else 0
    except soundfile.SoundFileError:
        return 0
