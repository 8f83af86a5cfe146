import errno
import os
import stat
import sys
import threading
from pathlib import Path

import pytest

from kinesuit.errors import KinesuitError
from kinesuit.formats.files import notices, write_file
from kinesuit.formats.growing import GrowingFile
from kinesuit.link.events import RawSample
from kinesuit.link.recording import reader, writer

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has other links and permissions")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("links", [True, False], ids=["ext4", "FAT"])
def test_each_different_earlier_file_is_kept_and_named(tmp_path, monkeypatch, links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    with notices() as said:
        for text in ("", "one", "two", "two", "three"):
            write_file(tmp_path / "a (1).CSV.gz", text)
    kept = {"a (1).earlier-1.CSV.gz": "one", "a (1).earlier-2.CSV.gz": "two"}
    assert contents(tmp_path) == kept | {"a (1).CSV.gz": "three"}
    assert said == [f"The earlier a (1).CSV.gz is kept as {tmp_path / name}" for name in kept]


def test_kinesuits_own_state_is_simply_replaced(tmp_path):
    for text in ("one", "two"):
        write_file(tmp_path / "options.toml", text, keep_earlier=False)
    assert contents(tmp_path) == {"options.toml": "two"}


@posix
def test_a_symbolic_link_leads_to_the_new_file_and_a_hard_link_keeps_the_old(tmp_path):
    (real := tmp_path / "real.csv").write_text("one")
    (tmp_path / "hard.csv").hardlink_to(real)
    (link := tmp_path / "link.csv").symlink_to(real)
    write_file(link, "two")
    assert link.is_symlink()
    assert contents(tmp_path) == {
        "real.csv": "two",
        "link.csv": "two",
        "hard.csv": "one",
        "real.earlier-1.csv": "one",
    }


@posix
def test_a_private_file_stays_so_and_takes_its_earlier_one_with_it(tmp_path):
    (path := tmp_path / "report.html").write_text("one")
    path.chmod(0o644)
    write_file(path, "two", private=True)
    write_file(path, "three")
    assert [stat.S_IMODE(each.stat().st_mode) for each in tmp_path.iterdir()] == [0o600] * 3


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as other_end:
        write_file(pipe, "one")
        assert other_end.read() == b"one"
    with pytest.raises(KinesuitError, match="a device or a pipe"):
        GrowingFile(pipe)


def test_a_recording_that_gets_nothing_changes_nothing(tmp_path):
    (path := tmp_path / "raw.csv").write_text("one")
    assert list(writer.grow_recording(path, [])) == []
    assert contents(tmp_path) == {"raw.csv": "one"}


def test_a_recording_reaches_the_disk_itself_as_it_grows(tmp_path, monkeypatch):
    synced = threading.Event()
    with GrowingFile(tmp_path / "raw.csv") as file:
        file.append(b"one")
        monkeypatch.setattr(os, "fsync", lambda _: synced.set())
        file.append(b"two")
        assert synced.wait(60)


@pytest.mark.parametrize(
    ("mishap", "message"), [("error", "cable"), ("length", "limit of 301 lines"), ("gap", "No sample came")]
)
def test_samples_outlive_a_failing_source_and_stop_short_of_the_readers_limits(
    tmp_path, monkeypatch, mishap, message
):
    def samples():
        for step in range(400):
            if step == 300 and mishap == "error":
                raise KinesuitError("The cable came out.")
            yield RawSample(
                step / 100 + 2000 * (step >= 300 and mishap == "gap"), "head", (0, 0, 0), (0, 0, 9.8)
            )

    for module in (writer, reader) if mishap == "length" else ():
        monkeypatch.setattr(module, "MAX_ROWS", 301)
    with pytest.raises(KinesuitError, match=message):
        list(writer.grow_recording(tmp_path / "raw.csv.gz", writer.in_time_order(samples())))
    assert len(reader.read_recording(tmp_path / "raw.csv.gz")) == 300
