"""Tables: read as people and spreadsheets really save them, and written so that they are safe to open."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO

from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import as_key
from kinesuit.formats.files import replacing

SAVE_AS = "Save it as CSV UTF-8."

_FORMULA_STARTS = ("=", "+", "-", "@")
_TITLE_LINES = 100


def text_lines(file: IO[str], most: int, longest: int) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(longest), ""), 1):
        if "\0" in line:
            raise KinesuitError(f"this is a workbook, or is not UTF-8 text. {SAVE_AS}")
        if len(line) == longest:
            raise KinesuitError(f"line {number} is longer than the limit of {longest} characters.")
        if number > most:
            raise KinesuitError(f"it has more than the limit of {most:,} lines.")
        yield line


class NoHeaderError(KinesuitError):
    """It is not the kind of table that was looked for."""


class Table:
    """The rows under a header, wherever near the top that is and whatever parts its cells."""

    def __init__(
        self, lines: Iterator[str], rate: Callable[[set[str]], int], wanted: str, separators: str = ",;\t|"
    ) -> None:
        """The header is the first line whose cells, as keys, `rate` puts highest, and above 0."""
        top = list(islice(lines, _TITLE_LINES))
        ratings = {
            (line, separator): rate({as_key(cell.strip().strip('"')) for cell in text.split(separator)})
            for line, text in enumerate(top, 1)
            for separator in separators
        }
        if not any(ratings.values()):
            raise NoHeaderError(f"it has no header row near its top. That should have: {wanted}.")
        self.line, self.separator = max(ratings, key=ratings.__getitem__)
        """The header's line, from 1."""
        self.title = top[: self.line - 1]
        self.rows = self._rows(chain(top[self.line - 1 :], lines))
        """The line on which each starts, and its cells."""
        self.headings = [heading.strip() for heading in next(self.rows)[1]]

    def _rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        reader, line = csv.reader(lines, delimiter=self.separator, skipinitialspace=True), self.line
        try:
            for cells in reader:
                yield line, cells
                line = self.line + reader.line_num
        except csv.Error as error:
            raise KinesuitError(f"line {line}: {error}.") from None


def as_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))
    return f"'{cell}" if risky else cell


def write_columns(path: Path, columns: Mapping[str, Iterable[float]], decimals: int) -> None:
    """A header of names, then a row of numbers for each item of the columns."""
    # Excel needs a byte-order mark to show accents, but the mark trips simple scripts.
    encoding = "utf-8" if all(map(str.isascii, columns)) else "utf-8-sig"
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        # Where the list separator is a semicolon, an unquoted one would start a new cell.
        risky = any(separator in name for name in columns for separator in ";\t")
        header = csv.writer(file, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL, lineterminator="\n")
        header.writerow(map(as_text, columns))
        row_format = ",".join([f"{{:z.{decimals}f}}"] * len(columns)) + "\n"
        file.writelines(row_format.format(*row) for row in zip(*columns.values(), strict=True))


def write_rows(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[str | float | None]],
    semicolons: bool = False,
    *,
    private: bool = False,
) -> None:
    """Text and numbers. All text is quoted, so that no other list separator can start a cell inside it.

    With `semicolons`, those part the cells and numbers have decimal commas, as much of Europe's Excel wants.
    """

    def written(cell: str | float | None) -> str | float | None:
        if isinstance(cell, str):
            return as_text(cell)
        return str(cell).replace(".", ",") if semicolons and isinstance(cell, float) else cell

    with (
        replacing(path, private=private) as scratch,
        scratch.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(
            file, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
        )
        writer.writerow(header)
        writer.writerows(map(written, row) for row in rows)
