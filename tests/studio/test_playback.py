from pathlib import Path

import pytest

from kinesuit.studio.soundtrack import Soundtrack
from kinesuit.studio.take import Sound
from kinesuit.studio.transport import Playhead
from tests.studio.creatures import lizard

BELL = Sound(1.0, "Bell", Path("bell.wav"), 2.0)


@pytest.fixture
def transport():
    """Playing four seconds."""
    transport = Playhead(lizard(frames=101))
    transport.toggle()
    return transport


@pytest.mark.parametrize("steps", [1, 7, 500])
def test_a_loop_keeps_time_at_any_frame_rate(transport, steps):
    transport.set_first(25)
    transport.set_last(75)
    transport.change_speed(2)
    for _ in range(steps):
        transport.advance(5.25 / steps)
    assert transport.time == pytest.approx(1.5)


def test_without_a_loop_it_stops_at_the_end_and_plays_again_from_the_start(transport):
    transport.looping = False
    transport.advance(9)
    assert (transport.time, transport.playing) == (4, False)
    transport.toggle()
    assert (transport.time, transport.playing) == (0, True)


def test_steps_land_on_frames_and_stop_at_the_ends(transport):
    transport.advance(0.05)
    transport.step(1)
    assert (transport.time, transport.playing) == (0.08, False)
    transport.step(-9)
    assert transport.frame == 0


def test_the_range_is_never_empty(transport):
    transport.set_last(20)
    transport.set_first(50)
    assert (transport.first, transport.last) == (50, 100)
    transport.set_last(0)
    assert (transport.first, transport.last) == (0, 1)


def test_a_sound_stays_in_step_through_pause_seek_speed_and_loop(transport):
    soundtrack = Soundtrack()

    def after(seconds):
        transport.advance(seconds)
        return soundtrack.follow([BELL], transport)

    assert after(0.75) == ([], {})
    assert after(0.5) == ([], {BELL: 0.25})
    assert after(0.25) == ([], {})
    transport.toggle()
    assert after(10) == ([BELL], {})
    transport.toggle()
    assert after(0) == ([], {BELL: 0.5})
    transport.seek(2.5)
    assert after(0) == ([BELL], {BELL: 1.5})
    transport.held = True
    assert after(1) == ([BELL], {})
    transport.held = False
    transport.change_speed(-1)
    assert after(0.5) == ([], {})
    transport.change_speed(1)
    assert after(0) == ([], {BELL: 1.75})
    assert after(2.5) == ([BELL], {BELL: 0.25})
    assert after(2) == ([BELL], {})
