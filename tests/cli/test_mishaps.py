"""Outputs that cannot be written, and commands that are stopped midway."""

import errno
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from kinesuit.cli import kinesuit
from kinesuit.errors import KinesuitError
from kinesuit.formats.files import check_writable, replacing
from kinesuit.link.firmware import program
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.sim.known_movements import resting
from tests.flash.conftest import wait_until


def test_a_full_disk_ends_a_replay_with_its_own_error():
    def write(events):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space left"):
        run_feed(resting(300).feed(), "node-cpython", {}, write)


def test_an_error_names_the_users_file_and_not_the_scratch_one(tmp_path):
    (taken := tmp_path / "take.bvh").mkdir()
    with pytest.raises(OSError) as error, replacing(taken) as scratch:
        scratch.touch()
    assert error.value.filename == str(taken)
    check_writable(tmp_path / "other.bvh")
    assert list(tmp_path.iterdir()) == [taken]


def test_record_refuses_before_the_take_a_file_that_it_cannot_write(tmp_path, monkeypatch):
    monkeypatch.setattr("kinesuit.app.recording.save_take", lambda *_: pytest.fail("the take began"))
    too_long = tmp_path / f"{'a' * 300}.bvh"  # whoever the user is
    done = CliRunner().invoke(kinesuit, ["record", "--source", "simulated", "--out", str(too_long)])
    assert done.exception.filename == str(too_long)


def test_record_does_not_overwrite_its_source(tmp_path):
    write_recording(raw := tmp_path / "raw.csv", resting(1).samples(), magnetometer=True)
    done = CliRunner().invoke(kinesuit, ["record", "--source", str(raw), "--raw", str(raw)])
    assert "would be overwritten" in str(done.exception)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_being_told_to_stop_keeps_the_take_and_leaves_no_scratch_file(tmp_path):
    command = [sys.executable, "-m", "kinesuit", "record", "--source", "simulated", "--raw", "raw.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        wait_until(lambda: any(path.stat().st_size for path in tmp_path.iterdir()))
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["raw.csv"]
    assert set(read_recording(tmp_path / "raw.csv").sensors) == set(STANDARD_SEGMENTS)


def test_windows_runs_the_node_under_cpython_and_is_told_so_for_the_hub(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert program("node").command[0] == sys.executable
    with pytest.raises(KinesuitError, match="needs Linux or macOS"):
        program("hub")
