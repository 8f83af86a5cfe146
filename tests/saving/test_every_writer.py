"""A kill, a full disk and a name that is taken, for everything that writes."""

import gzip
import os
import shutil
import signal
from dataclasses import replace

import bvhio
import numpy as np
import pybvh
import pytest

pytest.importorskip("resource", reason="Windows cannot limit the size of a file")

from kinesuit.link.events import Orientations
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.wire.framing import Decoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.motion import bvh, humanoid
from kinesuit.sim.known_movements import resting
from tests.motion.figures import squat
from tests.saving.writers import GROWING, PLUG_IN, WHOLE, run

EARLIER = b"Someone's work"
BYTES = {"raw.csv.gz": 9000, "take.bvh": 90_000, "home/takes/unsaved-*.bvh": 180_000}
"""About four seconds' worth, as 25,000 is of the others."""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writers")
    humanoid.save_motion(folder / "in/take.bvh", squat())
    still = resting(8)
    noisy = replace(
        still, readings=still.readings + np.random.default_rng(0).normal(0, 1e-3, (len(still), 9))
    )
    write_recording(folder / "in/raw.csv", noisy.samples(), magnetometer=False)
    (folder / "in/turning.py").write_text(PLUG_IN)
    for command in ("players add Ana", "programme add Ana tree"):
        assert run(command, folder) == (0, "")
    return folder / "in"


@pytest.fixture
def out(inputs, tmp_path):
    shutil.copytree(inputs, tmp_path / "in")
    return tmp_path / "out"


def cut_off(name, out, killed):
    """Returns the error, having checked that the earlier file is safe and that the new one opens."""
    if name == "screen.png" and not os.environ.get("CI"):
        pytest.importorskip("kinesuit.ui.window", reason="OpenGL is not installed", exc_type=ImportError)
    if "*" not in name:
        (out / name).parent.mkdir(parents=True)
        (out / name).write_bytes(EARLIER)
    most_bytes = 100 if name in WHOLE else BYTES.get(name, 25_000)
    code, error = run((WHOLE | GROWING)[name], out.parent, most_bytes, killed)
    assert code == (-signal.SIGXFSZ if killed else 1), error
    (file,) = out.glob(name)
    if name in WHOLE:
        assert file.read_bytes() == EARLIER
    else:
        assert 2.5 < seconds_in(file) < 7
        assert "*" in name or [path.read_bytes() for path in out.rglob("*.earlier-1.*")] == [EARLIER]
    return error


def seconds_in(file):
    if file.suffix == ".bvh":
        return bvh.read(file).duration
    if file.name != "orientation.csv":
        return read_recording(file).times[-1]
    interpret = Interpreter().interpret
    events = [
        e for frame in Decoder().feed(file.with_name("stream.bin").read_bytes()) for e in interpret(frame)
    ]
    rows = file.read_text().splitlines()[1:-1]
    assert sum(isinstance(event, Orientations) for event in events) >= len(rows)
    return float(rows[-1].split(",")[0])


def assert_others_read(file):
    if file.suffix == ".bvh":
        frames = len(bvh.read(file))
        assert (
            len(pybvh.read_bvh_file(file).joint_positions())
            == bvhio.readAsBvh(str(file)).FrameCount
            == frames
        )
    else:
        text = gzip.decompress(file.read_bytes()).decode() if file.suffix == ".gz" else file.read_text()
        assert text.endswith("\n") and len({line.count(",") for line in text.splitlines()}) == 1


@pytest.mark.parametrize("name", WHOLE | GROWING)
def test_a_kill_in_the_middle_of_a_write_loses_nothing_that_came_before(name, out):
    cut_off(name, out, killed=True)


@pytest.mark.filterwarnings("ignore::UserWarning:pybvh")
@pytest.mark.parametrize("name", WHOLE | GROWING)
def test_a_full_disk_is_named_and_leaves_only_whole_files(name, out):
    error = cut_off(name, out, killed=False)
    (file,) = out.glob(name)
    assert f"{file.name}: File too large" in error
    assert [path for path in out.rglob(".*") if path.suffix != ".lock"] == []
    if name in GROWING:
        assert_others_read(file)


@pytest.mark.filterwarnings("ignore::UserWarning:pybvh")
@pytest.mark.parametrize(("mishap", "least"), [("kill", 4.5), ("ctrl-c", 7.98), ("error", 7.98)])
def test_a_take_outlives_its_source(out, mishap, least):
    code, error = run(f"record --source in/turning.py:{mishap} --out out/take.bvh", out.parent)
    assert code and bvh.read(out / "take.bvh").duration >= least - 1e-6
    assert mishap != "error" or ("the cable came out" in error and "8.0 s are kept" in error)
    assert_others_read(out / "take.bvh")


def test_a_live_take_that_makes_no_exercise_is_kept(out):
    _, error = run("exercise new Turn --source in/turning.py --repetition 9", out.parent)
    (draft,) = out.parent.glob("in/home/takes/*")
    assert error.endswith(f"--source {draft}") and bvh.read(draft).duration == pytest.approx(7.98)


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("angles.csv", "take.bvh"),
        ("simulated.csv.gz", "take.bvh"),
        ("copy.bvh", "take.bvh"),
        ("raw/orientation.csv", "raw.csv"),
    ],
)
def test_no_command_writes_to_its_own_input_under_another_name(out, name, source, link):
    (out / name).parent.mkdir(parents=True)
    link(out.parent / "in" / source, out / name)
    assert "is the source" in run((WHOLE | GROWING)[name], out.parent)[1]
    assert list((out / name).parent.iterdir()) == [out / name]
