from dataclasses import replace

import numpy as np
import pytest

from kinesuit.link.segments import Segment
from kinesuit.motion import quaternion
from kinesuit.motion.humanoid import save_motion
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import X, Y, Z
from kinesuit.relay.vrchat import VrChat
from tests.relay.test_stream import received


def trackers(messages):
    return {address.removeprefix("/tracking/trackers/"): values for address, values in messages}


def test_eight_trackers_and_the_head_arrive_in_the_wearers_own_metres(tmp_path):
    save_motion(tmp_path / "pose.bvh", replace(glide(Pose(), Pose(), 0.02), size=0.9))
    got = trackers(
        received("--format", "vrchat", "--source", tmp_path / "pose.bvh", until=lambda m: len(m) >= 18)
    )
    assert set(got) == {f"{n}/{part}" for n in (*"12345678", "head") for part in ("position", "rotation")}
    assert all(type(value) is float for values in got.values() for value in values)
    assert got["1/position"] == pytest.approx([0, 0.92 * 0.9, 0], abs=1e-4)
    assert got["2/position"] == pytest.approx(np.multiply([-0.09, 0.035, 0.09], 0.9), abs=1e-4)


def test_angles_are_unitys():
    """There, positive x bows, positive y turns right, and positive z leans left; z is applied first."""
    right, bow, left = (quaternion.about(axis, np.radians(a)) for axis, a in ((Z, -70), (X, -20), (Y, -10)))
    pose = Pose(rotations=np.tile(quaternion.multiply(right, bow, left), (15, 1)))
    assert trackers(VrChat().messages(pose))["1/rotation"] == pytest.approx([20, 70, 10])


def test_only_measured_parts_are_sent_and_an_inferred_head_aligns_once():
    vrchat, pose = VrChat(), Pose(tracked=frozenset({Segment.TRUNK}))
    assert {address[0] for address in trackers(vrchat.messages(pose))} == {"1", "6", "h"}
    assert "head/rotation" not in trackers(vrchat.messages(pose))
    vrchat.recentre()
    assert "head/rotation" in trackers(vrchat.messages(pose))
