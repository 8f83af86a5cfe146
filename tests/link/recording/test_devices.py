"""One made-up movement, written as each maker's software would, must come back the same."""

import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

import kinesuit
from kinesuit.cli import kinesuit as cli
from kinesuit.errors import KinesuitError
from kinesuit.link.recording.devices import export, files
from kinesuit.link.recording.devices.placing import segment_in
from kinesuit.link.recording.reader import read_recording
from kinesuit.sources.choice import SourceChoice
from tests.link.recording.device_exports import (
    ACCEL,
    ANGLE,
    DATES,
    EXPORTS,
    FIELD,
    GRAVITY,
    GYRO,
    IMU,
    LINEAR,
    MT,
    PHYPHOX_GYRO,
    TICKS,
    TOOLBOX,
    WITH_FIELD,
    X_IO,
    G,
    N,
    T,
    dot,
    logger,
    metawear,
    phyphox,
    table,
    xyz,
)

ROUNDS = 150


def saved(folder, content, name="export"):
    for place, text in content.items() if isinstance(content, dict) else [(f"../{name}.txt", content)]:
        path = (folder / name / place).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder / name if isinstance(content, dict) else path


def zipped(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for place, text in content.items() if isinstance(content, dict) else [("one.csv", content)]:
            archive.writestr(place, text)
            archive.writestr(f"__MACOSX/._{place}", b"\0\5")
    return path


@pytest.mark.parametrize("kind", EXPORTS)
def test_every_export_gives_the_same_samples_loose_or_zipped(tmp_path, kind):
    for path in saved(tmp_path, EXPORTS[kind]), zipped(tmp_path / "export.zip", EXPORTS[kind]):
        recording = read_recording(path)
        assert recording.sensors == ("sensor_0",)
        assert recording.times == pytest.approx(T, abs=1e-5)
        assert recording.readings[:, :3] == pytest.approx(GYRO, abs=1e-4)
        assert recording.readings[1:, 3:6] == pytest.approx(ACCEL[1:], abs=0.01)
        field = FIELD if kind in WITH_FIELD else FIELD * np.nan
        assert recording.readings[:, 6:] == pytest.approx(field, abs=0.01, nan_ok=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            {"Gyroscope.csv": PHYPHOX_GYRO, "Linear Acceleration.csv": phyphox(LINEAR)},
            ": it has no acc.* gravity",
        ),
        ({"Gyroscope.csv": PHYPHOX_GYRO, "Raw Data.csv": phyphox(LINEAR)}, ": it has no acc.* gravity"),
        (logger("ios", Gyroscope=GYRO, Accelerometer=LINEAR), ": it has no acc.* gravity"),
        (phyphox(ACCEL), r"no gyro readings\. "),
        (table(TOOLBOX, T, ACCEL / G, GYRO * 0), r"no gyro readings\. "),
        (table(f"{TICKS},{xyz('FreeAcc_{}')}", N, T * 1e6, LINEAR), "no gyro readings, and .* gravity"),
        (
            table(f"Time (s),{xyz('Gyroscope {} (lsb)')}", T, GYRO),
            "gyro and acceleration with gravity.* units",
        ),
        (table(f"PacketCounter,{IMU}", N, ACCEL, GYRO, title=MT), "no times and no rate"),
        (table(TOOLBOX, DATES, ACCEL[:, ::-1] * [1, 0, 0] / G, GYRO), "which sign"),
        (logger("", Gyroscope=GYRO, Accelerometer=LINEAR, Gravity=GRAVITY), "neither ios nor android"),
        ({k: v for k, v in EXPORTS["logger, ios"].items() if k != "Metadata.csv"}, "no one Metadata.csv"),
        (
            {"Gyroscope.csv": PHYPHOX_GYRO, "a.csv": phyphox(ACCEL), "b.csv": phyphox(ACCEL)},
            "a.csv and b.csv",
        ),
        (metawear() | metawear("B", start=60), "did not record at the same time"),
        (table(TOOLBOX, T, ACCEL / G, GYRO, point=","), "line 2 has more values"),
        (dot().replace("\n7,140000,", "\n7,140000,x"), "line 9: Acc_X is 'x0.314'"),
        (table(TOOLBOX, T * 50, ACCEL / G, GYRO), "under 4 samples a second"),
    ],
    ids=range(16),
)
def test_what_is_missing_or_ambiguous_is_refused_by_name(tmp_path, content, words):
    with pytest.raises(KinesuitError, match=words):
        read_recording(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("name", "segment"),
    [
        ("Left Lower Leg 0A1B2C3D (UDP)", "left_shank"),
        ("RightUpLeg", "right_thigh"),
        ("trial3_shank_R", "right_shank"),
        ("LThigh", "left_thigh"),
        ("left_walk_foot", "left_foot"),
        ("rightwrist-2024", "right_forearm"),
        ("Lower Back", "pelvis"),
        ("STERNUM", "trunk"),
        ("Femur", None),
        ("left leg", None),
        ("heading ahead", None),
        ("left hand to head", None),
    ],
)
def test_a_name_gives_one_segment_or_none(name, segment):
    assert (segment_in(name) or [None])[0] == segment


def test_a_folder_of_sensors_is_a_suit_on_one_clock(tmp_path):
    content = (
        metawear("Left Thigh")
        | metawear("left ankle", 0.5, "C0FFEE654321")
        | metawear("x", 1, "C0FFEE000000")
    )
    recording = read_recording(saved(tmp_path, content, "head turns"))
    starts = {
        name: recording.times[recording.sensor_indices == n][0] for n, name in enumerate(recording.sensors)
    }
    assert starts == {"left_thigh": 0, "left_shank": 0.5, "sensor_0": 1}


def test_zips_in_a_folder_are_a_suit(tmp_path):
    zipped(tmp_path / "chest.zip", EXPORTS["logger, ios"])
    zipped(tmp_path / "right_thigh.zip", EXPORTS["logger, android"])
    assert read_recording(tmp_path).sensors == ("trunk", "right_thigh")


def test_unsynchronised_sensors_start_together_and_rivals_get_no_segment(tmp_path, caplog):
    content = {"a.csv": dot(9e7, "DeviceTag:,Pelvis\n"), "head 1.csv": dot(), "head 2.csv": dot(5e7)}
    recording = read_recording(saved(tmp_path, content))
    assert (recording.sensors, recording.times[-1]) == (("pelvis", "sensor_0", "sensor_1"), T[-1])
    assert "not synchronised" in caplog.text
    assert "2 sensors are named after the head" in caplog.text


def test_a_slow_sensor_that_is_written_again_and_again_is_filled_in(tmp_path, caplog):
    held = N // 5 * 5
    recording = read_recording(saved(tmp_path, table(TOOLBOX, T, ACCEL[held] / G, GYRO[held])))
    assert np.diff(recording.times).max() < 0.0201
    assert recording.readings[:, 0] == pytest.approx(0.6 + 0.2 * recording.times, abs=1e-4)
    assert "only 10 samples a second" in caplog.text


def test_lost_packets_stay_a_gap_and_a_cut_line_is_left_out(tmp_path):
    lines = dot().splitlines()
    recording = read_recording(saved(tmp_path, "\n".join([*lines[:41], *lines[51:], "100,2000000,-"])))
    assert recording.times == pytest.approx(np.delete(T, range(40, 50)))


@pytest.mark.parametrize(
    ("module", "limit"),
    [(files, "MOST_ENTRIES"), (files, "MOST_LINES"), (export, "MOST_BYTES"), (export, "MOST_SAMPLES")],
)
def test_limits(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    for path in saved(tmp_path, metawear()), zipped(tmp_path / "export.zip", metawear()):
        with pytest.raises(KinesuitError, match="more than the limit"):
            read_recording(path)


@pytest.mark.filterwarnings("error")
def test_damage_gives_samples_or_a_clear_error(tmp_path):
    chance, outcomes = random.Random(1), set()
    scraps = [
        b"",
        b",",
        b";",
        b"\n",
        b'"',
        b"-",
        b"9e99",
        b"e308",
        b"nan",
        b"inf",
        b"\0",
        b"\xff",
        b"(",
        b"0",
    ]

    def damaged(data):
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(min(len(data), chance.choice([200, 10**6])) + 1)
            data = data[:at] + chance.choice(scraps) + data[at + chance.choice([0, 1, 1, 30, 10**4]) :]
        return data

    for number in range(ROUNDS):
        content = chance.choice(list(EXPORTS.values()))
        if number % 4:
            path = saved(tmp_path, content, str(number))
            victim = chance.choice(sorted(path.rglob("*.csv"))) if path.is_dir() else path
        else:
            path = victim = zipped(tmp_path / f"{number}.zip", content)
        victim.write_bytes(damaged(victim.read_bytes()))
        try:
            recording = read_recording(path)
        except KinesuitError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert np.isfinite(recording.readings[:, :6]).all()
            assert (np.diff(recording.times, prepend=0) >= 0).all()
    assert outcomes == {"read", "refused"}


def test_a_folder_is_replayed_and_connected_to(tmp_path):
    folder = saved(tmp_path, EXPORTS["logger, ios"], "Head 1.5")
    arguments = ["replay", str(folder), "--firmware", "node-cpython", "--out"]
    assert "is the source" in str(CliRunner().invoke(cli, [*arguments, str(tmp_path)]).exception)
    assert CliRunner().invoke(cli, [*arguments, str(tmp_path / "out")]).exit_code == 0
    last = (tmp_path / "out/Head 1.5/orientation.csv").read_text().splitlines()[-1].split(",")
    w, x, y, z = map(float, last[2:])
    assert last[1] == "head"
    assert 2 * (y * z + w * x) == pytest.approx(np.sin(ANGLE[-1]), abs=0.05)
    with kinesuit.connect(folder, firmware="node-cpython") as link:
        assert any(isinstance(event, kinesuit.Orientations) for event in link)


def test_a_sensor_that_starts_a_moment_later_is_not_called_absent(tmp_path, monkeypatch):
    still = np.tile([0, 0, G], (len(T), 1)) + np.random.default_rng(0).normal(0, 0.02, (len(T), 3))
    names = ("pelvis", "head", "trunk", *(f"{side} {part}" for side in "LR" for part in ("thigh", "shank")))
    content = {
        f"{name}.csv": table(f"Time (s),{X_IO}", T + number / 400, still - [0, 0, G], still / G)
        for number, name in enumerate(names)
    }
    monkeypatch.chdir(saved(tmp_path, content))
    updates = list(SourceChoice(".", "node-cpython").find().updates())
    assert len(updates[-1].sensors) == len(names)
    assert all(health.present for update in updates for health in update.sensors)


def test_a_raw_recording_loads_none_of_this(tmp_path):
    path = saved(tmp_path, table("t,sensor,gx,gy,gz,ax,ay,az", T, ["head"] * len(T), GYRO, ACCEL))
    script = (
        "import sys, pathlib; from kinesuit.link.recording.reader import read_recording; "
        "read_recording(pathlib.Path(sys.argv[1])); "
        "assert 'kinesuit.link.recording.devices' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


def test_real_exports_have_their_length_and_gravitys_direction(data):
    for name, right in json.loads((data / "devices/expected.json").read_text()).items():
        if right["lacks"]:
            with pytest.raises(KinesuitError, match=right["lacks"]):
                read_recording(data / "devices" / name)
            continue
        whole = read_recording(data / "devices" / name)
        own = whole.where(whole.sensor_indices == whole.sensors.index(right["sensor"] or "sensor_0"))
        up = np.array(right["up"])
        accel = own.readings[np.searchsorted(own.times, up[:, 0]).clip(0, len(own) - 1), 3:6]
        assert np.ptp(own.times) == pytest.approx(right["seconds"], abs=0.1), name
        assert np.median((accel * up[:, 1:]).sum(1) / np.linalg.norm(accel, axis=1)) > 0.95, name
