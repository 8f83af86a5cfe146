"""A BVH file whose frame time is not in seconds is refused before any work is done on it."""

from dataclasses import replace

import pytest

from kinesuit.cli import kinesuit
from kinesuit.errors import KinesuitError
from kinesuit.motion.humanoid import save_motion
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose


@pytest.fixture
def endless(tmp_path):
    path = tmp_path / "endless.bvh"
    save_motion(path, replace(glide(Pose(), Pose(), 1), frame_time=1e9))
    return str(path)


def test_score_names_an_expert_that_is_too_long(endless):
    with pytest.raises(KinesuitError, match=r"endless\.bvh lasts over 30 minutes"):
        kinesuit(["score", "--expert", endless, endless], standalone_mode=False)


def test_simulate_asks_about_the_frame_time(endless, tmp_path):
    out = tmp_path / "raw.csv"
    with pytest.raises(KinesuitError, match="Frame Time"):
        kinesuit(["simulate", endless, "--out", str(out)], standalone_mode=False)
    assert not out.exists()
