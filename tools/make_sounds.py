"""Synthesise everything in host/kinesuit/assets/sounds: cues on a soft bell, and Snake's effects and tune."""

from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from kinesuit.formats.files import replacing

FOLDER = Path(__file__).resolve().parents[1] / "host" / "kinesuit" / "assets" / "sounds"
RATE = 22_050
PEAK = 0.5

# MIDI notes, the seconds from one to the next, and the seconds for which each rings.
CUES = {
    "confirm": ((76, 83), 0.09, 0.6),
    "tick": ((69,), 0.0, 0.15),
    "go": ((69, 81), 0.0, 0.5),
    "warning": ((62, 58), 0.16, 0.35),
    "complete": ((72, 76, 79, 84), 0.11, 0.8),
}

EIGHTH = 0.24  # seconds
BASS = (45, 41, 48, 43, 45, 41, 43, 40)  # a note a bar
_BARS = (
    (69, 0, 72, 76, 0, 74, 72, 0),
    (69, 0, 0, 72, 0, 69, 65, 0),
    (67, 0, 72, 76, 0, 79, 76, 0),
    (74, 0, 0, 71, 0, 67, 0, 0),
    (69, 0, 72, 76, 0, 81, 79, 76),
    (77, 0, 0, 76, 0, 72, 69, 0),
    (71, 0, 74, 79, 0, 77, 74, 0),
    (76, 0, 0, 71, 0, 68, 0, 0),
)
MELODY = [note for bar in _BARS for note in bar]  # 0 is a rest


def bell(note: int, seconds: float) -> NDArray[np.float64]:
    time = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time
    # Higher partials die sooner. The short attack and the fade to nothing keep clicks out.
    partials = [np.sin(n * phase) * np.exp(-4 * n * time / seconds) / n**2 for n in (1, 2, 3, 4)]
    return np.asarray(np.sum(partials, axis=0) * np.minimum(time / 0.004, 1) * (1 - time / seconds))


def cue(notes: tuple[int, ...], spacing: float, seconds: float) -> NDArray[np.float64]:
    step, last = round(spacing * RATE), len(notes) - 1
    mix = np.sum(
        [np.pad(bell(note, seconds), (n * step, (last - n) * step)) for n, note in enumerate(notes)], 0
    )
    return np.asarray(mix * PEAK / np.abs(mix).max())


def sweep(first: float, last: float, seconds: float, brightness: float = 0.0) -> NDArray[np.float64]:
    """A glide between two MIDI notes. `brightness`, up to 1, leads from a sine towards a square wave."""
    time = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((first + (last - first) * time / seconds - 69) / 12)) / RATE
    wave = np.sum([np.sin(n * phase) * brightness ** (n // 2) / n for n in (1, 3, 5, 7)], axis=0)
    return np.asarray(wave * np.minimum(time / 0.004, 1) * (1 - time / seconds) ** 1.5)


def hiss(seconds: float) -> NDArray[np.float64]:
    count = round(seconds * RATE)
    # NumPy promises that this older generator's numbers will never change.
    return np.random.RandomState(0).uniform(-1, 1, count) * np.linspace(1, 0, count) ** 4


def mix(
    seconds: float, parts: list[tuple[float, NDArray[np.float64]]], peak: float = PEAK
) -> NDArray[np.float64]:
    """Each part starts at its time. What rings past the end comes round to the start, as a loop needs."""
    total = np.zeros(round(seconds * RATE))
    for start, part in parts:
        np.add.at(total, (round(start * RATE) + np.arange(len(part))) % len(total), part)
    return np.asarray(total * peak / np.abs(total).max())


def tune() -> NDArray[np.float64]:
    """Eight bars in A minor, well under the cues in loudness."""
    parts = []
    for step, note in enumerate(MELODY):
        start, low = step * EIGHTH, BASS[step // 8] + (0, 0, 12, 0, 7, 0, 12, 7)[step % 8]
        parts.append((start, 0.55 * sweep(low, low, EIGHTH, 0.6)))
        parts.append(
            (start, sweep(52, 24, 0.14) if step % 4 == 0 else hiss(0.12) * (0.07, 0.25)[step % 4 == 2])
        )
        if note:
            parts += [(start, 0.5 * bell(note, 0.7)), (start + 3 * EIGHTH, 0.12 * bell(note, 0.7))]
    return mix(len(MELODY) * EIGHTH, parts, PEAK / 2)


def snake_sounds() -> dict[str, NDArray[np.float64]]:
    falling = [(0.2 * n, sweep(note, note - 1, 0.3, 0.7)) for n, note in enumerate((64, 60, 57))]
    return {
        "eat": mix(0.4, [(0, 0.6 * hiss(0.07)), (0.01, sweep(72, 84, 0.1, 0.5)), (0.08, bell(88, 0.3))]),
        "jump": mix(0.3, [(0, sweep(55, 82, 0.3, 0.5))]),
        "land": mix(0.18, [(0, sweep(54, 32, 0.18, 0.4)), (0, 0.2 * hiss(0.1))]),
        "leap": cue((81, 84, 88, 93), 0.05, 0.4),
        "alarm": mix(0.36, [(0, sweep(76, 75, 0.16, 0.9)), (0.17, sweep(70, 69, 0.16, 0.9))]),
        "lose": mix(1.5, [(0, hiss(0.4)), *falling, (0.6, sweep(52, 40, 0.9, 0.7))]),
        "music": tune(),
    }


def main() -> None:
    sounds = {name: cue(*recipe) for name, recipe in CUES.items()}
    sounds |= {f"snake/{name}": samples for name, samples in snake_sounds().items()}
    for name, samples in sounds.items():
        with replacing(FOLDER / f"{name}.wav", keep_earlier=False) as scratch:
            soundfile.write(scratch, samples, RATE, "PCM_16")


if __name__ == "__main__":
    main()
