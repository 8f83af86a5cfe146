import csv
import re

import numpy as np
import pytest
from click.testing import CliRunner

from kinesuit.app.recording import in_time_order
from kinesuit.cli import kinesuit
from kinesuit.link.events import RawSample
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.recording.writer import write_recording
from kinesuit.link.segments import Segment
from kinesuit.motion.angles import joint_angles
from kinesuit.motion.body import guided_movement
from kinesuit.motion.humanoid import load_motion, save_motion
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.making.sequence import tour
from kinesuit.sim.known_movements import JUMP_HEIGHT, jumping
from kinesuit.sim.wearer import VirtualSuit


def run(*arguments):
    return CliRunner().invoke(kinesuit, [str(argument) for argument in arguments])


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_replay_writes_a_row_a_sample_and_one_for_the_wearers_jump(tmp_path, firmware):
    recording = VirtualSuit([Segment.HEAD, Segment.TRUNK, Segment.PELVIS]).record(jumping())
    write_recording(tmp_path / "hop.v2.csv.gz", recording.samples(), magnetometer=True)
    assert run("replay", tmp_path / "hop.v2.csv.gz", "--firmware", firmware, "--out", tmp_path).exit_code == 0
    orientations = rows(tmp_path / "hop.v2" / "orientation.csv")
    assert [(float(row["t"]), row["sensor"]) for row in orientations] == [s[:2] for s in recording.samples()]
    (jump,) = rows(tmp_path / "hop.v2" / "jumps.csv")
    assert float(jump["takeoff"]) == pytest.approx(0.95, abs=0.03)
    assert float(jump["takeoff"]) <= float(jump["detected"]) < 1.01
    assert float(jump["height"]) == pytest.approx(JUMP_HEIGHT, abs=0.02)


def test_ten_sensors_cost_at_most_seven_bytes_an_orientation(data, tmp_path, firmware):
    run("replay", data / "body/suit-10.csv.gz", "--firmware", firmware, "--out", tmp_path)
    count = len(rows(tmp_path / "suit-10/orientation.csv"))
    assert count == 12_530
    assert (tmp_path / "suit-10/stream.bin").stat().st_size <= 7 * count


def test_two_recordings_may_not_share_a_folder(tmp_path):
    for name in ("a.csv", "a.csv.gz"):
        (tmp_path / name).touch()
    assert (
        "would both be written" in run("replay", *tmp_path.glob("a.*"), "--out", tmp_path).exception.args[0]
    )


def test_a_motion_survives_virtual_sensors_firmware_wire_and_calibration(tmp_path, monkeypatch):
    monkeypatch.setattr("kinesuit.sources.kinds.recording.LOOK_AHEAD_SECONDS", guided_movement().duration)
    squat = tour([POSTURES[1].pose], 1)
    save_motion(tmp_path / "squat.bvh", squat)
    assert run("simulate", tmp_path / "squat.bvh", "--out", tmp_path / "raw.csv").exit_code == 0
    run("replay", tmp_path / "raw.csv", "--firmware", "node-cpython", "--out", tmp_path)
    for source in ("raw.csv", "raw/stream.bin"):
        done = run(
            "record",
            "--source",
            tmp_path / source,
            "--firmware",
            "node-cpython",
            "--out",
            tmp_path / "take.bvh",
        )
        assert done.exit_code == 0, done.exception
        recorded, true = (
            joint_angles(m.rotations[-len(squat) :]) for m in (load_motion(tmp_path / "take.bvh"), squat)
        )
        for angle in ("left_knee_flexion", "right_knee_flexion", "trunk_flexion"):
            assert np.degrees(np.abs(recorded[angle] - true[angle])).max() < 4


@pytest.mark.parametrize("window", ["5:2", "2", "a:b"])
def test_a_wrong_calibration_window_gets_an_example(window, tmp_path):
    assert "such as 2:5" in run("record", "--calibrate", window, "--out", tmp_path / "a.bvh").output


def test_raw_samples_saved_by_record_replay_like_the_original(tmp_path):
    recording = VirtualSuit([Segment.HEAD, Segment.TRUNK]).record(jumping())
    write_recording(tmp_path / "worn.csv", recording.samples(), magnetometer=True)
    saved = tmp_path / "saved.csv.gz"
    done = run("record", "--source", tmp_path / "worn.csv", "--firmware", "node-cpython", "--raw", saved)
    assert done.exit_code == 0, done.exception
    again = read_recording(saved)
    assert again.times == pytest.approx(recording.times, abs=1e-6)
    assert again.readings == pytest.approx(recording.readings, abs=1e-3)


def test_samples_that_arrive_late_are_saved_in_time_order():
    arrivals = [0.0, 0.5, 0.2, 2.0, 0.1, 1.9, 4.0]
    samples = [RawSample(time, "head", (0, 0, 0), (0, 0, 9.8)) for time in arrivals]
    assert [sample.time for sample in in_time_order(samples)] == [0.0, 0.2, 0.5, 1.9, 2.0, 4.0]


def test_record_names_the_sensors_that_drop_out_or_join_too_late(tmp_path):
    whole = VirtualSuit().record(guided_movement())
    names, half = np.array(whole.sensors)[whole.sensor_indices], whole.times > whole.times[-1] / 2
    lost = ((names == "left_shank") & half) | ((names == "head") & ~half)
    write_recording(tmp_path / "raw.csv", whole.where(~lost).samples(), magnetometer=True)
    options = "--source", tmp_path / "raw.csv", "--firmware", "node-cpython", "--out", tmp_path / "take.bvh"
    warned = dict(
        re.findall(r"The (.*) is inferred, not measured, for (\d+)%", run("record", *options).output)
    )
    assert warned.keys() == {"left shank", "head"}
    assert warned["head"] == "100" and 40 <= int(warned["left shank"]) <= 50
