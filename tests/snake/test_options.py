from pathlib import Path

import pytest

from kinesuit.app.snake_options import keeping_changes, read_options, stored_options
from kinesuit.cli.terminal.observer import TERMINAL
from kinesuit.snake.options import GameMode, Options, Steering, Viewpoint

SAMPLE = Path(__file__).parents[1] / "released" / "snake-options-v1.toml"
IN_SAMPLE = Options(Viewpoint.STEREO, Steering.GAZE, 61, 142, "cardboard-2014", sound=False)


def change(options, **changes):
    with keeping_changes(options, TERMINAL):
        vars(options).update(changes)


def test_the_released_file_opens():
    assert read_options(SAMPLE) == IN_SAMPLE


def test_the_chosen_game_is_kept():
    assert read_options(SAMPLE.with_name("snake-options-v2.toml")).game is GameMode.NO_JUMP
    change(stored_options(), game=GameMode.PLAIN)
    assert stored_options().game is GameMode.PLAIN


def test_what_is_chosen_in_the_game_is_there_next_time():
    change(stored_options(), **vars(IN_SAMPLE))
    assert stored_options() == IN_SAMPLE


def test_the_command_lines_options_are_not_kept_and_two_copies_undo_nothing_of_each_other():
    first, second = Options(Viewpoint.STEREO, seed=3), Options()
    change(first, eye_distance=70)
    change(second, lens="flat")
    assert stored_options() == Options(eye_distance=70, lens="flat")


def test_a_file_as_notepad_saves_it(home):
    (home / "snake.toml").write_text(SAMPLE.read_text().title(), encoding="utf-8-sig", newline="\r\n")
    assert stored_options() == IN_SAMPLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [("format = 3", "newer"), ("eye_distance = 6", "50 to 80"), ("lens = 1", "flat"), ("view =", "TOML")],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(home, capsys, text, cause):
    (home / "snake.toml").write_text(text)
    assert stored_options(TERMINAL) == Options()
    assert cause in capsys.readouterr().err
    change(Options(), sound=False)
    assert "not kept" in capsys.readouterr().err
    assert (home / "snake.toml").read_text() == text
