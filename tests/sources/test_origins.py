"""Every kind of file gives the same thing in the same way."""

import subprocess
import sys
import threading

import numpy as np
import pytest

from kinesuit.errors import KinesuitError
from kinesuit.link.firmware.replay_files import replay_to_folder
from kinesuit.link.recording.writer import write_recording
from kinesuit.motion.body import guided_movement
from kinesuit.motion.humanoid import save_motion
from kinesuit.sim.wearer import VirtualSuit
from kinesuit.sources.choice import SourceChoice

MOTION = guided_movement()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, recording = tmp_path_factory.mktemp("sources"), VirtualSuit(["trunk"]).record(MOTION)
    save_motion(folder / "take.BVH", MOTION)
    write_recording(folder / "raw.csv", recording.samples(), magnetometer=True)
    replay_to_folder(recording.feed(), "node-cpython", {}, folder)
    return folder


@pytest.mark.parametrize("look_ahead", [4, 120])
@pytest.mark.parametrize("name", ["take.BVH", "raw.csv", "stream.bin"])
def test_a_file_comes_whole_in_order_and_in_small_batches(folder, monkeypatch, name, look_ahead):
    monkeypatch.setattr("kinesuit.sources.kinds.recording.LOOK_AHEAD_SECONDS", look_ahead)
    origin = SourceChoice(str(folder / name), "node-cpython").find()
    updates = list(origin.updates())
    assert origin.stored
    assert [update.finished for update in updates] == [False] * (len(updates) - 1) + [True]
    assert max(len(update.poses) for update in updates) <= 11
    times = [pose.time for update in updates for pose in update.poses]
    assert times == pytest.approx(np.arange(len(MOTION)) * MOTION.frame_time, abs=1e-5)


def test_leaving_a_recording_early_stops_its_firmware(folder, monkeypatch):
    monkeypatch.setattr("kinesuit.sources.kinds.recording.LOOK_AHEAD_SECONDS", 4)
    before = set(threading.enumerate())
    updates = SourceChoice(str(folder / "raw.csv"), "node-cpython").find().updates()
    next(updates)
    updates.close()
    assert set(threading.enumerate()) <= before


def test_only_a_screen_simulates_unasked(monkeypatch):
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    assert SourceChoice().find(or_simulate=True).simulated
    assert not SourceChoice().find().simulated


def test_an_unknown_name_is_told_the_known_ones():
    with pytest.raises(KinesuitError, match=r"Cannot tell what 'a.doc' is.*\.bvh"):
        SourceChoice("a.doc").find()


def test_a_program_that_stops_reading_a_recording_still_ends(folder):
    script = (
        "import sys; from kinesuit.sources import choice; from kinesuit.sources.kinds import recording;"
        "recording.LOOK_AHEAD_SECONDS = 4;"
        "updates = choice.SourceChoice(sys.argv[1], 'node-cpython').find().updates(); next(updates)"
    )
    subprocess.run([sys.executable, "-c", script, folder / "raw.csv"], check=True, timeout=60)


def test_a_firmware_that_cannot_start_is_named(folder):
    with pytest.raises(KinesuitError, match="no firmware 'hbu'"):
        next(SourceChoice(str(folder / "raw.csv"), "hbu").find().updates())
