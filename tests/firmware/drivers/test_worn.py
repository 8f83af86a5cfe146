"""End to end: virtual wearer, chip models, drivers, fusion, wire and host."""

import itertools

import numpy as np
import pytest

from harness import ROOT
from kinesuit import Landing, Link, Orientations, Takeoff
from kinesuit.link.firmware.replay import replay
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.link.wire.messages import Configure, Segment, Setting
from kinesuit.motion import anatomy
from kinesuit.motion.body import BodyModel, calibrate_recording, guided_movement
from kinesuit.motion.making.sequence import glide, join
from kinesuit.motion.pose import Pose
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsv
from kinesuit.sim.chips.rig import Rig
from kinesuit.sim.chips.wiring import WiredSuit, signal_of
from kinesuit.sim.known_movements import jumping, resting
from kinesuit.sim.wearer import Imus, VirtualSuit
from tests.firmware.bench import degrees_apart, of_type
from tests.firmware.drivers.reading import IMUS


def wear(start, recording, kinds, lis2mdl=False, **options):
    sensors = {
        n: (kind, signal_of(recording, name))
        for n, (name, kind) in enumerate(zip(recording.sensors, kinds, strict=False))
    }
    watch = start(WiredSuit(sensors, lis2mdl).bus, **options)
    watch.send(
        *(Configure(0, Setting.SEGMENT, n, Segment[name.upper()]) for n, name in enumerate(recording.sensors))
    )
    return watch


def after_standing(seconds, motion):
    still = motion.pose_at(0)
    return join([glide(still, still, seconds), motion])


def test_ten_mixed_chips_pose_the_body(start):
    motion = after_standing(1, guided_movement())
    recording = VirtualSuit().record(motion)
    events = wear(start, recording, itertools.cycle(IMUS), lis2mdl=True).run(motion.duration)
    events = [event for event in events if event.time > 1]
    body = BodyModel(calibration=calibrate_recording(events))
    poses = [body.feed(batch) for batch in of_type(Orientations, events)][10::5]
    rows = [anatomy.INDEX[segment] for segment in STANDARD_SEGMENTS]
    truth = motion.sample(np.array([pose.time for pose in poses]))[0][:, rows]
    errors = degrees_apart(np.array([pose.rotations[rows] for pose in poses]), truth)
    assert degrees_apart(truth, Pose().rotations[rows]).max() > 45
    assert poses[-1].tracked == set(STANDARD_SEGMENTS)
    assert errors.mean() < 0.5
    assert errors.max() < 3


def test_a_jump_and_its_height_survive_a_slow_processor_that_pauses_in_mid_air(start):
    recording = VirtualSuit(["pelvis"], Imus(magnetometer=False)).record(after_standing(2, jumping()))
    watch = wear(start, recording, [Icm45686], overhead=300)
    events = watch.run(3.28)
    watch.rig.now += 100_000
    events += watch.run(0.9)
    (expected,) = of_type(Landing, replay(recording, "node-cpython"))
    (takeoff,), (landing,) = of_type(Takeoff, events), of_type(Landing, events)
    assert takeoff.time < 3.28 < landing.time < 3.38
    assert (landing.takeoff, landing.time) == pytest.approx((expected.takeoff, expected.time), abs=0.005)
    assert landing.height == pytest.approx(expected.height, abs=0.005)


def test_a_link_takes_the_rig_for_a_board(firmware):
    suit = WiredSuit({3: (Lsm6dsv, signal_of(resting(1), "left_thigh"))})
    with Link(Rig(firmware, [suit.bus])) as link:
        link.configure(rate=50)
        batch = next(event for event in itertools.islice(link, 100) if isinstance(event, Orientations))
        assert degrees_apart(batch.quaternions["sensor_3"], [1, 0, 0, 0]) < 0.2
        assert link.sensors()["sensor_3"].chip == "lsm6dsv"


def test_the_manuals_example_runs(capsys):
    manual = (ROOT / "docs" / "drivers.md").read_text(encoding="utf-8")
    exec(manual.partition("```python\n")[2].partition("```")[0], {})
    assert capsys.readouterr().out.startswith("Orientations(")
