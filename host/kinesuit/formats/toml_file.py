"""Reading a small TOML file that a person may have edited."""

import tomllib
from pathlib import Path
from typing import Any

from kinesuit.errors import KinesuitError

LARGEST_FILE = 1_000_000

_HOW = 'Write text in "straight quotes", and numbers with a point and no unit, as 1.5.'


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise KinesuitError(f"{path}: the file can be up to {LARGEST_FILE // 10**6} MB.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise KinesuitError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise KinesuitError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise KinesuitError(f"{path}: this is not valid TOML: {error}. {_HOW}") from None
