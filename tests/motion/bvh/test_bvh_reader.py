import json
import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kinesuit.errors import KinesuitError
from kinesuit.motion import bvh, humanoid
from kinesuit.motion.bvh import reader as bvh_reader
from tests.motion.figures import restyled, squat

ARM = """HIERARCHY
ROOT Base
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Upper Arm
  {
    OFFSET 0 2.5 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    JOINT Coudé
    {
      OFFSET 1 0 0
      CHANNELS 0
      End Site
      {
        OFFSET 0 0 1
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
1 2 3 90 90 0 90 0 90
"""
POSITIONS = [[[0, 0, 0], [0, 2.5, 0], [1, 2.5, 0]], [[1, 2, 3], [1, 2, 5.5], [2, 2, 5.5]]]


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        path = tmp_path / "take.bvh"
        path.write_bytes(text.encode(encoding))
        return bvh.read(path)

    return read_text


SAME = {
    "mixed rotation orders, and spaces and accents in names": ARM,
    "mixed line ends": ARM.replace("{\n", "{\r\n").replace("0\n", "0\r"),
    "byte-order mark": "\ufeff" + ARM,
    "empty rows": ARM.replace("\n", "\n \n"),
    "tabs": ARM.replace(" 0", "\t0"),
    "title": "Root cause: a test {take 2}\n\n" + ARM,
    "comment": ARM.replace("  JOINT U", "  # the arm\n  JOINT U"),
    "letter case": re.sub(
        "HIERARCHY|ROOT|JOINT|OFFSET|MOTION|End Site|Time|X|Y|Z", lambda m: m[0].lower(), ARM
    ),
    "braces on the same line": re.sub(r"\n\s*([{}])", r" \1", ARM),
    "decimal commas": ARM.replace(".", ","),
    "one frame fewer than stated": ARM.replace("Frames: 2", "Frames: 3"),
    "one frame more than stated": ARM.replace("Frames: 2", "Frames: 1"),
    "no last line end": ARM.rstrip(),
    "padding after the frames": ARM + "\x1a\0\0",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_files_as_they_are_really_saved(read, text, caplog):
    clip = read(text)
    assert (clip.skeleton.names, clip.frame_time) == (("Base", "Upper Arm", "Coudé"), 0.5)
    assert_allclose(clip.to_world()[1], POSITIONS, atol=1e-12)
    assert not caplog.text


def test_position_channels_replace_the_offset_on_every_joint(read):
    text = ARM.replace("CHANNELS 0", "CHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition")
    clip = read(re.sub(r"(?m)^(\d.*)$", r"\1 0 0 0 7 8 9", text))
    assert_allclose(clip.to_world()[1][0, 2], [7, 10.5, 9])


def test_a_file_cut_short_keeps_its_whole_frames_and_says_so(read, caplog):
    assert len(read(ARM.replace("Frames: 2", "Frames: 9") + "1 2 3")) == 2
    assert "Line 26 is half a frame" in caplog.text
    assert "holds 2 of 9 frames" in caplog.text


def test_a_skeleton_with_no_frames_is_its_rest_pose(read):
    clip = read(ARM.split("Frames")[0] + "Frames: 0\nFrame Time: 0\n")
    assert_allclose(clip.to_world()[1], [[[5, 5, 5], [5, 7.5, 5], [6, 7.5, 5]]])


def test_repeated_names_become_unique(read):
    assert read(ARM.replace("Coudé", "Base")).skeleton.names == ("Base", "Upper Arm", "Base_2")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2.5", "far", "line 8: 'far' is not a number"),
        ("1 2 3", "1 nan 3", "line 25: 'nan' is not a number"),
        ("1 2 3", "1 1e300 3", "line 25: '1e300' is not a number within"),
        ("\n0 0 0 0", "\n0 0 0", "line 24: there are 8 values for 9 channels"),
        ("3 Xrotation", "3 Wrotation", "line 9: 'Wrotation' is not a channel"),
        ("3 Xrotation", "3 Xscale", "'Upper Arm' is scaled"),
        ("CHANNELS 0", "CHANNELS 99", "line 13: a joint cannot have 99 channels"),
        ("Time: 0.5", "Time: 0", "line 23: the frame time must be at least"),
        ("Frames: 2\n", "", "line 22: expected 'Frames:'"),
        ("}\nMOTION", "MOTION", "line 20: joint 'Base' has no closing brace"),
        ("MOTION", "}", "line 21: '}' does not belong here"),
        (ARM[200:], "", "cut short"),
        (ARM, "t,x\n0,1\n", "no HIERARCHY line"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named_with_their_file_and_line(read, old, new, message):
    with pytest.raises(KinesuitError, match=rf"take\.bvh: .*{message}"):
        read(ARM.replace(old, new))


def test_another_encoding_is_named(read):
    with pytest.raises(KinesuitError, match="UTF-8"):
        read(ARM, "utf-16")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(KinesuitError, match=r"absent\.bvh"):
        bvh.read(tmp_path / "absent.bvh")


def test_limits(read, monkeypatch):
    with pytest.raises(KinesuitError, match="nested more than 200 deep"):
        read("HIERARCHY\nROOT a\n{\n" + "JOINT b\n{\n" * 5000)
    with pytest.raises(KinesuitError, match="more than 2000 joints"):
        read("HIERARCHY\nROOT a\n{\n" + "JOINT b\n{\n}\n" * 5000)
    monkeypatch.setattr(bvh_reader, "MAX_JOINT_FRAMES", 5)
    with pytest.raises(KinesuitError, match="line 25: joints times frames"):
        read(ARM)
    monkeypatch.setattr(bvh_reader, "MAX_MEGABYTES", 1e-4)
    with pytest.raises(KinesuitError, match="larger than"):
        read(ARM)


@pytest.fixture(scope="module")
def sound_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "take.bvh"
    bvh.write(path, restyled(squat(3)))
    return path, re.findall(r"\S+\s+", path.read_text())


WORDS = "{ } ROOT JOINT End OFFSET CHANNELS MOTION 0 -1 1e12 1e-300 inf Xposition LeftLeg RightArm Head Tail"


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(
    edits=st.lists(
        st.tuples(
            st.integers(0, 450),
            st.integers(0, 3),
            st.sampled_from([f"{word}{gap}" for word in WORDS.split() for gap in " \n"])
            | st.text(max_size=4),
        ),
        max_size=4,
    )
)
def test_damage_gives_a_sound_motion_or_a_message(sound_file, edits):
    path, words = sound_file[0], list(sound_file[1])
    for start, count, word in edits:
        words[start : start + count] = [word] * max(count, 1)
    path.write_text("".join(words), encoding="utf-8")
    with suppress(KinesuitError):
        motion = humanoid.load_motion(path)
        assert np.isfinite(motion.positions).all()
        assert_allclose(np.linalg.norm(motion.rotations, axis=-1), 1)


@given(junk=st.binary(max_size=200))
def test_junk_gives_a_message(sound_file, junk):
    sound_file[0].write_bytes(b"HIERARCHY\nROOT a\n{\n" + junk)
    with pytest.raises(KinesuitError):
        bvh.read(sound_file[0])


def test_public_files_match_their_reference_positions(data):
    for name, frames in json.loads((data / "bvh/expected.json").read_text()).items():
        clip = bvh.read(data / "bvh" / name)
        for frame, joints in frames.items():
            _, positions = clip[int(frame) : int(frame) + 1].to_world()
            ours = positions[0, [clip.skeleton.names.index(joint) for joint in joints]]
            wanted = np.array(list(joints.values()))
            assert_allclose(ours - ours[0], wanted, atol=1e-3 * np.abs(wanted).max(), err_msg=name)
