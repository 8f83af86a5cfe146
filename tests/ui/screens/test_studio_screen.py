import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from arcade import key
from PIL import Image

from kinesuit.app.drafts import Draft
from kinesuit.coach.exercise import Milestone, library
from kinesuit.errors import KinesuitError
from kinesuit.link.events import Orientations
from kinesuit.motion import bvh, humanoid
from kinesuit.motion.quaternion import IDENTITY, Y, Z
from kinesuit.sources.source import Playback, Update
from kinesuit.sources.suit import Suit
from kinesuit.studio import take_file
from kinesuit.studio.document import Document
from kinesuit.studio.take import MarkedTake
from kinesuit.ui.audio import sound
from kinesuit.ui.screens.studio.screen import StudioScreen
from tests.motion.figures import degrees_apart, squat, turn
from tests.studio.creatures import TAIL, lizard, write_character
from tests.ui.display import wait_for
from tests.ui.scripted import Scripted


def studio(window, path, clip=None, source=None):
    if clip:
        bvh.write(path, clip)
    window.open(StudioScreen(window, Document.open(path) if clip else Document.blank(), source))
    window.top.workshop.document.playhead.playing = False
    window.on_draw()
    return window.top


def answer(user, screen, text, until):
    """Type into the dialog that is opening, and press Enter."""
    wait_for(lambda: screen.controls.typing, user.frame)
    user.do("type", f"{text}\r", until=until)


def click(user, x, y, until):
    user.point(x, y)
    user.do("click", 1, until=until)


def drag(user, screen, start, end, y, until):
    (left, _), (right, _) = screen.timeline.plot.points([start, end], [0, 0])
    playhead = screen.workshop.document.playhead
    user.point(left, y)
    user.do("mousedown", 1, until=lambda: playhead.held)
    user.point(right, y)
    user.do("mouseup", 1, until=lambda: until() and not playhead.held)


def test_scrub_mark_trim_save_and_teach_with_real_events(window, user, tmp_path, monkeypatch):
    played = []
    monkeypatch.setattr(sound.SoundClip, "play", lambda _, start=0: played.append(round(start, 2)))
    soundfile.write(tmp_path / "cue.wav", np.zeros(8000), 8000)
    clip = humanoid.clip_from_motion(squat(201))
    screen = studio(window, tmp_path / "squat.bvh", clip)
    document, plot = screen.workshop.document, screen.timeline.plot.box
    playhead, step, update = document.playhead, clip.frame_time, screen.update
    monkeypatch.setattr(screen, "update", lambda _: update(0))

    drag(user, screen, 20 * step, 90 * step, plot.centre[1], until=lambda: playhead.frame == 90)
    user.do("key", "n", until=lambda: screen.desk.dialog)
    answer(user, screen, "cue", until=lambda: document.take.sounds)
    user.do("key", "Right", "Right", until=lambda: playhead.frame == 92)
    user.do("key", "space", until=lambda: played)
    assert played == [round(2 * step, 2)]
    user.do("key", "space", "bracketright", "m", until=lambda: document.take.milestones)
    assert playhead.speed == 1.5
    drag(user, screen, 92 * step, 100 * step, plot.bottom + 17, until=lambda: playhead.frame == 100)
    drag(user, screen, 0, 10 * step, plot.centre[1], until=lambda: playhead.first == 10)
    click(user, 1222, 516, until=lambda: len(document.take.clip) == 191)

    user.do("key", "ctrl+s", until=lambda: screen.desk.dialog)
    answer(user, screen, "squat", until=lambda: not screen.controls.typing)
    user.do("key", "Return", until=lambda: not screen.desk.dialog)
    assert len(bvh.read(tmp_path / "squat.bvh")) == 201, "Enter alone must not replace a file"
    user.do("key", "ctrl+shift+s", until=lambda: screen.desk.dialog)
    answer(user, screen, "short", until=lambda: not document.unsaved and screen.desk.clear)
    saved = take_file.read(tmp_path / "short.bvh")
    assert [round(mark.time / step) for mark in saved.marks] == [80, 90]

    user.do("key", "e", until=lambda: screen.desk.dialog)
    answer(user, screen, "Mine", until=lambda: "The coach now has" in screen.desk.notice)
    assert library.load("mine").milestones[0].sound.read_bytes() == (tmp_path / "cue.wav").read_bytes()


def test_pick_a_bone_bind_a_sensor_and_record_with_real_events(window, user, tmp_path):
    def reading(time, rotation):
        return Update(
            orientations=[Orientations(time, {"sensor_1": tuple(IDENTITY), "sensor_2": tuple(rotation)})]
        )

    source = Scripted()
    source.next = reading(0, IDENTITY)
    screen = studio(window, tmp_path / "lizard.bvh", lizard(), lambda: source)
    workshop = screen.workshop
    tail = [
        (x, y)
        for x in range(100, 900, 12)
        for y in range(70, 470, 12)
        if screen.viewport.bone_at((x, y)) == TAIL
    ]
    click(user, *np.mean(tail, axis=0), until=lambda: workshop.bone == TAIL)
    user.do("key", "b", until=lambda: screen.desk.dialog and workshop.live.puppet.sensors)
    user.do("key", "Down", "Return", until=lambda: workshop.live.puppet.bindings == {TAIL: "sensor_2"})
    user.do("key", "space", until=lambda: workshop.recording)
    screen.update(3)
    screen.update(0)
    source.next = reading(2, turn(Z, 50))
    screen.update(2)
    user.do("key", "Escape", until=lambda: not workshop.is_live)
    clip = workshop.document.take.clip
    assert clip.duration == 2
    assert degrees_apart(clip.rotations[-1, TAIL], turn(Y, 50)) < 1e-4


@pytest.fixture
def recording(window):
    screen = studio(window, None, source=lambda: Playback(squat()))
    screen.workshop.start_recording()
    wait_for(lambda: screen.workshop.recording, lambda: screen.update(0))
    screen.update(0.5)
    window.on_draw()
    return screen


def test_closing_the_window_asks_first_and_a_refusal_saves_nothing(window, recording, home):
    window.on_close()
    window.on_draw()
    assert recording.desk.dialog.title == "Save this take first?"
    for symbol in (key.TAB, key.ENTER):
        window.on_key_press(symbol, 0)
        window.on_draw()
    window.on_update(0)
    assert recording.rescued is None
    assert not list(home.rglob("*.bvh"))
    with pytest.raises(IndexError):
        window.top.update(0)


@pytest.mark.parametrize("name", ["new", "open", "record"])
def test_nothing_replaces_an_unsaved_take_unasked(recording, name):
    recording.update(99)
    document = recording.workshop.document
    assert document.take.clip.duration == pytest.approx(squat().duration, abs=0.01)
    recording.desk.attempt(recording.remote.table[name].action)
    assert "unsaved changes" in recording.desk.dialog.text
    recording.on_key(key.ESCAPE)
    assert (recording.workshop.document, document.unsaved, recording.desk.clear) == (document, True, True)


def test_a_source_that_fails_leaves_what_was_recorded(recording, monkeypatch):
    def fail(_):
        raise KinesuitError("The cable came out.")

    monkeypatch.setattr(recording.workshop.feed.source, "read", fail)
    recording.update(0.1)
    assert recording.workshop.document.take.clip.duration == pytest.approx(0.5, abs=0.04)
    assert "The cable came out." in recording.desk.notice


def test_a_stalled_window_loses_none_of_a_suits_movement(window):
    def wag(*times):
        return [Orientations(time, {"sensor_1": tuple(turn(Z, 40 * (time == 1)))}) for time in times]

    waiting = [wag(0), wag(1, 2, 3)]
    link = SimpleNamespace(
        fault="", finished=False, events=lambda: waiting.pop(0) if waiting else [], close=list
    )
    workshop = studio(window, None, source=lambda: Suit(link, "")).workshop
    workshop.feed = workshop.open_source()
    workshop.go_live(whole_body=False)
    workshop.live.puppet.bind(2, "sensor_1")
    workshop.live.start(countdown=0)
    workshop.update(0)
    workshop.update(3)
    workshop.stop_recording()
    turns = degrees_apart(workshop.document.take.clip.rotations[::100, 2], IDENTITY)
    assert turns == pytest.approx([0, 40, 0, 0], abs=1e-3)


def test_a_take_is_kept_when_there_is_no_time_to_ask(window, recording):
    window.back()
    window.on_update(0)
    assert bvh.read(recording.rescued).duration == pytest.approx(0.5, abs=0.04)


def test_a_take_is_kept_elsewhere_when_the_data_folder_refuses_it(
    window, recording, home, tmp_path, monkeypatch
):
    (home / "takes").touch()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    window.back()
    window.on_update(0)
    assert recording.rescued.is_relative_to(tmp_path)
    assert bvh.read(recording.rescued).duration == pytest.approx(0.5, abs=0.04)


def test_a_take_that_was_left_is_offered_and_its_draft_goes_once_it_is_saved(window, tmp_path, home):
    left = Draft()
    take_file.write(left.claim(), MarkedTake(lizard(), (Milestone(1, "One", "Go."),)))
    screen = studio(window, None)
    screen.filing.offer_recovery()
    assert not screen.desk.dialog  # another studio still has it
    left.close()
    screen.filing.offer_recovery()
    screen.desk.attempt(screen.desk.dialog.answers["Recover"])
    wait_for(lambda: screen.desk.clear, lambda: screen.update(0))
    document = screen.workshop.document
    assert (document.unsaved, len(document.take.clip), len(document.take.marks)) == (True, len(lizard()), 1)
    assert left.path.exists()
    document.save(tmp_path / "found.bvh")
    wait_for(lambda: not left.path.exists(), lambda: screen.update(0))
    window.back()
    window.on_update(0)
    assert list((home / "takes").iterdir()) == []


def test_a_draft_that_the_user_saves_to_is_theirs(window, recording, home):
    recording.update(99)
    wait_for(lambda: list(home.glob("takes/unsaved*.bvh")), lambda: recording.update(0))
    recording.workshop.document.save(path := next(home.glob("takes/unsaved*.bvh")))
    window.back()
    window.on_update(0)
    assert bvh.read(path).duration == pytest.approx(squat().duration, abs=0.01)


def test_a_bad_file_is_named_in_the_dialog_and_the_take_stays(window, tmp_path):
    (tmp_path / "broken.bvh").write_text("HIERARCHY\nnonsense")
    screen = studio(window, tmp_path / "lizard.bvh", lizard())
    screen.filing.open()
    window.on_draw()
    window.on_text("broken")
    window.on_key_press(key.ENTER, 0)
    wait_for(
        lambda: screen.desk.dialog and screen.desk.dialog.problem,
        lambda: (window.on_draw(), screen.update(0)),
    )
    assert "broken.bvh: line 2" in screen.desk.dialog.problem
    assert screen.workshop.document.name == "lizard.bvh"


def test_the_command_shows_a_character_with_a_bvh_as_its_source(need, tmp_path):
    need("Xvfb")  # It comes with Mesa, which draws this.
    humanoid.save_motion(tmp_path / "squat.bvh", squat())
    options = "--source", "squat.bvh", "--character", write_character(tmp_path / "red.glb"), "--after", "0.1"
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-m", "kinesuit", "studio", *options, "--screenshot", "shot.png"]
    subprocess.run(command, env=environment, cwd=tmp_path, check=True, timeout=180)
    red, green, _ = np.moveaxis(np.asarray(Image.open(tmp_path / "shot.png"), int)[62:480, :920], -1, 0)
    rows, columns = np.nonzero(red > green + 60)
    assert np.ptp(rows) > 250
    assert abs(columns.mean() - 470) < 40
