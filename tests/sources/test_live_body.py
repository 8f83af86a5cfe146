import pytest

import kinesuit
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import Segment
from kinesuit.motion.making.sequence import after_lead_in, glide
from kinesuit.sim.wearer import IDEAL, VirtualSuit
from tests.motion.figures import squat


def test_a_few_lines_give_the_calibrated_body_and_its_measured_angles(tmp_path):
    motion = after_lead_in(glide(kinesuit.Pose(), kinesuit.Pose(), 3), squat())
    suit, said = VirtualSuit([Segment.LEFT_THIGH, Segment.LEFT_SHANK], IDEAL), []
    write_recording(tmp_path / "squat.csv", suit.record(motion).samples(), True)
    with kinesuit.connect_body(tmp_path / "squat.csv", firmware="node-cpython", tell=said.append) as body:
        angles = [kinesuit.joint_degrees(pose) for pose in body]
    assert max(each.get("left_knee_flexion", 0) for each in angles) == pytest.approx(110, abs=3)
    assert "right_knee_flexion" not in angles[-1]
    assert any("squat.csv" in text for text in said)


def test_a_simulated_suit_can_be_connected_to():
    with kinesuit.connect("simulated", firmware="node-cpython") as link:
        assert next(event for event in link if isinstance(event, kinesuit.Orientations)).quaternions


@pytest.mark.parametrize(("source", "height"), [("missing.bvh", 1.7), ("simulated", 170)])
def test_a_mistake_is_a_kinesuit_error(source, height):
    with pytest.raises(kinesuit.KinesuitError, match=r"missing\.bvh|metres"):
        kinesuit.connect_body(source, height=height)
