"""Writing files so that a failure or Ctrl-C leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if str(error.filename) == str(scratch):  # a name that the user has never heard of
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):  # it is gone, or could never be made
            scratch.unlink()


def write_file(path: Path, content: bytes | str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def check_writable(path: Path) -> None:
    """Fails now as `replacing` would later, for work that cannot be done again."""
    with suppress(_OnlyTryingError), replacing(path) as scratch:
        scratch.touch()
        raise _OnlyTryingError


class _OnlyTryingError(Exception):
    pass
