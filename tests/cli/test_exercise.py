import shutil

import pytest
from click.testing import CliRunner

from kinesuit.cli.commands.exercise import command
from kinesuit.coach.exercise import library
from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import save_motion
from tests.coach.exercise_samples import BUNDLED, RELEASED, TONE, degrees_at, performed


def run(*words, typed=None):
    return CliRunner().invoke(command, list(map(str, words)), typed, catch_exceptions=False).output


@pytest.fixture
def take(tmp_path):
    """A full squat, and then a shallow one."""
    script = [(0, 0), (1, 0), (4.4, 3.4), (4.5, 3.4), (4.6, 3.4), (6, 2.5), (7.4, 3.4), (8, 3.4)]
    save_motion(tmp_path / "my take.bvh", performed(library.load("double-leg-squat"), script))
    return tmp_path / "my take.bvh"


def test_an_exercise_is_made_edited_and_carried_to_another_computer(take, tmp_path, monkeypatch):
    assert "several repetitions" in run("new", "Plié", "--source", take)
    made = run("new", "Plié", "--source", take, "--repetition", 1, "--kind", "Tai-Chi", "--replace")
    path = library.file_of("plié")
    assert "Knees bent" in made and str(path) in made

    text = path.read_text(encoding="utf-8").replace('"Bend your knees."', '"Sink."')
    path.write_text(text, encoding="utf-8")
    assert "captioned but not spoken" in run("check", "plié")
    shutil.copy(TONE, path.with_name("sink.wav"))
    path.write_text(text.replace('"Sink."', '"Sink."\nsound = "sink.wav"'), encoding="utf-8")
    assert run("check", path) == "plié: ok\n"
    run("export", "plié", "--out", tmp_path / "a.exercise")

    monkeypatch.setenv("KINESUIT_HOME", str(tmp_path / "another computer"))
    run("add", tmp_path / "a.exercise")
    added = library.load("plié")
    down, _ = added.milestones
    assert (added.kind, down.description, down.sound.read_bytes()) == ("tai chi", "Sink.", TONE.read_bytes())
    assert degrees_at(added, down.time)["left_knee_flexion"] == pytest.approx(95, abs=1)


def test_list_and_show():
    run("add", RELEASED / "recorded.toml")
    rows = {line.split()[0]: line.split()[-1] for line in run("list").splitlines() if line}
    assert {rows[name] for name in BUNDLED} == {"bundled"} and rows["recorded"] == "yours"
    assert "right_thigh_rotation any 12°" in " ".join(run("show", "Straight-line lunge").split())


def test_remove_asks_first():
    run("copy", "tree")
    run("remove", "tree", typed="n\n")
    assert library.own_file("tree").exists()
    run("remove", "tree", "--yes")
    assert list(library.user_folder().iterdir()) == []


def test_mistakes_are_named_and_save_nothing(take, home):
    for words, message in [
        (("new", "Tree", "--source", take), "already an exercise"),
        (("new", "a", "--source", take, "--repetition", 3), "Repetitions found: 2"),
        (("new", "a", "--source", take, "--from", 20), "no movement"),
        (("new", "a", "--source", take, "--to", 0.9), "does not move"),
        (("add", take), "kinesuit exercise new"),
        (("add", shutil.copy(TONE, take.with_suffix(".exercise"))), "damaged"),
        (("check", "gone.exercise", "tre"), "(?s)No such file.*Did you mean tree"),
    ]:
        with pytest.raises(KinesuitError, match=message):
            run(*words)
    assert list(home.iterdir()) == []
