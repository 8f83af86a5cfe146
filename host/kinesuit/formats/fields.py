"""Checking a table that a person typed or a stranger sent. Every error names the key and what it takes.

A table is a `msgspec.Struct` whose fields each carry a rule, as in `hold: Annotated[float, number(0, 60)]`.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta

from kinesuit.errors import KinesuitError, naming

_Table = TypeVar("_Table", bound=msgspec.Struct)
_NO_CONTROLS = "^[^\\x00-\\x1f\\x7f-\\x9f\\ud800-\\udfff]*$"
_fields_of = cache(msgspec.structs.fields)


def as_key(text: str) -> str:
    """Letter case does not matter, and a space or hyphen is as good as an underscore."""
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word[:60], known, 1)
    return f" Did you mean {close[0]}?" if close else ""


def number(least: float, most: float) -> Meta:
    return Meta(ge=least, le=most, description=f"a number from {least:g} to {most:g}, without quotes")


def count(most: int) -> Meta:
    return Meta(ge=1, le=most, description=f"a whole number from 1 to {most}")


def version(newest: int) -> Meta:
    """As a table's first field, it is checked before any key that a later format may have changed."""
    return Meta(ge=1, le=newest, description=f"up to {newest}. Update Kinesuit if the file is newer")


def text(longest: int, shortest: int = 1) -> Meta:
    """It is put on one line, however it was wrapped."""
    wanted = f"{shortest} to {longest} characters in quotes, with no control character"
    return Meta(min_length=shortest, max_length=longest, pattern=_NO_CONTROLS, description=wanted)


def file_name(longest: int) -> Meta:
    wanted = "a file's name in quotes, with no control character. In a path, write / for \\"
    return Meta(min_length=1, max_length=longest, pattern=_NO_CONTROLS, description=wanted)


def one_of(options: Collection[str]) -> Meta:
    return Meta(description=f"one of: {', '.join(options)}", extra={as_key(each): each for each in options})


def tables(most: int) -> Meta:
    return Meta(max_length=most, description=f"up to {most} tables, each headed in [[double brackets]]")


def keyed(table: object) -> dict[str, Any]:
    """With each key as `as_key` spells it."""
    if not isinstance(table, dict):
        raise KinesuitError("this must be a table of keys and values.")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if as_key(key) in values:
            raise KinesuitError(f"{key!r:.60} is given twice.")
        values[as_key(key)] = value
    return values


def checked(table: object, kind: type[_Table]) -> _Table:
    given, fields = keyed(table), {field.name: field for field in _fields_of(kind)}
    values = {key: _field(key, given[key], *get_args(fields[key].type)) for key in fields if key in given}
    for key in given:
        if key not in fields:
            raise KinesuitError(f"{key!r:.60} is not a key here.{suggestion(key, fields)}")
    for key, field in fields.items():
        if field.required and key not in given:
            raise KinesuitError(f"{key} is missing.")
    return kind(**values)


def check(key: str, value: object, kind: Any, rule: Meta) -> Any:
    """One value, for a rule that depends on the rest of the file."""
    if isinstance(value, str) and rule.pattern:
        value = " ".join(value.split())
    try:
        if rule.extra is not None:
            value = rule.extra[as_key(value) if isinstance(value, str) else ""]
        # A whole number may be written 2.0.
        return msgspec.convert(value, Annotated[kind, rule], strict=kind is not int)
    except (ValueError, KeyError):
        raise KinesuitError(f"{key} must be {rule.description}.") from None


def _field(key: str, value: object, kind: Any, rule: Meta) -> Any:
    if get_origin(kind) is not list:
        return check(key, value, kind, rule)
    items = []
    for place, item in enumerate(check(key, value, list, rule), 1):
        with naming(f"{key} {place}"):
            items.append(checked(item, *get_args(kind)))
    return items


class Fields:
    """A method with no default needs its key. `place` starts each error, such as "pose 2: "."""

    def __init__(self, table: object, place: str = "") -> None:
        self._place = place
        if not isinstance(table, dict):
            raise self.error("this must be a table of keys and values.")
        self._values: dict[str, object] = {}
        for key, value in table.items():
            if as_key(key) in self._values:
                raise self.error(f"{key!r:.60} is given twice.")
            self._values[as_key(key)] = value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def error(self, problem: str) -> KinesuitError:
        return KinesuitError(self._place + problem)

    def allow(self, *known: str) -> None:
        for key in self._values:
            if key not in known:
                raise self.error(f"{key!r:.60} is not a key here.{suggestion(key, known)}")

    def number(self, key: str, least: float, most: float, default: float | None = None) -> float:
        value = self._get(key, default)
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise self.error(f"{key} must be a number from {least:g} to {most:g}, without quotes.")
        return float(value)

    def count(self, key: str, most: int, default: int | None = None) -> int:
        value = self.number(key, 1, most, default)
        if not value.is_integer():
            raise self.error(f"{key} must be a whole number.")
        return int(value)

    def text(self, key: str, longest: int, default: str | None = None) -> str:
        """On one line, however it was wrapped."""
        value = self._get(key, default)
        text = " ".join(value.split()) if isinstance(value, str) else None
        if text is None or len(text) > longest or not (text or default == ""):
            raise self.error(f"{key} must be 1 to {longest} characters of text, in quotes.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise self.error(f"{key} contains a control character. In a path, write / for \\.")
        return text

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        value = self._get(key, default)
        for option in options:
            if isinstance(value, str) and as_key(value) == as_key(option):
                return option
        raise self.error(f"{key} must be one of: {', '.join(options)}.")

    def is_table(self, key: str) -> bool:
        return isinstance(self._values.get(key), dict)

    def table(self, key: str) -> "Fields":
        return Fields(self._get(key, None), f"{self._place}{key}: ")

    def tables(self, key: str, most: int) -> list["Fields"]:
        tables = self._get(key, [])
        if not isinstance(tables, list) or len(tables) > most:
            raise self.error(f"there can be up to {most} of {key}, each headed [[{key}]].")
        return [Fields(table, f"{self._place}{key} {n}: ") for n, table in enumerate(tables, 1)]

    def _get(self, key: str, default: object) -> object:
        value = self._values.get(key, default)
        if value is None:
            raise self.error(f"{key} is missing.")
        return value
