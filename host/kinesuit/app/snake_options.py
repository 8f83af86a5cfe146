"""Snake's options, kept from one run to the next."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kinesuit.errors import KinesuitError, explain
from kinesuit.folders import data_folder
from kinesuit.formats import files
from kinesuit.formats.fields import Fields
from kinesuit.formats.toml_file import read_toml
from kinesuit.observer import NOBODY, Observer
from kinesuit.snake.options import EYE_DISTANCES, LENSES, SCREEN_WIDTHS, Options, Steering, Viewpoint

FORMAT = 1

_KEPT = ("view", "steering", "eye_distance", "screen_width", "lens", "sound")


def stored_options(observer: Observer = NOBODY) -> Options:
    """A file that cannot be read does not stop the game."""
    try:
        return read_options(_path())
    except KinesuitError as error:
        observer.tell(f"{error} Snake keeps no options until that file is corrected or deleted.")
        return Options()


@contextmanager
def keeping_changes(options: Options, observer: Observer = NOBODY) -> Iterator[None]:
    """Only what changes within the block is stored, so an option on the command line lasts for one run."""
    before = replace(options)
    try:
        yield
    finally:
        changes = {name: getattr(options, name) for name in _KEPT}
        changes = {name: value for name, value in changes.items() if value != getattr(before, name)}
        try:
            if changes:
                _write(replace(read_options(_path()), **changes))
        except (KinesuitError, OSError) as error:
            observer.tell(f"Snake's options were not kept. {explain(error)}")


def read_options(path: Path) -> Options:
    if not path.exists():
        return Options()
    fields = Fields(read_toml(path), f"{path}: ")
    if fields.count("format", 1000, FORMAT) != FORMAT:
        raise fields.error("this was written by a newer Kinesuit.")
    fields.allow("format", *_KEPT)

    def millimetres(key: str, allowed: range, default: int) -> int:
        return round(fields.number(key, allowed[0], allowed[-1], default))

    return Options(
        Viewpoint(fields.choice("view", list(Viewpoint), Options.view)),
        Steering(fields.choice("steering", list(Steering), Options.steering)),
        millimetres("eye_distance", EYE_DISTANCES, Options.eye_distance),
        millimetres("screen_width", SCREEN_WIDTHS, Options.screen_width),
        fields.choice("lens", LENSES, Options.lens),
        sound=fields.choice("sound", ("on", "off"), "on") == "on",
    )


def _write(options: Options) -> None:
    values = {"format": FORMAT} | {name: getattr(options, name) for name in _KEPT}
    text = "".join(
        f"{name} = {json.dumps(value)}\n"
        for name, value in (values | {"sound": "on" if options.sound else "off"}).items()
    )
    with files.replacing(_path()) as scratch:
        scratch.write_text(text, encoding="utf-8")


def _path() -> Path:
    return data_folder() / "snake.toml"
