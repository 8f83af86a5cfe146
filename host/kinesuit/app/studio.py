"""What the studio keeps outside a take's own files."""

import os
import tempfile
import time
from pathlib import Path

from kinesuit.coach.exercise import Kind, library
from kinesuit.errors import KinesuitError
from kinesuit.folders import data_folder
from kinesuit.studio import lessons
from kinesuit.studio.document import Document


def has_exercise(name: str) -> bool:
    return bool(name) and (library.user_folder() / f"{library.id_for(name)}.toml").exists()


def save_exercise(document: Document, name: str, kind: Kind, replace: bool) -> Path:
    """Of the range that plays."""
    exercise = lessons.exercise(document.take, document.playhead.first, document.playhead.last, name, kind)
    return library.save(exercise, replace=replace)


def rescue(document: Document) -> Path | None:
    """Keep an unsaved take when there is no time to ask, as on Ctrl-C. Returns where."""
    if not document.unsaved:
        return None
    for lost in [sound for sound in document.take.sounds if not sound.path.is_file()]:
        document.remove(lost)
    # Logging out stops every open studio in the same second.
    name = f"unsaved-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.bvh"
    try:
        document.save(data_folder() / "takes" / name)
    except (KinesuitError, OSError):
        document.save(Path(tempfile.mkdtemp(prefix="kinesuit-")) / name)
    return document.path
