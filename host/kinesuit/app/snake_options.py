"""Snake's options, kept from one run to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from msgspec import Struct

from kinesuit.errors import KinesuitError, explain, naming
from kinesuit.folders import data_folder
from kinesuit.formats.fields import checked, number, one_of, version
from kinesuit.formats.files import write_file
from kinesuit.formats.toml_file import read_toml
from kinesuit.formats.toml_writer import as_toml
from kinesuit.observer import NOBODY, Observer
from kinesuit.snake.options import (
    EYE_DISTANCES,
    LENSES,
    SCREEN_WIDTHS,
    GameMode,
    Options,
    Steering,
    Viewpoint,
)

FORMAT = 2

_UNCHOSEN = "automatic"
_KEPT = ("view", "steering", "eye_distance", "screen_width", "lens", "game", "sound")


class _Stored(Struct):
    format: Annotated[int, version(FORMAT)] = FORMAT
    view: Annotated[Viewpoint, one_of(list(Viewpoint))] = Options.view
    steering: Annotated[Steering, one_of(list(Steering))] = Options.steering
    eye_distance: Annotated[float, number(EYE_DISTANCES[0], EYE_DISTANCES[-1])] = Options.eye_distance
    screen_width: Annotated[float, number(SCREEN_WIDTHS[0], SCREEN_WIDTHS[-1])] = Options.screen_width
    lens: Annotated[str, one_of(LENSES)] = Options.lens
    game: Annotated[str, one_of([*GameMode, _UNCHOSEN])] = _UNCHOSEN
    sound: Annotated[str, one_of(["on", "off"])] = "on"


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
    with naming(path):
        stored = checked(read_toml(path), _Stored)
    millimetres = round(stored.eye_distance), round(stored.screen_width)
    game = None if stored.game == _UNCHOSEN else GameMode(stored.game)
    return Options(stored.view, stored.steering, *millimetres, stored.lens, game, sound=stored.sound == "on")


def _write(options: Options) -> None:
    values = {"format": FORMAT} | {name: getattr(options, name) for name in _KEPT}
    words = {"game": options.game or _UNCHOSEN, "sound": "on" if options.sound else "off"}
    text = as_toml(_path(), values | words, {})
    write_file(_path(), text, keep_earlier=False)


def _path() -> Path:
    return data_folder() / "snake.toml"
