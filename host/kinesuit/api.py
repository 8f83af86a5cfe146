"""Opening a link or a body from a name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING

from kinesuit.errors import KinesuitError
from kinesuit.link.link import Link
from kinesuit.motion import SHORTEST, STANDARD_HEIGHT, TALLEST
from kinesuit.sources.choice import SourceChoice

if TYPE_CHECKING:
    from kinesuit.sources.live_body import LiveBody


def connect(source: str | PathLike[str] | None = None, *, firmware: str = "node") -> Link:
    """Open every board that can be found, or the one on a serial port, or play a file in real time.

    A board that is unplugged is awaited.
    A raw recording (`.csv`, `.csv.gz`), or a device's own file, folder or zip, is fed to `firmware`: hub, m7,
    node, or a board's port. A `.bin` file is taken as bytes that a device once sent.
    """
    with _reading(source):
        return SourceChoice(None if source is None else str(source), firmware).find().open_link()


def connect_body(
    source: str | PathLike[str] | None = None,
    *,
    firmware: str = "node",
    height: float = STANDARD_HEIGHT,
    tell: Callable[[str], object] | None = None,
) -> "LiveBody":
    """The body of a wearer of `height` metres, from anything that `--source` takes.

    The words that guide them through calibration go to `tell`, or else to standard error.
    """
    from kinesuit.sources.live_body import Listener, LiveBody

    if not SHORTEST <= height <= TALLEST:
        raise KinesuitError(f"The height must be from {SHORTEST} to {TALLEST} metres.")
    name, listener = None if source is None else str(source), Listener(tell)
    with _reading(source):
        return LiveBody(
            SourceChoice(name, firmware, observer=listener, height=height).find().open(), listener
        )


@contextmanager
def _reading(source: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KinesuitError(f"Cannot read {source}: {error.strerror}") from error
