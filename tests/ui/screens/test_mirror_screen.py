from dataclasses import replace

import numpy as np
import pytest
from arcade import key

from kinesuit.link.events import Health
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.pose import Motion, Pose
from kinesuit.sources.feed import Feed
from kinesuit.sources.source import Playback
from kinesuit.ui import theme
from kinesuit.ui.audio import sound
from kinesuit.ui.render import figure
from kinesuit.ui.screens.mirror import MirrorScreen
from tests.ui.scripted import Scripted


def mirror(window, source):
    window.open(MirrorScreen(window, Feed(source)))
    window.top.update(1)
    return window.top


def words_shown(window, monkeypatch):
    shown, draw = [], window.hud.text
    monkeypatch.setattr(window.hud, "text", lambda text, *a, **k: shown.append(text) or draw(text, *a, **k))
    window.on_draw()
    return " ".join(shown)


def player_pixels(window):
    """Rows and columns of the wearer's turquoise, between the side panels."""
    red, green, _ = np.moveaxis(np.asarray(window.screenshot(), int)[:, 330:950], -1, 0)
    return np.nonzero(green > red + 70)


def test_the_wearers_left_arm_rises_on_the_left_of_the_screen_wherever_they_walk(window):
    rotations = Pose().rotations
    rotations[3:6] = POSTURES[0].pose.rotations[3:6]
    screen = mirror(window, Scripted(poses=[Pose(0, rotations, np.array([7.0, -4.0, 0.92]))]))
    screen.update(5)
    _, columns = player_pixels(window)
    assert columns.min() < 310 - 200
    assert 310 < columns.max() < 310 + 90


def test_a_standard_suit_colours_the_whole_figure():
    assert (figure.paint(theme.PLAYER, STANDARD_SEGMENTS).colours == theme.PLAYER).all()


def test_untracked_segments_are_grey(window):
    mirror(window, Scripted(poses=[Pose(tracked=frozenset({Segment.HEAD}))]))
    rows, _ = player_pixels(window)
    assert rows.max() < 250


@pytest.mark.parametrize("frame_times", [[0.016], [0.004, 0.3, 0.05], [2.0]])
def test_holds_are_confirmed_alike_at_any_frame_rate(window, monkeypatch, frame_times):
    played = []
    monkeypatch.setattr(sound, "play", played.append)
    poses = [POSTURES[0].pose] * 75 + [POSTURES[1].pose] * 15
    motion = Motion(0.04, np.array([p.rotations for p in poses]), np.array([p.position for p in poses]))
    screen = mirror(window, Playback(motion))
    while not screen.feed.update.finished:
        for elapsed in frame_times:
            screen.update(elapsed)
    assert played == [sound.CONFIRM]
    assert screen.round.hold.held == pytest.approx(0.6)


def test_a_sensor_fault_is_not_a_link_fault(window, monkeypatch):
    sensors = [Health(0, "left_thigh", present=False), Health(0, "head", rate=100)]
    source = Scripted(poses=[Pose()], sensors=sensors)
    screen = mirror(window, source)
    words = words_shown(window, monkeypatch)
    assert "not responding Left thigh 100 Hz Head" in words
    assert "Simulated wearer" in words
    assert "link" not in words

    source.next = replace(source.next, link_fault="COM3 was unplugged")
    screen.update(0)
    words = words_shown(window, monkeypatch)
    assert "No link to the suit COM3 was unplugged" in words
    assert "not responding" not in words
    assert not screen.feed.pose.tracked


def test_a_long_prompt_is_shown_whole(window, monkeypatch):
    text = "Stand tall with your arms straight out to the sides, palms down, and keep still"
    problem = "The sensors on the left forearm and the right upper arm seem to be swapped. Change them over."
    mirror(window, Scripted(prompt=Prompt(text, 0.5, problem, POSTURES[0].pose)))
    assert f"{text} {problem}" in words_shown(window, monkeypatch)


def test_real_keys_and_mouse(window, user):
    source = Scripted(poses=[Pose()])
    screen = mirror(window, source)

    def eye():
        return screen.camera.view(1).eye

    start = eye()
    user.do("key", "c", "r", until=lambda: source.requests == ["calibrate", "recentre"])
    user.do("key", "n", until=lambda: screen.round.posture is POSTURES[1])
    user.point(640, 300)
    user.do("click", 4, until=lambda: eye()[1] < start[1] - 0.3)
    user.do("mousedown", 1, "mousemove_relative", 100, 0, "mouseup", 1, until=lambda: abs(eye()[0]) > 1)
    user.do("key", "Home", until=lambda: np.allclose(eye(), start))
    user.do(
        "mousedown", 3, "mousemove_relative", 0, 100, "mouseup", 3, until=lambda: eye()[2] > start[2] + 0.3
    )
    user.do("key", "Home", "minus", until=lambda: eye()[1] > start[1] + 0.3)
    user.do("keydown", "shift", "keydown", "s", until=lambda: eye()[2] < start[2] - 0.1)
    user.do("keyup", "shift", "keyup", "s", until=lambda: not window.held(key.S))
    user.do("keydown", "d", until=lambda: eye()[0] > 0.5)
    user.do("keyup", "d", "key", "F11", until=lambda: window.size == (1920, 1080))
    assert window.screenshot().size == (1920, 1080)
