import subprocess
import sys

import numpy as np
import pytest

import kinesuit
from kinesuit.bundled_files import SOURCE_ROOT
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.humanoid import load_motion
from kinesuit.sources.choice import SourceChoice

EXAMPLES = SOURCE_ROOT / "docs" / "examples"
WAVE = f"{EXAMPLES / 'csv_source.py'}:{EXAMPLES / 'wave.csv'}"


def opened(name):
    return SourceChoice(str(name)).find().open()


def test_the_example_is_recorded_like_any_source(tmp_path):
    command = [sys.executable, "-m", "kinesuit", "record", "--source", WAVE, "--out", tmp_path / "wave.bvh"]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    motion = load_motion(tmp_path / "wave.bvh")
    assert (motion.duration, motion.tracked) == (2, {"left_upper_arm", "left_forearm"})
    angles = joint_angles(motion.rotations[5])
    assert np.degrees([angles["left_shoulder_abduction"], angles["left_elbow_flexion"]]) == pytest.approx(
        90, abs=0.2
    )


def test_the_manual_shows_the_example_as_it_is():
    example = (EXAMPLES / "csv_source.py").read_text("utf-8")
    assert example in (SOURCE_ROOT / "docs" / "programs.md").read_text("utf-8")


def test_a_device_that_gives_bare_orientations_gets_the_guided_calibration(tmp_path):
    (tmp_path / "device.PY").write_text(
        "import kinesuit\n"
        "class Device:\n"
        "    fault, finished = '', False\n"
        "    def events(self): return [kinesuit.Orientations(0, {'head': (1, 0, 0, 0)})]\n"
        "    def close(self): pass\n"
        "def open_source(argument): return kinesuit.Suit(Device(), argument)\n"
    )
    with opened(f"{tmp_path / 'device.PY'}:C:\\other.py:1") as source:
        assert source.label == "C:\\other.py:1"
        assert source.read(0).prompt.text


SOURCE = """import kinesuit
class Mine(kinesuit.MotionSource):
    def read(self, now): return {}
def open_source(argument): return Mine()
"""


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "must define open_source"),
        ("\ndef f(:", "SyntaxError.*line 2"),
        ("\n\nimport no_such_driver", "line 3: ModuleNotFoundError"),
        (SOURCE.format("1 / 0"), "line 3: ZeroDivisionError"),
        (SOURCE.format("[]"), "must return a kinesuit.Update"),
        (SOURCE.format("kinesuit.make_pose(0, {'tail': (1, 0, 0, 0)})"), "line 3: 'tail' is not a segment"),
        (SOURCE.format("kinesuit.make_pose(0, {'head': (0, 0, 0, 0)})"), "not a quaternion"),
        (SOURCE.format("kinesuit.make_pose(float('nan'), {})"), "needs a time"),
    ],
)
def test_a_plug_ins_mistake_is_named(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    with (
        pytest.raises(kinesuit.KinesuitError, match=rf"mine\.py.*{message}"),
        opened(tmp_path / "mine.py") as source,
    ):
        source.read(0)


@pytest.mark.parametrize("simulated", [False, True])
def test_a_source_is_simulated_when_it_says_so_and_not_for_its_name(tmp_path, simulated):
    (tmp_path / "simulation.py").write_text(
        "import kinesuit\n"
        "class Source(kinesuit.MotionSource):\n"
        f"    simulated = {simulated}\n"
        "    def read(self, now): return kinesuit.Update()\n"
        "def open_source(argument): return Source()\n"
    )
    assert opened(tmp_path / "simulation.py").simulated is simulated
