"""Reading a small TOML file that a person may have edited."""

import tomllib
from pathlib import Path
from typing import Any

from kinesuit.errors import KinesuitError

LARGEST_FILE = 1_000_000

_HOW = 'Write text in "straight quotes", and numbers with a point and no unit, as 1.5.'


def read_toml(path: Path) -> dict[str, Any]:
    """Call it within `naming(path)`."""
    try:
        return tomllib.loads(toml_text(path))
    except (ValueError, RecursionError) as error:
        raise KinesuitError(f"this is not valid TOML: {error}. {_HOW}") from None


def toml_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_FILE + 1)
    except UnicodeDecodeError:
        raise KinesuitError("this is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > LARGEST_FILE:
        raise KinesuitError(f"the file can be up to {LARGEST_FILE // 10**6} MB.")
    return text
