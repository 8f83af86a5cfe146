"""The text files of an export, whether it is one file, a folder or a zip."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from kinesuit.errors import KinesuitError
from kinesuit.formats.spreadsheet import text_lines
from kinesuit.link.recording.lines import LONGEST_LINE, Tell, written_lines

MOST_ENTRIES = 2000
MOST_LINES = 4_000_000
METADATA = "metadata"
_DEEPEST = 4
_TABLES = (".csv", ".txt", ".tsv", ".csv.gz")

Lines = Generator[str, None, None]


@dataclass(frozen=True)
class ExportedFile:
    place: PurePosixPath
    """From the folder or zip that was given, whose own name comes first, or from a lone file's folder."""
    size: int
    lines: Callable[[Tell], Lines]

    @property
    def stem(self) -> str:
        return PurePosixPath(self.place.name.removesuffix(".gz")).stem


def files_of(path: Path) -> list[ExportedFile]:
    root = PurePosixPath(path.resolve().name)
    if path.is_dir():
        entries = list(islice(_entries(path, _DEEPEST), MOST_ENTRIES + 1))
        _check_count(len(entries))
        places = {entry: root / entry.relative_to(path).as_posix() for entry in sorted(entries)}
        loose = [
            _on_disk(entry, place) for entry, place in places.items() if _is_table(place) and entry.is_file()
        ]
        # Beside loose files, a zip is usually the one that they came out of.
        zips = (_zipped(entry, place) for entry, place in places.items() if place.suffix.lower() == ".zip")
        files = loose or list(islice((file for members in zips for file in members), MOST_ENTRIES + 1))
        _check_count(len(files))
        return files
    if path.suffix.lower() == ".zip":
        return _zipped(path, root)
    folder, metadata = PurePosixPath(path.resolve().parent.name), path.with_name("Metadata.csv")
    beside = [metadata] if metadata.is_file() and metadata != path else []
    return [_on_disk(file, folder / file.name) for file in (path, *beside)]


def _entries(folder: Path, depth: int) -> Iterator[Path]:
    for entry in folder.iterdir():
        if not entry.name.startswith("."):
            yield entry
            if depth > 1 and entry.is_dir():
                yield from _entries(entry, depth - 1)


def _check_count(count: int) -> None:
    if count > MOST_ENTRIES:
        raise KinesuitError(f"it has more than the limit of {MOST_ENTRIES:,} files. Give one recording.")


def _is_table(place: PurePosixPath) -> bool:
    """macOS puts a hidden twin of each file into a zip."""
    return place.name.lower().endswith(_TABLES) and not place.name.startswith(".")


def _on_disk(path: Path, place: PurePosixPath) -> ExportedFile:
    return ExportedFile(place, path.stat().st_size, partial(written_lines, path, MOST_LINES))


def _zipped(path: Path, place: PurePosixPath) -> list[ExportedFile]:
    with _opened(path) as archive:
        members = archive.infolist()
    _check_count(len(members))
    files = (
        ExportedFile(
            place.with_name(place.stem) / member.filename.lstrip("/"),
            member.file_size,
            partial(_member_lines, path, member),
        )
        for member in members
    )
    return sorted((file for file in files if _is_table(file.place)), key=lambda file: file.place)


def _member_lines(path: Path, member: zipfile.ZipInfo, _: Tell) -> Lines:
    with (
        _opened(path) as archive,
        io.TextIOWrapper(archive.open(member), "utf-8-sig", errors="replace", newline="") as text,
    ):
        yield from text_lines(text, MOST_LINES, LONGEST_LINE)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError) as error:
        raise KinesuitError(
            "the zip is damaged, or has a password. Export it again, or unpack it."
        ) from error
