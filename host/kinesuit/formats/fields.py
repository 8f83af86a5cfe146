"""Checking a table that a person typed or a stranger sent. Every error names the key and what it takes.

A table is a `msgspec.Struct` whose fields each carry a rule, as in `hold: Annotated[float, number(0, 60)]`.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection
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
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().casefold())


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
    if get_origin(kind) is not list or get_args(kind) == (Any,):
        return check(key, value, kind, rule)
    items = []
    for place, item in enumerate(check(key, value, list, rule), 1):
        with naming(f"{key} {place}"):
            items.append(checked(item, *get_args(kind)))
    return items
