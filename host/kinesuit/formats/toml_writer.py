"""Writing TOML. Reading is apart from it, since tomlkit is slow to load and to parse with."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import as_key
from kinesuit.formats.toml_file import toml_text

_Comments = list[Any]


def as_toml(path: Path, values: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """What to write at `path`. A file that is there keeps its comments, and a new one gets these, by key."""
    values = {key: value for key, value in values.items() if value != []}
    for key, table in values.items():
        if isinstance(table, dict):
            values[key] = {name: _inline(value) for name, value in table.items()}
    # Where there is no file, or it is not TOML before or after the changes, a new one takes its place.
    with suppress(KinesuitError, OSError, TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(toml_text(path).rstrip() + "\n")
        _update(document, values)
        tomllib.loads(text := document.as_string())
        return text
    document = tomlkit.document()
    for key in sorted(values, key=lambda key: isinstance(values[key], dict | list)):
        if key in comments and document:
            document.add(tomlkit.nl())
        for line in comments.get(key, "").splitlines():
            document.add(tomlkit.comment(line))
        document.add(key, values[key])
    return document.as_string()


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _update(table: Any, values: Mapping[str, Any]) -> None:
    """Changes only what differs, so that comments stay by the keys and tables that they speak of."""
    spellings = {as_key(key): key for key in table}
    for key in [key for key in table if as_key(key) not in values or spellings[as_key(key)] != key]:
        del table[key]
    for key, value in values.items():
        before = table.get(key := spellings.get(key, key))
        if isinstance(before, Table) and isinstance(value, dict):
            tail = _take_tail(before)
            if list(map(as_key, before)) != list(value):  # their order may mean something
                _update(before, {})
            _update(before, value)
            before.value.body.extend(tail)
        elif isinstance(before, AoT) and isinstance(value, list):
            _update_each(before, value)
        elif before != value or isinstance(value, dict):
            table[key] = value


def _update_each(tables: AoT, values: list[dict[str, Any]]) -> None:
    heads: list[_Comments] = [[], *map(_take_tail, tables)]
    end = heads.pop()
    unused = list(zip(tables, heads, strict=True))
    tables.clear()
    for each in values:
        table, head = _take_twin(unused, each)
        _update(table, each)
        (tables[-1] if tables else table).value.body.extend(head)
        tables.append(table)
    tables[-1].value.body.extend(end)


def _take_tail(table: Table) -> _Comments:
    """To tomlkit, comments above a heading are the end of the table before."""
    body, tail = table.value.body, []
    while body and body[-1][0] is None:
        tail.append(body.pop())
    return tail[::-1]


def _take_twin(tables: list[tuple[Table, _Comments]], values: Mapping[str, Any]) -> tuple[Table, _Comments]:
    """The table that these values were read from, as far as a name or a time shows."""
    for key in ("name", "time"):
        for place, (table, _) in enumerate(tables):
            if any(as_key(spelt) == key and value == values.get(key) for spelt, value in table.items()):
                return tables.pop(place)
    return tomlkit.table(), []
