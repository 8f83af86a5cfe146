from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.errors import KinesuitError
from kinesuit.link.events import Orientations
from kinesuit.motion import humanoid, quaternion
from kinesuit.motion.body.prompt import Prompt
from kinesuit.motion.quaternion import IDENTITY, X, Y, Z
from kinesuit.sources.source import Playback, Update
from kinesuit.sources.suit import Suit
from kinesuit.studio.document import Document
from kinesuit.studio.live import Live
from kinesuit.studio.puppet import Puppet
from kinesuit.studio.stage import Staging
from tests.motion.bvh.test_bvh_writer import assert_readers_agree
from tests.motion.figures import degrees_apart, restyled, squat, turn
from tests.studio.creatures import HEAD, NECK, TAIL, lizard

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pybvh")

MOUNT = turn(quaternion.normalise([1, 2, 3]), 70)


def puppet_of(clip, follows_body=False):
    return Puppet(Staging.fit(clip), clip[:1], follows_body)


def reading(time, **turns):
    return Orientations(time, {name: tuple(quaternion.multiply(q, MOUNT)) for name, q in turns.items()})


def feed(puppet, *readings):
    puppet.feed(Update(orientations=readings))
    return puppet.stage.points(puppet.frame)[0]


@pytest.mark.parametrize("axes", [IDENTITY, turn(X, 90), turn(Y, 120)])
def test_tipping_a_sensor_back_lifts_the_bound_neck_and_the_head_follows(axes):
    puppet = puppet_of(lizard(axes))
    puppet.bind(NECK, "sensor_3")
    before = feed(puppet, reading(0, sensor_3=IDENTITY))
    assert_allclose(before, puppet.stage.points(lizard(axes))[0], atol=1e-9)
    after = feed(puppet, reading(1, sensor_3=turn(X, 90)))
    snout = quaternion.normalise(after[6] - after[HEAD])
    assert_allclose(snout, Z, atol=1e-6)
    assert_allclose(after[[0, NECK, 3, 4, TAIL]], before[[0, NECK, 3, 4, TAIL]])
    puppet.zero()
    assert_allclose(feed(puppet, reading(2, sensor_3=turn(X, 90))), before, atol=1e-9)


def test_a_bound_bone_below_another_obeys_only_its_own_sensor():
    puppet = puppet_of(lizard())
    puppet.bind(HEAD, "b")
    puppet.bind(NECK, "a")
    feed(puppet, reading(0, a=IDENTITY, b=IDENTITY), reading(1, a=turn(Z, 40)))
    assert_allclose(degrees_apart(puppet.frame.to_world()[0][0, [NECK, HEAD]], IDENTITY), [40, 0], atol=1e-4)


def test_a_suit_gives_sensors_that_are_not_on_the_body_or_calibrated():
    class Link:
        fault, finished = "", False

        def events(self):
            return [reading(0, sensor_7=IDENTITY), reading(0.01, sensor_7=turn(Z, 25))]

    puppet = puppet_of(lizard())
    puppet.bind(TAIL, "sensor_7")
    puppet.feed(Suit(Link(), "").read(0))
    assert puppet.sensors == ["sensor_7"]
    assert degrees_apart(puppet.frame.rotations[0, TAIL], turn(Y, 25)) < 1e-4


def test_a_bone_does_not_jump_when_calibration_ends():
    puppet, pose = puppet_of(lizard()), squat().pose_at(1)
    puppet.bind(TAIL, "head")
    before = feed(puppet, reading(0, head=IDENTITY), reading(1, head=turn(Z, 30)))
    puppet.feed(Update([pose], orientations=[reading(2, head=turn(Z, 30))]))
    assert_allclose(feed(puppet), before, atol=1e-9)


def recorded(puppet, motion, step):
    live, source, now = Live(puppet), Playback(motion), 0.0
    live.start(countdown=0)
    while True:
        live.advance(step, update := source.read(now))
        now += step
        if update.finished:
            return live.stop()


@pytest.mark.parametrize("step", [0.013, 0.7])
def test_a_recording_is_the_same_at_any_frame_rate_and_other_readers_accept_it(tmp_path, step):
    motion = replace(squat(), tracked=frozenset({"trunk", "left_thigh"}))
    document = recorded(puppet_of(Document.blank().take.clip, follows_body=True), motion, step)
    assert document.unsaved
    assert_readers_agree(tmp_path / "take.bvh", document.take.clip)
    again = humanoid.load_motion(tmp_path / "take.bvh")
    assert again.tracked == motion.tracked
    assert again.duration == pytest.approx(motion.duration, abs=0.01)
    rotations, positions = motion.sample(again.times)
    assert degrees_apart(again.rotations, rotations).max() < 0.1
    assert_allclose(again.positions, positions, atol=1e-3)


def test_a_wearer_moves_another_tools_skeleton():
    document = recorded(puppet_of(restyled(squat()), follows_body=True), squat(), 0.1)
    shown = document.stage.motion(document.take.clip)
    rotations, positions = squat().sample(shown.times)
    assert degrees_apart(shown.rotations, rotations).max() < 1
    assert_allclose(shown.positions, positions, atol=0.005)


def test_an_animals_take_at_an_odd_rate_with_a_gap_keeps_its_true_length(tmp_path):
    live = Live(puppet_of(lizard()))
    live.puppet.bind(TAIL, "a")
    live.start()
    live.advance(3, Update(orientations=[reading(90, a=IDENTITY)]))
    for time in [*np.arange(0, 1, 1 / 37), 0.5, 2.5]:
        live.advance(0.02, Update(orientations=[reading(100 + time, a=turn(Z, 20 * time))]))
    clip = live.stop().take.clip
    assert clip.duration == pytest.approx(2.5)
    assert degrees_apart(clip.rotations[[30, -1], TAIL], turn(Y, [6, 50])).max() < 0.01
    assert_readers_agree(tmp_path / "take.bvh", clip)


def test_a_recording_stops_growing_at_what_can_be_opened_again(monkeypatch):
    monkeypatch.setattr("kinesuit.studio.live.MOST_JOINT_FRAMES", 600)
    live, clip = Live(puppet_of(lizard())), lizard(frames=2)
    live.start(countdown=0)
    live.recorder.add(np.array([0, 1e9]), clip.rotations, clip.translations)
    assert (live.recorder.full, len(live.stop().take.clip)) == (True, 100)


def test_there_must_be_something_to_record():
    with pytest.raises(KinesuitError, match="bind a sensor"):
        Live(puppet_of(lizard(), follows_body=True)).check_ready(Update())
    live = Live(puppet_of(restyled(squat()), follows_body=True))
    with pytest.raises(KinesuitError, match="calibration"):
        live.check_ready(Update(prompt=Prompt("Stand still.")))
    live.start()
    assert live.stop() is None
    live.start(countdown=0)
    with pytest.raises(KinesuitError, match="no motion arrived"):
        live.stop()
