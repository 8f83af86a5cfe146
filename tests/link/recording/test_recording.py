import contextlib
import gzip
import itertools
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinesuit import KinesuitError, RawSample
from kinesuit.link.recording import Recording, stored
from kinesuit.link.recording import reader as recording_reader
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.recording.writer import write_recording

RELEASED = Path(__file__).parents[2] / "released" / "recording-v1.csv"
CLEAN = RELEASED.read_text(encoding="utf-8")
THIGH = ("left_thigh", (0.1, 0.2, -0.3), (0.5, 0.25, 9.75), (1.5, 20, -44))
SAMPLES = [RawSample(0, *THIGH), RawSample(0, "head", (0, 0, 0), (0, 0, 9.81)), RawSample(0.01, *THIGH)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="séance.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_recording(path).samples())

    return read


def rows_at(steps):
    rows = (f"{step / 100},head,0.125,-0.25,1e-05,0.5,0.25,9.75,1.5,20,-44\n" for step in steps)
    return CLEAN.splitlines(keepends=True)[0] + "".join(rows)


def steps_of(samples):
    return [round(sample.time * 100) for sample in samples]


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").upper(),
        CLEAN.replace("left_thigh", "Left thigh"),
        CLEAN.replace("\n", "\n,,,\n\n"),
        ("Séance 3, left knee\n\n" + CLEAN).encode("cp1252"),
        CLEAN.replace("mz\n", "mz\ns,-,rad/s,rad/s,rad/s,m/s²,m/s²,m/s²,µT,µT,µT\n# second try\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        each_line(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
        each_line(lambda line: ",".join(["note", *reversed(line.split(","))])),
        each_line(lambda line: line + ",,"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == SAMPLES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "header"),
        (CLEAN.splitlines()[0], "no samples"),
        (CLEAN.replace("gz,", ""), "line 1 needs exactly one of each of: gz"),
        (CLEAN.replace("head", "haed"), "line 3: 'haed' is not a segment"),
        (CLEAN.replace("9.81", "g"), "line 3: az is 'g'"),
        (CLEAN.replace("0.01", "#VALUE!"), "line 4: t is '#value!'"),
        (CLEAN[:-25] + "\n" + CLEAN.splitlines()[-1], "line 4: a. is missing"),
        (CLEAN.replace(".", ","), "line 2 has more values"),
        (rows_at([*range(100), *range(100)]), "line 102: t = 0 goes back"),
        (rows_at([*range(9000), *range(40)]), "line 9002: t = 0 goes back"),
        (rows_at([n ^ 1 for n in range(100)]), "line 3: t = 0 goes back"),
        (CLEAN.replace("0.01", "nan"), "line 4: t = nan is not a time"),
        (CLEAN.replace("0.01", "10"), "10 s apart"),
        (CLEAN.replace("9.81", "1.0"), "head sensor's acceleration .* in g"),
        (CLEAN.replace("9.81", "1000"), "Give it in m/s²"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN + "0" * 5000, "line 5 is longer than the limit"),
    ],
)
def test_a_wrong_file_gets_its_cause_named(read, content, message):
    with pytest.raises(KinesuitError, match=f"séance.csv.*({message})"):
        read(content)


def test_too_many_rows_and_damaged_archives_are_refused(read, monkeypatch):
    with pytest.raises(KinesuitError, match="damaged"):
        read(gzip.compress(CLEAN.encode())[:-8] + b"checksum", "bad.csv.gz")
    monkeypatch.setattr(recording_reader, "MAX_ROWS", 3)
    with pytest.raises(KinesuitError, match="limit of 3 lines"):
        read(CLEAN)


@pytest.mark.parametrize("blank", [b"", bytes(5000)], ids=["kill", "power cut"])
def test_a_file_that_stops_anywhere_in_a_row_is_read_up_to_there(read, caplog, blank):
    whole = rows_at(range(20)).encode()
    for lost in range(len("44\n"), len(whole.splitlines()[-1]) + 1):
        caplog.clear()
        assert steps_of(read(whole[:-lost] + blank)) == [*range(19)]
        assert len(caplog.messages) == 1 and "left out" in caplog.text
    caplog.clear()
    assert len(read(whole[:-1])) == 20 and not caplog.messages


@pytest.mark.parametrize("blank", [b"", bytes(5000)], ids=["kill", "power cut"])
def test_an_archive_that_is_cut_short_is_read_up_to_there(read, caplog, blank):
    whole = gzip.compress(rows_at(range(9000)).encode())
    steps = steps_of(read(whole[: len(whole) // 2] + blank, "cut.csv.gz"))
    assert len(steps) > 4000 and steps == [*range(len(steps))]
    assert "cut short after line" in caplog.text


@pytest.mark.parametrize(
    ("place", "stray"), [(0, 1e8), *itertools.product([2, 3968, 4095, 4096, 4999], [-300, 7000])]
)
def test_a_row_out_of_order_is_left_out_and_named(read, caplog, place, stray):
    steps = [*range(5000)]
    assert steps_of(read(rows_at([*steps[:place], stray, *steps[place:], 5000]))) == [*steps, 5000]
    assert caplog.messages == [f"séance.csv: line {place + 2} is out of time order, and left out."]


def test_a_long_file_is_fed_from_the_disk_as_it_was_when_checked(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(stored, "_MOST_PIECES", 2)
    (path := tmp_path / "long.csv").write_text(rows_at([*range(9000), 5, *range(9000, 14000)]))
    recording = stored.StoredRecording(path)
    path.write_text(rows_at([*range(9000), 5, *range(9000, 15000)]))
    assert steps_of(sample for (sample,) in recording.feed().instants) == [*range(14000)]
    assert steps_of(sample for (sample,) in recording.feed(10, 40).instants) == [*range(-1000, 4001)]
    assert len(caplog.messages) == 1


@pytest.mark.parametrize("swing", [0.1, 1.5])
def test_a_gyro_in_degrees_is_caught_even_in_slow_movement(tmp_path, swing):
    t = np.arange(500) / 100
    angle, rate, zero = swing * np.sin(2 * t), 2 * swing * np.cos(2 * t), np.zeros(500)

    def saved(scale):
        readings = np.c_[
            rate * scale,
            zero,
            zero,
            zero,
            9.81 * np.sin(angle),
            9.81 * np.cos(angle),
            np.full((500, 3), np.nan),
        ]
        write_recording(
            tmp_path / "a.csv", Recording(("head",), t, zero.astype(int), readings).samples(), False
        )
        return read_recording(tmp_path / "a.csv")

    assert len(saved(1)) == 500
    with pytest.raises(KinesuitError, match="degrees a second"):
        saved(57.3)


@pytest.mark.parametrize("name", ["a.csv", "a.CSV.GZ"])
def test_what_is_written_reads_back(tmp_path, name):
    write_recording(tmp_path / name, SAMPLES, magnetometer=True)
    recording = read_recording(tmp_path / name)
    assert list(recording.instants()) == [SAMPLES[:2], SAMPLES[2:]]


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text('0123456789,;."\n\r-einfa_ \0é', max_size=12))
def test_a_damaged_file_is_refused_or_read_in_time_order(tmp_path_factory, at, removed, inserted):
    path = tmp_path_factory.mktemp("fuzz") / "a.csv"
    path.write_bytes((CLEAN[:at] + inserted + CLEAN[at + removed :]).encode())
    with contextlib.suppress(KinesuitError):
        assert (np.diff(read_recording(path).times) >= 0).all()


def test_the_released_sample_opens():
    assert list(read_recording(RELEASED).samples()) == SAMPLES
