import numpy as np

from kinesuit.link.events import Health, Orientations, Takeoff
from kinesuit.motion.body import calibrate_recording, guided_movement
from kinesuit.sources.suit import Suit
from tests.motion.body.wearer import STANDING, frames_of, squats, through, wear

RECORDING = wear(np.concatenate([through((2, STANDING)), squats(1)]))


class ScriptedLink:
    """Hands over the events that are due by `now`."""

    def __init__(self, events):
        self.waiting = list(events)
        self.now = 0.0
        self.fault = ""
        self.closed = False

    @property
    def finished(self):
        return not self.waiting

    def events(self):
        due = [event for event in self.waiting if event.time <= self.now]
        del self.waiting[: len(due)]
        return due

    def close(self):
        self.closed = True


def read_at(times, events=RECORDING, calibrated=True):
    link = ScriptedLink(events)
    suit = Suit(link, "test", calibration=calibrate_recording(RECORDING) if calibrated else None)
    updates = []
    for link.now in times:
        updates.append(suit.read(link.now))
    return updates


def test_poses_do_not_depend_on_how_often_it_is_read():
    often, seldom = (
        [pose for update in read_at(np.arange(0, 6, step)) for pose in update.poses] for step in (0.013, 0.7)
    )
    assert len(often) == len(seldom) == 126
    assert np.array_equal([pose.rotations for pose in often], [pose.rotations for pose in seldom])
    assert np.array_equal([pose.position for pose in often], [pose.position for pose in seldom])


def test_after_a_stall_it_resumes_without_a_backlog():
    news = [Takeoff(1.5, "head", 1.5), Health(1.6, "head", lost_samples=7), Takeoff(2.98, "head", 2.98)]
    *_, late = read_at([0.5, 1.0, 3.0], sorted(RECORDING + news, key=lambda event: event.time))
    assert 2.85 < late.poses[0].time <= late.poses[-1].time == 3.0
    assert len(late.poses[0].tracked) == 10
    assert late.jumps == [news[2]]
    assert news[1] in late.sensors


def test_a_recorder_gets_every_pose_however_many_come_at_once():
    link = ScriptedLink(RECORDING)
    link.now = 99
    suit = Suit(link, "test", calibration=calibrate_recording(RECORDING))
    assert len(suit.read(0).poses) == 126
    assert suit.read(0).finished


def test_it_prompts_until_the_wearer_is_calibrated():
    updates = read_at(np.arange(0, 13, 0.5), wear(frames_of(guided_movement())), calibrated=False)
    assert "Stand still" in updates[1].prompt.text
    assert updates[-1].prompt is None


def test_it_passes_on_the_links_state_and_sensors_that_are_not_on_the_body():
    level, turned = (1, 0, 0, 0), (0, 0, 0, 1)
    link = ScriptedLink(
        [
            Orientations(0.0, {"head": level, "sensor_4": level, "trunk": level}),
            Orientations(0.1, {"sensor_4": turned}),
            Health(0.1, "trunk", present=False),
        ]
    )
    link.now, link.fault = 1, "the port has gone"
    with Suit(link, "test") as suit:
        update = suit.read(0)
    assert update.link_fault == "the port has gone"
    assert update.orientations[-1] == Orientations(0.1, {"sensor_4": turned})
    assert link.closed
