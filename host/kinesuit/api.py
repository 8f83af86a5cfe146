"""Opening a link from a name."""

from os import PathLike
from pathlib import Path

from kinesuit.errors import KinesuitError
from kinesuit.link.link import Link
from kinesuit.link.transports import SavedStream, looks_like_port


def connect(source: str | PathLike[str] | None = None, *, firmware: str = "node") -> Link:
    """Open every board that can be found, or the one on a serial port, or play a file in real time.

    A board that is unplugged is awaited.
    A raw recording (`.csv`, `.csv.gz`) is fed to `firmware`: hub, m7, node, or a board's port. A `.bin` file
    is taken as bytes that a device once sent.
    """
    if source is None or looks_like_port(str(source)):
        from kinesuit.link.merge.discovery import open_boards

        return open_boards(None if source is None else str(source), {})

    # These load numpy, which a program that only reads a board does not need.
    from kinesuit.link.firmware import open_firmware
    from kinesuit.link.recording import is_recording
    from kinesuit.link.recording.injection import FedLink
    from kinesuit.link.recording.reader import read_recording

    path = Path(source)
    if not is_recording(path) and path.suffix.lower() != ".bin":
        raise KinesuitError(
            f"Cannot tell what {str(source)!r} is. Give a board's port, or a file that ends in "
            ".csv, .csv.gz or .bin."
        )
    try:
        if not is_recording(path):
            return Link(SavedStream(path, real_time=True))
        feed = read_recording(path).feed()
    except OSError as error:
        raise KinesuitError(f"Cannot read {path}: {error.strerror}") from error
    return FedLink(open_firmware(firmware), feed, {})
