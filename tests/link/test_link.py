"""The public API, over each kind of transport."""

import shutil
import threading
import time
from pathlib import Path

import pytest

import kinesuit
from kinesuit import KinesuitError, Orientations
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.transports import ChildProcess, Program, SavedStream
from kinesuit.sim.known_movements import resting
from tests.firmware.bench import of_type

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def recording(tmp_path):
    write_recording(tmp_path / "still.csv", resting(0.5, sensor="head").samples(), magnetometer=True)
    return tmp_path / "still.csv"


def test_a_recording_gives_its_events_and_latest_orientation(recording, firmware):
    with kinesuit.connect(recording, firmware=firmware) as link:
        events = list(link)
        assert len(of_type(Orientations, events)) == 50
        assert link.orientation("head") == (1, 0, 0, 0)
        assert link.orientation("trunk") is None
        assert link.sensors()["head"].magnetometer
        assert (link.finished, link.fault, link.bad_frames, link.lost_frames) == (True, "", 0, 0)


def test_settings_are_checked_before_any_is_sent(recording):
    with kinesuit.connect(recording, firmware="node-cpython") as link:
        link.configure(detector="Free_Fall", average_window=4, raw=True)
        with pytest.raises(KinesuitError, match="Choose from fusion, gyro-free"):
            link.configure(filter="kalman")
        with pytest.raises(KinesuitError, match="from 25 to 1000"):
            link.configure(rate=5)


def test_a_released_stream_opens_whole_and_damage_is_counted(tmp_path):
    shutil.copy(RELEASED / "stream-v1.bin", tmp_path / "whole.bin")
    stream = (tmp_path / "whole.bin").read_bytes()
    middle = stream.index(b"\0\0", len(stream) // 2) + 8
    (tmp_path / "cut.bin").write_bytes(stream[:middle] + stream[middle + 3 :])
    for name, damaged in (("whole.bin", 0), ("cut.bin", 1)):
        with kinesuit.connect(tmp_path / name) as link:
            events = list(link)
        assert len(of_type(Orientations, events)) == 63 - damaged
        assert (link.bad_frames, link.lost_frames) == (damaged, damaged)
        assert link.sensors().keys() == {"head"}
        assert len(of_type(kinesuit.Takeoff, events)) == len(of_type(kinesuit.Landing, events)) == 1


def test_firmware_that_dies_is_a_link_fault_with_its_last_words():
    program = Program([shutil.which("sh"), "-c", "echo out of memory >&2"])
    with kinesuit.Link(ChildProcess(program, "the test firmware")) as link:
        assert list(link) == []
        assert link.fault == "Lost the test firmware: it stopped. out of memory"


@pytest.mark.parametrize("name", ["gone.bin", "gone.csv", "folder.bin", "folder.csv", "folder", "notes.txt"])
def test_a_wrong_file_is_named_in_our_own_error(tmp_path, name):
    (tmp_path / "notes.txt").write_text("no frames here")
    if name.startswith("folder"):
        (tmp_path / name).mkdir()
    with pytest.raises(KinesuitError, match=name):
        kinesuit.connect(tmp_path / name)


def test_a_second_closer_waits_until_the_port_is_free():
    begun, freed = threading.Event(), threading.Event()

    class SlowToClose(SavedStream):
        def close(self):
            begun.set()
            time.sleep(0.2)
            super().close()
            freed.set()

    link = kinesuit.Link(SlowToClose(RELEASED / "stream-v1.bin", real_time=False))
    threading.Thread(target=link.close).start()
    begun.wait()
    link.close()
    assert freed.is_set()


def test_a_missing_port_or_firmware_is_named(recording):
    with pytest.raises(KinesuitError, match="/dev/kinesuit-missing"):
        kinesuit.connect("/dev/kinesuit-missing")
    with pytest.raises(KinesuitError, match="no firmware 'hbu'"):
        kinesuit.connect(recording, firmware="hbu")
