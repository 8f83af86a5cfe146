"""The user's own motion source: `--source FILE.py[:ARGUMENT]` calls that file's `open_source(argument)`."""

import importlib.util
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.motion.pose import Pose
from kinesuit.sources.choice import Origin
from kinesuit.sources.source import Actor, MotionSource, Update

_MODULE = "kinesuit_plug_in"


class PlugIn(Origin):
    def open(self, actor: Actor | None = None, ready: bool = False) -> MotionSource:
        file, argument = re.findall(r"(.+?\.py)(?::(.*))?$", self.name, re.IGNORECASE)[0]
        return _load(Path(file), argument)


def _load(path: Path, argument: str) -> MotionSource:
    if not path.is_file():
        raise KinesuitError(f"There is no plug-in at {path}.")
    loader = SourceFileLoader(_MODULE, str(path))
    specification = importlib.util.spec_from_loader(_MODULE, loader)
    assert specification
    # Dataclasses look their module up by name.
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(specification)
    with _blaming(path):
        loader.exec_module(module)
        source = module.open_source(argument) if hasattr(module, "open_source") else None
    if not isinstance(source, MotionSource):
        raise KinesuitError(f"{path} must define open_source(argument), returning a kinesuit.MotionSource.")
    return _Guarded(source, path)


class _Guarded(MotionSource):
    def __init__(self, source: MotionSource, path: Path) -> None:
        self.label, self.simulated = source.label or path.name, source.simulated
        self._source, self._path = source, path
        for order in ("calibrate", "adapt", "recentre", "close"):
            setattr(self, order, _blaming(path)(getattr(source, order)))

    def read(self, now: float) -> Update:
        with _blaming(self._path):
            update = self._source.read(now)
        listed = isinstance(update, Update) and isinstance(update.poses, list | tuple)
        if listed and all(isinstance(pose, Pose) for pose in update.poses):
            return update
        raise KinesuitError(f"{self._path}: read must return a kinesuit.Update, with a list of poses.")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Whatever a plug-in raises becomes a message that names its line."""
    try:
        yield
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        kind = "" if isinstance(error, KinesuitError) else f"{type(error).__name__}: "
        raise KinesuitError(f"{place}: {kind}{error}") from error
