"""Writing TOML. Reading is apart from it, since tomlkit is slow to load and to parse with."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import as_key
from kinesuit.formats.toml_file import toml_text


def as_toml(path: Path, values: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """What to write at `path`. A file that is there keeps its comments, and a new one gets these, by key."""
    values = {key: value for key, value in values.items() if value != []}
    for key, table in values.items():
        if isinstance(table, dict):
            values[key] = {name: _inline(value) for name, value in table.items()}
    try:
        document = tomlkit.parse(toml_text(path).replace("\r\n", "\n"))
    except (KinesuitError, OSError, TOMLKitError):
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


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _update(table: Any, values: Mapping[str, Any]) -> Any:
    """Changes only what differs, so that comments stay by the keys and tables that they speak of."""
    spellings = {as_key(key): key for key in table}
    for key in [key for key in table if as_key(key) not in values or spellings[as_key(key)] != key]:
        del table[key]
    for key, value in values.items():
        before = table.get(key := spellings.get(key, key))
        if isinstance(before, Table) and isinstance(value, dict):
            if list(map(as_key, before)) != list(value):  # their order may mean something
                _update(before, {})
            _update(before, value)
        elif isinstance(before, list) and isinstance(value, list):
            unused = list(before) if isinstance(before, AoT) else []
            table[key] = AoT([_update(_take_twin(unused, item), item) for item in value])
        elif before != value or isinstance(value, dict):
            table[key] = value
    return table


def _take_twin(tables: list[Any], values: Mapping[str, Any]) -> Any:
    """The table that these values were read from, as far as a name or a time shows."""
    for key in ("name", "time"):
        for place, table in enumerate(tables):
            if any(as_key(spelt) == key and value == values.get(key) for spelt, value in table.items()):
                return tables.pop(place)
    return tomlkit.table()
