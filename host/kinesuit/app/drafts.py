"""Takes that have no name yet, kept on the disk so that nothing short of the user's word loses one."""

import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from kinesuit.folders import data_folder
from kinesuit.motion.bvh import marks_path

_PREFIX = "unsaved-"


class Draft:
    """A file in `takes/`. A lock, which the system drops on a kill, shows that it is still in use."""

    def __init__(self, path: Path | None = None) -> None:
        name = f"{_PREFIX}{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}.bvh"
        self.path = path or _folder() / name
        self._lock = FileLock(self.path.with_name(f".{self.path.stem}.lock"), timeout=0, thread_local=False)

    def claim(self) -> Path:
        """Raises OSError if another program has it."""
        if not self._lock.is_locked:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.acquire()
        return self.path

    def close(self) -> None:
        if self._lock.is_locked:
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def clear(self) -> None:
        """Its sounds stay, since undo may bring back a mark that plays one."""
        if self._lock.is_locked:
            self.path.unlink(missing_ok=True)
            marks_path(self.path).unlink(missing_ok=True)

    def delete(self) -> None:
        if self._lock.is_locked:
            self.clear()
            shutil.rmtree(self.path.with_suffix(".sounds"), ignore_errors=True)
            self.close()


def left_behind() -> list[Draft]:
    """Those that no running program has, the newest first."""
    drafts = []
    for path in sorted(_folder().glob(f"{_PREFIX}*.bvh"), reverse=True):
        with suppress(OSError):
            (draft := Draft(path)).claim()
            draft.close()
            drafts.append(draft)
    return drafts


def _folder() -> Path:
    return data_folder() / "takes"
