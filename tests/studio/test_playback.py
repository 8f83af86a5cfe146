from pathlib import Path

import pytest

from kinesuit.studio.playhead import Playhead
from kinesuit.studio.soundtrack import Soundtrack
from kinesuit.studio.take import Sound
from tests.studio.creatures import lizard

BELL = Sound(1.0, "Bell", Path("bell.wav"), 2.0)


@pytest.fixture
def playhead():
    """Playing four seconds."""
    playhead = Playhead(lizard(frames=101))
    playhead.toggle()
    return playhead


@pytest.mark.parametrize("steps", [1, 7, 500])
def test_a_loop_keeps_time_at_any_frame_rate(playhead, steps):
    playhead.set_first(25)
    playhead.set_last(75)
    playhead.change_speed(2)
    for _ in range(steps):
        playhead.advance(5.25 / steps)
    assert playhead.time == pytest.approx(1.5)


def test_without_a_loop_it_stops_at_the_end_and_plays_again_from_the_start(playhead):
    playhead.looping = False
    playhead.advance(9)
    assert (playhead.time, playhead.playing) == (4, False)
    playhead.toggle()
    assert (playhead.time, playhead.playing) == (0, True)


def test_steps_land_on_frames_and_stop_at_the_ends(playhead):
    playhead.advance(0.05)
    playhead.step(1)
    assert (playhead.time, playhead.playing) == (0.08, False)
    playhead.step(-9)
    assert playhead.frame == 0


def test_the_range_is_never_empty(playhead):
    playhead.set_last(20)
    playhead.set_first(50)
    assert (playhead.first, playhead.last) == (50, 100)
    playhead.set_last(0)
    assert (playhead.first, playhead.last) == (0, 1)


def test_a_sound_stays_in_step_through_pause_seek_speed_and_loop(playhead):
    soundtrack = Soundtrack()

    def after(seconds):
        playhead.advance(seconds)
        return soundtrack.follow([BELL], playhead)

    assert after(0.75) == ([], {})
    assert after(0.5) == ([], {BELL: 0.25})
    assert after(0.25) == ([], {})
    playhead.toggle()
    assert after(10) == ([BELL], {})
    playhead.toggle()
    assert after(0) == ([], {BELL: 0.5})
    playhead.seek(2.5)
    assert after(0) == ([BELL], {BELL: 1.5})
    playhead.held = True
    assert after(1) == ([BELL], {})
    playhead.held = False
    playhead.change_speed(-1)
    assert after(0.5) == ([], {})
    playhead.change_speed(1)
    assert after(0) == ([], {BELL: 1.75})
    assert after(2.5) == ([BELL], {BELL: 0.25})
    assert after(2) == ([BELL], {})
