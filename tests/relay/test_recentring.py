import json
import os
import subprocess
import sys

import numpy as np
import pytest

from kinesuit import make_pose
from kinesuit.motion import quaternion
from kinesuit.relay.gesture import RecentreGesture
from tests.relay.test_stream import stream

PLUG_IN = '''
from kinesuit import MotionSource, Update, make_pose

class Askew(MotionSource):
    """Faces south until it is recentred, and then ends. Its arms are overhead for the first 3 s."""

    frames, recentred = 0, False

    def read(self, now):
        self.frames += 1
        arm = (0, 1, 0, 0) if self.frames < 30 else (1, 0, 0, 0)
        trunk = (1, 0, 0, 0) if self.recentred else (0, 0, 0, 1)
        pose = make_pose(self.frames / 10, {"trunk": trunk, "left_upper_arm": arm, "right_upper_arm": arm})
        return Update([pose], finished=self.recentred)

    def recentre(self):
        self.recentred = True

def open_source(argument):
    return Askew()
'''


@pytest.fixture
def askew(tmp_path):
    (tmp_path / "askew.py").write_text(PLUG_IN)
    return tmp_path / "askew.py"


def faces_north(output):
    return abs(json.loads(output.splitlines()[-1])["segments"]["trunk"][0]) > 0.99


def test_enter_recentres(askew):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n")
    command = [sys.executable, "-m", "kinesuit", "stream", "--source", askew, "--seconds", "100"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert faces_north(result.stdout) and "Recentred." in result.stderr


def test_the_gesture_recentres_only_if_it_was_asked_for(askew):
    assert faces_north(stream("--source", askew, "--seconds", 6, "--recentre-gesture").stdout)
    assert not faces_north(stream("--source", askew, "--seconds", 6).stdout)


@pytest.mark.parametrize(
    ("left", "right", "seconds", "times"),
    [(170, 150, 2.5, 1), (170, 170, 1, 0), (170, 0, 3, 0), (90, 90, 3, 0)],
)
def test_only_both_arms_held_overhead_are_the_gesture(left, right, seconds, times):
    gesture, done = RecentreGesture(), 0
    for time in np.arange(0, 8, 0.1):
        arms = quaternion.about(quaternion.X, np.radians([left, right]) * (time < seconds))
        done += gesture.completed_by(make_pose(time, {"left_upper_arm": arms[0], "right_upper_arm": arms[1]}))
    assert done == times
