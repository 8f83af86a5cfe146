"""From one file to another: a motion to raw samples, and raw samples to what firmware sends."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import check_apart
from kinesuit.link.firmware.replay_files import NAMES, replay_to_folder
from kinesuit.link.recording import recording_name
from kinesuit.link.recording.stored import StoredRecording
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.link.settings import Settings
from kinesuit.motion.body import guided_movement
from kinesuit.motion.humanoid import load_motion
from kinesuit.motion.making.sequence import after_lead_in
from kinesuit.observer import NOBODY, Observer
from kinesuit.sim.mishap import Mishap
from kinesuit.sim.troubles import samples_of, troubled
from kinesuit.sim.wearer import Imus, VirtualSuit
from kinesuit.sources.kinds.recording import counted

_LONGEST_HOURS = 4


def simulate(
    file: Path, out: Path, sensors: Iterable[str], seed: int, troubles: Iterable[str] = (), **imus: Any
) -> tuple[float, float]:
    """`imus` are fields of `Imus`. Returns the seconds at which the file's own motion starts and ends."""
    check_apart([out], [file])
    segments = [*dict.fromkeys(map(Segment, sensors))] or STANDARD_SEGMENTS
    mishaps = list(map(Mishap.named, troubles))
    motion = load_motion(file)
    if motion.frame_time > 1 or motion.duration > _LONGEST_HOURS * 3600:
        raise KinesuitError(
            f"{file} lasts {motion.duration:g} s, with frames {motion.frame_time:g} s apart. "
            f"The limits are {_LONGEST_HOURS} hours and 1 s. Is its Frame Time in seconds?"
        )
    whole = after_lead_in(guided_movement("standing", segments), motion)
    suit = VirtualSuit(segments, Imus(**imus), seed)
    write_recording(
        out, samples_of(troubled(suit.record(whole).feed(), suit, mishaps)), suit.imus.magnetometer
    )
    return whole.duration - motion.duration, whole.duration


def replay(
    files: Sequence[Path], out: Path, firmware: str, settings: Settings, observer: Observer = NOBODY
) -> Iterator[tuple[Path, int, int]]:
    """Yields each recording's folder, and its numbers of orientations and of jumps."""
    folders: dict[Path, Path] = {}
    for file in files:
        folder = out / recording_name(file)
        if folders.setdefault(folder, file) != file:
            raise KinesuitError(f"{folders[folder]} and {file} would both be written to {folder}.")
    check_apart([path for folder in folders for name in NAMES if (path := folder / name).exists()], files)
    check_apart(folders, files)
    for folder, file in folders.items():
        recording = StoredRecording(file)
        with observer.progress(file.name, recording.rows) as advance:
            counts = replay_to_folder(counted(recording.feed(), advance), firmware, settings, folder)
        yield folder, *counts
