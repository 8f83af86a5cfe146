"""CSV files that are safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kinesuit.formats.files import replacing

_FORMULA_STARTS = ("=", "+", "-", "@")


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
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]], semicolons: bool = False
) -> None:
    """Text and numbers. All text is quoted, so that no other list separator can start a cell inside it.

    With `semicolons`, those part the cells and numbers have decimal commas, as much of Europe's Excel wants.
    """

    def written(cell: str | float | None) -> str | float | None:
        if isinstance(cell, str):
            return as_text(cell)
        return str(cell).replace(".", ",") if semicolons and isinstance(cell, float) else cell

    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(
            file, delimiter=";" if semicolons else ",", quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
        )
        writer.writerow(header)
        writer.writerows(map(written, row) for row in rows)
