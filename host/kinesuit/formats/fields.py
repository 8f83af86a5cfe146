"""Reading a table that a person typed or a stranger sent. Every error names the key."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator

from kinesuit.errors import KinesuitError


def as_key(text: str) -> str:
    """Letter case does not matter, and a space or hyphen is as good as an underscore."""
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word[:60], known, 1)
    return f" Did you mean {close[0]}?" if close else ""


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
