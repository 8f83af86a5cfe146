"""Writing a file whole or not at all, without losing the one that had its name."""

import filecmp
import itertools
import logging
import os
import re
import secrets
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path

from kinesuit.errors import KinesuitError

_OWNER_ONLY = 0o600
_SCRATCH_LETTERS = 40

_tell: ContextVar[Callable[[str], object]] = ContextVar("tell", default=logging.getLogger(__name__).warning)


@contextmanager
def replacing(
    path: Path, *, keep_earlier: bool = True, private: bool = False, companions: Sequence[Path] = ()
) -> Iterator[Path]:
    """Yield an empty scratch file that becomes `path` only if the block succeeds.

    A different file of that name is kept under another, along with its `companions`, and the user is told.
    Only Kinesuit's own state does without `keep_earlier`. A `private` file is for its owner's eyes alone.
    """
    if _is_stream(path):
        with blaming(path):
            yield path
        return
    with _scratch(path, private) as scratch:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        target = _real(path)
        with suppress(OSError):  # there is none, it is someone else's, or the disk has no permissions
            if private and target.is_file():
                target.chmod(_OWNER_ONLY)
            elif target.is_file():
                scratch.chmod(stat.S_IMODE(target.stat().st_mode) | _OWNER_ONLY)
        differs = keep_earlier and _holds_something(target) and not _same_bytes(scratch, target)
        with _kept(path, companions) if differs else nullcontext():
            scratch.replace(target)
        _sync_folder(target.parent)


def write_file(path: Path, content: bytes | str, *, keep_earlier: bool = True, private: bool = False) -> None:
    with replacing(path, keep_earlier=keep_earlier, private=private) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def set_aside(paths: Sequence[Path]) -> None:
    """Frees these names. Files that belong together are kept under the same number."""
    taken = [path for path in paths if _holds_something(path)]
    for path, earlier in zip(taken, _earlier_names(taken), strict=True):
        _real(path).rename(earlier)
        _say_kept(path, earlier)


def is_earlier(path: Path) -> bool:
    """Whether it is named as a file that has been set aside."""
    return bool(re.search(r"\.earlier-\d+\.", path.name))


def check_writable(path: Path) -> None:
    """Fails now as `replacing` would later, for work that cannot be done again."""
    if _is_stream(path):
        raise KinesuitError(f"{path} is a device or a pipe. Give the name of a file.")
    with _scratch(path, private=True), suppress(FileNotFoundError):
        path.stat()  # finds a name that is too long


def check_apart(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuses to write a file that is being read, under whatever name or link."""
    for out, source in itertools.product(outputs, inputs):
        if out.exists() and source.exists() and out.samefile(source):
            name = "" if out == source else f", {source}"
            raise KinesuitError(f"{out} is the source{name}, and would be overwritten. Give another name.")


@contextmanager
def notices() -> Iterator[list[str]]:
    """Collects what this thread's writes would say on standard error, for a screen to show."""
    said: list[str] = []
    before = _tell.set(said.append)
    try:
        yield said
    finally:
        _tell.reset(before)


@contextmanager
def blaming(path: Path, *stand_ins: Path) -> Iterator[None]:
    """A full disk's error names no file, and the user has never heard of a scratch one."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or str(error.filename) in map(str, stand_ins)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def _scratch(path: Path, private: bool) -> Iterator[Path]:
    target = _real(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(4)}.{path.name[-_SCRATCH_LETTERS:]}")
    with blaming(path, scratch, target):
        try:
            scratch.touch(_OWNER_ONLY if private else 0o666, exist_ok=False)
            yield scratch
        finally:
            with suppress(OSError):  # it is gone, or could never be made
                scratch.unlink()


@contextmanager
def _kept(path: Path, companions: Sequence[Path]) -> Iterator[None]:
    """Goes around the replacing of `path`."""
    others = [other for other in companions if _holds_something(other)]
    target, (earlier, *other_names) = _real(path), _earlier_names([path, *others])
    try:
        earlier.hardlink_to(target)  # so that at no moment is there no file at the name
    except FileExistsError:
        raise
    except OSError:  # FAT and some network folders have no links
        target.rename(earlier)
    try:
        yield
    except OSError:
        if target.exists():
            earlier.unlink()
        else:
            earlier.rename(target)
        raise
    _say_kept(path, earlier)
    for other, name in zip(others, other_names, strict=True):
        _real(other).rename(name)


def _earlier_names(paths: Sequence[Path]) -> list[Path]:
    """take.bvh becomes take.earlier-1.bvh. The highest number is the newest."""
    places = [(target.parent, *_split(target.name)) for target in map(_real, paths)]
    numbers = [
        int(match[1])
        for folder, stem, ending in places
        for other in folder.iterdir()
        if (match := re.fullmatch(rf"{re.escape(stem)}\.earlier-(\d+){re.escape(ending)}", other.name, re.I))
    ]
    number = max(numbers, default=0) + 1
    return [folder / f"{stem}.earlier-{number}{ending}" for folder, stem, ending in places]


def _split(name: str) -> tuple[str, str]:
    """The ending, which says what opens the file, stays last."""
    doubles = (name[-len(end) :] for end in (".csv.gz", ".marks.toml") if name.lower().endswith(end))
    ending = next(doubles, Path(name).suffix)
    return name.removesuffix(ending), ending


def _say_kept(path: Path, earlier: Path) -> None:
    shown = earlier if path.is_symlink() else path.with_name(earlier.name)
    _tell.get()(f"The earlier {path.name} is kept as {shown}")


def _real(path: Path) -> Path:
    """A symbolic link stays, and leads to the new file."""
    return Path(os.path.realpath(path))


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def _holds_something(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _same_bytes(new: Path, old: Path) -> bool:
    return os.access(old, os.R_OK) and filecmp.cmp(new, old, shallow=False)


def _sync_folder(folder: Path) -> None:
    """Until then, a power cut can undo a renaming. Windows cannot open a folder, and has no need."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
