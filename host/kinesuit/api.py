"""Opening a link from a name."""

from os import PathLike

from kinesuit.errors import KinesuitError
from kinesuit.link.link import Link
from kinesuit.sources.choice import SourceChoice


def connect(source: str | PathLike[str] | None = None, *, firmware: str = "node") -> Link:
    """Open every board that can be found, or the one on a serial port, or play a file in real time.

    A board that is unplugged is awaited.
    A raw recording (`.csv`, `.csv.gz`), or a device's own file, folder or zip, is fed to `firmware`: hub, m7,
    node, or a board's port. A `.bin` file is taken as bytes that a device once sent.
    """
    try:
        return SourceChoice(None if source is None else str(source), firmware).find().open_link()
    except OSError as error:
        raise KinesuitError(f"Cannot read {source}: {error.strerror}") from error
