"""The kinds of value that arguments and options take."""

import re
from datetime import date, datetime
from pathlib import Path

import click

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, min_open=True)


def one_of(*words: str) -> "click.Choice[str]":
    return click.Choice(words, case_sensitive=False)


def check_suffix(path: Path | None, option: str, *suffixes: str) -> None:
    if path and not path.name.lower().endswith(suffixes):
        raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}", param_hint=option)


class Day(click.ParamType):  # type: ignore[type-arg]
    """Only year-month-day, since 01/02 is a different day in different countries."""

    name = "YYYY-MM-DD"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> date:
        if not re.fullmatch(r"2[01]\d\d-\d\d?-\d\d?", str(value)):
            self.fail(f"{value!r} is not written as year-month-day, such as {date.today()}.", param, ctx)
        day: datetime = click.DateTime(["%Y-%m-%d"]).convert(str(value), param, ctx)
        return day.date()
