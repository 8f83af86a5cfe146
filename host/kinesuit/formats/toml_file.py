"""Small TOML files that a person may edit."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import as_key

LARGEST_FILE = 1_000_000

_HOW = 'Write text in "straight quotes", and numbers with a point and no unit, as 1.5.'


def read_toml(path: Path) -> dict[str, Any]:
    """Call it within `naming(path)`."""
    try:
        return tomllib.loads(_text(path))
    except (ValueError, RecursionError) as error:
        raise KinesuitError(f"this is not valid TOML: {error}. {_HOW}") from None


def as_toml(path: Path, values: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """What to write at `path`. A file that is there keeps its comments, and a new one gets these, by key."""
    import tomlkit

    values = {key: value for key, value in values.items() if value != []}
    try:
        document = tomlkit.parse(_text(path).replace("\r\n", "\n"))
    except (KinesuitError, OSError, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.document()
        for key in sorted(values, key=lambda key: isinstance(values[key], dict | list)):
            if key in comments and document:
                document.add(tomlkit.nl())
            for line in comments.get(key, "").splitlines():
                document.add(tomlkit.comment(line))
            document.add(key, values[key])
    else:
        _update(document, values)
    return document.as_string()


def _text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise KinesuitError(f"the file can be up to {LARGEST_FILE // 10**6} MB.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise KinesuitError("this is not UTF-8 text. Save it as UTF-8.") from None


def _update(table: Any, values: Mapping[str, Any]) -> Any:
    """Changes only what differs, so that comments stay by the keys and tables that they speak of."""
    from tomlkit.items import AoT

    spellings = {as_key(key): key for key in table}
    for key in [key for key in table if as_key(key) not in values or spellings[as_key(key)] != key]:
        del table[key]
    for key, value in values.items():
        before = table.get(key := spellings.get(key, key))
        if isinstance(before, dict) and isinstance(value, dict):
            if list(map(as_key, before)) != list(value):  # their order may mean something
                _update(before, {})
            _update(before, value)
        elif isinstance(before, list) and isinstance(value, list):
            unused = list(before) if isinstance(before, AoT) else []
            table[key] = AoT([_update(_take_twin(unused, item), item) for item in value])
        elif before != value:
            table[key] = value
    return table


def _take_twin(tables: list[Any], values: Mapping[str, Any]) -> Any:
    """The table that these values were read from, as far as a name or a time shows."""
    import tomlkit

    for key in ("name", "time"):
        for place, table in enumerate(tables):
            if any(as_key(spelt) == key and value == values.get(key) for spelt, value in table.items()):
                return tables.pop(place)
    return tomlkit.table()
