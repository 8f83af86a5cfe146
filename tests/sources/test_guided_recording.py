"""The calibration that is kept with a raw recording, and what commands say of calibration and sensors."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Health
from kinesuit.link.link import Link
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import Segment
from kinesuit.motion.ability import Ability
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.observer import Observer
from kinesuit.sim.mishap import Mishap
from kinesuit.sim.troubles import samples_of, troubled
from kinesuit.sim.wearer import Imus, VirtualSuit
from kinesuit.sources.choice import SourceChoice
from kinesuit.sources.feed import Feed
from kinesuit.sources.following import follow_guided
from kinesuit.sources.kept_calibration import beside, keep, kept_with
from kinesuit.sources.suit import Suit
from tests.motion.body.wearer import STANDING, errors, frames_of, posture, through, wear

RELEASED = Path(__file__).parents[1] / "released"
WORN = [Segment.LEFT_THIGH, Segment.LEFT_SHANK]
ABILITY = Ability("seated", {"left_knee": 70})
ROUTINE = frames_of(guided_movement(ABILITY, WORN))
FRAMES = np.concatenate(
    [ROUTINE, through((1, posture(thigh=20, shank=-60)), (3, STANDING), start=ROUTINE[-1])]
)


class Told(Observer):
    def __init__(self):
        self.lines = []

    def tell(self, text):
        self.lines.append(text)


class Scripted(Link):
    finished = False

    def __init__(self, *batches):
        super().__init__()
        self._batches = list(batches)

    def events(self, timeout=0):
        self.finished = len(self._batches) < 2
        return self._batches.pop(0) if self._batches else []


def guided(frames, seconds, told=None):
    body = BodyModel(ABILITY)
    return body, list(follow_guided(Scripted(wear(frames, WORN)), "Suit", body, seconds, told or Told()))


def test_a_recording_is_guided_and_reads_as_it_did_live(tmp_path):
    body, events = guided(FRAMES, 2, told := Told())
    assert "Swing your left foot forwards" in told.lines
    assert told.lines[-1].startswith("Calibrated. Good (seated, left knee bent 70°)")
    assert events[-1].time == pytest.approx(len(ROUTINE) * 0.04 + 1.7, abs=0.2)
    keep(tmp_path / "raw.csv", body.calibration)
    # Another run of the firmware starts from other headings.
    again = [turned_round(event) for event in wear(FRAMES, WORN)]
    calibration = calibrate_recording(again, kept=kept_with(tmp_path / "raw.csv"))
    assert errors(BodyModel(calibration=calibration).follow(again), FRAMES, WORN).max() < 0.5


def turned_round(event):
    if isinstance(event, Health):
        return event
    w, x, y, z = event.quaternions["left_shank"]
    return replace(event, quaternions={**event.quaternions, "left_shank": (-z, -y, x, w)})


def test_sensors_that_nobody_wears_are_not_waited_for_without_end():
    body, events = guided(through((30, STANDING)), 2)
    assert not body.calibration
    assert events[-1].time == pytest.approx(15, abs=0.1)


def test_another_recordings_calibration_is_not_used():
    kept = kept_with(RELEASED / "guided-v1.csv")
    assert "does not fit" in calibrate_recording(wear(FRAMES, WORN, seed=5), ABILITY, kept=kept).verdict


def test_the_released_calibration_opens():
    kept = kept_with(RELEASED / "guided-v1.csv")
    assert (kept.ability, set(kept.mounts)) == (ABILITY, set(WORN))
    events = wear(FRAMES, WORN)
    poses = BodyModel(calibration=calibrate_recording(events, kept=kept)).follow(events)
    assert errors(poses, FRAMES, WORN).max() < 0.5


@pytest.mark.parametrize(
    ("old", "new"), [("format = 1", "format = 2"), ("seated", "lotus"), ("\nw =", "\nq =")]
)
def test_a_damaged_calibration_is_refused_by_name(tmp_path, old, new):
    text = beside(RELEASED / "guided-v1.csv").read_text()
    beside(tmp_path / "raw.csv").write_text(text.replace(old, new))
    with pytest.raises(KinesuitError, match=r"raw\.csv\.calibration\.toml"):
        kept_with(tmp_path / "raw.csv")


def test_a_recording_with_an_uncalibrated_magnetometer_is_read_without_any(need, tmp_path):
    need("g++")
    suit = VirtualSuit(WORN, Imus(rate=50))
    mishap = Mishap.named("uncalibrated:left_thigh")
    feed = troubled(suit.record(guided_movement(worn=WORN)).feed(), suit, [mishap])
    write_recording(tmp_path / "raw.csv", samples_of(feed), magnetometer=True)
    *_, last = SourceChoice(str(tmp_path / "raw.csv"), "hub", observer=(told := Told())).find().updates()
    assert "every magnetometer is left out" in told.lines[0]
    assert "at the left thigh sensor," in told.lines[0]
    assert [health.magnetometer for health in last.sensors] == [False, False]


def test_screens_and_commands_name_the_part_the_cause_and_the_remedy():
    events = wear(FRAMES, WORN)
    frozen = Health(9.0, "left_shank", faults=frozenset({"frozen"}))
    feed = Feed(Suit(Scripted(events[:-1], [frozen, events[-1]]), "", ABILITY, observer=(told := Told())))
    feed.advance(0.1)
    assert feed.notice == ("good", told.lines[-1])
    feed.advance(0.1)
    assert feed.pose.tracked == {Segment.LEFT_THIGH}
    assert ("left shank", "fault", "frozen") in feed.sensors
    assert feed.notice == ("fault", told.lines[-1])
    assert all(words in told.lines[-1] for words in ("left shank", "frozen", "unknown", "Check its cable"))
