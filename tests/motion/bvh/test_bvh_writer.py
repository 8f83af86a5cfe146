from dataclasses import replace
from itertools import permutations

import bvhio
import numpy as np
import pybvh
import pytest
from numpy.testing import assert_allclose

from kinesuit.errors import KinesuitError
from kinesuit.motion import bvh, humanoid, quaternion
from kinesuit.motion.quaternion import X, Y, Z
from kinesuit.motion.skeleton import Clip, Skeleton
from tests.motion.figures import degrees_apart, renamed, restyled, squat, tumbling, turn

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pybvh")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "take.bvh"


def one_joint(rotations, order):
    skeleton = Skeleton(("Root",), (-1,), np.zeros((1, 3)), rotation_orders=(order,))
    return Clip(skeleton, 0.1, rotations[:, None], np.zeros((len(rotations), 1, 3)))


def assert_readers_agree(path, clip, first_joint=0):
    bvh.write(path, clip)
    wanted = clip.to_world()[1]
    hierarchy = bvhio.readAsHierarchy(str(path)).loadPose(len(clip) - 1)
    by_bvhio = np.array([[list(joint.PositionWorld) for joint, _, _ in hierarchy.layout()]])
    for got in (bvh.read(path).to_world()[1], pybvh.read_bvh_file(path).joint_positions(), by_bvhio):
        tolerance = 1e-5 * np.abs(wanted).max()
        assert_allclose(got[:, first_joint:], wanted[-len(got) :, first_joint:], atol=tolerance)


def test_other_readers_accept_a_take(path):
    motion = replace(tumbling(), tracked=frozenset({"head", "left_thigh"}))
    assert_readers_agree(path, humanoid.clip_from_motion(motion))


def test_other_readers_accept_awkward_names(path):
    assert_readers_agree(
        path, renamed(restyled(squat()), ["Left Arm", "Left_Arm", "", "a{b}\nc"] + ["x"] * 11)
    )
    assert bvh.read(path).skeleton.names[:6] == ("Left_Arm", "Left_Arm_2", "Joint", "a_b_c", "x", "x_2")


def test_other_readers_accept_hips_that_travel_under_a_still_root(path):
    skeleton = Skeleton(("Reference", "Hips", "Spine"), (-1, 0, 1), np.array([X, Y, Y]))
    rotations = np.tile(turn(Z, 30), (2, 3, 1))
    assert_readers_agree(
        path, Clip(skeleton, 0.1, rotations, np.array([[X, Y, Y], [X, 4 * Z, Y]])), first_joint=1
    )


def test_other_readers_accept_every_public_file_written_again(path, data):
    for file in data.glob("bvh/*.[bB][vV][hH]"):
        clip = bvh.read(file)
        assert_readers_agree(path, clip[:: 1 + len(clip) // 3], first_joint=int("bandai" in file.name))


def test_sliding_joints_and_any_joint_order_survive(path):
    skeleton = Skeleton(("Root", "A", "B", "TipOfA"), (-1, 0, 0, 1), np.array([X, Y, Z, X]))
    clip = Clip(skeleton, 0.1, tumbling(2).rotations[:, :4], np.arange(24.0).reshape(2, 4, 3))
    bvh.write(path, clip)
    assert_allclose(bvh.read(path).to_world()[1][:, [0, 1, 3, 2]], clip.to_world()[1], atol=1e-5)


@pytest.mark.parametrize("order", ["".join(axes) for axes in permutations("XYZ")])
def test_every_rotation_order_is_exact_even_in_gimbal_lock(path, order):
    first, second, third = (np.eye(3)["XYZ".index(axis)] for axis in order)
    locked = quaternion.multiply(turn(first, 20), turn(second, [90, -90, 90 - 1e-7]), turn(third, 50))
    clip = one_joint(np.vstack([locked, tumbling().rotations[:, 0]]), order)
    bvh.write(path, clip)
    assert bvh.read(path).skeleton.rotation_orders == (order,)
    assert degrees_apart(bvh.read(path).rotations, clip.rotations).max() < 1e-5


@pytest.mark.parametrize("axis", [X, Y, Z])
def test_curves_do_not_leap_during_a_somersault(path, axis):
    bvh.write(path, one_joint(turn(axis, np.arange(0, 800, 7)), "ZXY"))
    rows = np.loadtxt(path.read_text().split("Frame Time")[1].splitlines()[1:])
    assert np.abs(np.diff(rows, axis=0)).max() == pytest.approx(7)


def test_an_odd_rate_keeps_its_true_duration(path):
    bvh.write(path, restyled(tumbling(971)))
    assert bvh.read(path).duration == pytest.approx(10, abs=1e-9)


def test_a_broken_clip_leaves_the_old_file(path):
    path.write_text("old")
    with pytest.raises(KinesuitError, match="not numbers"):
        bvh.write(path, one_joint(np.full((1, 4), np.nan), "ZXY"))
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Tête", "Tàte"]),
        ("shift_jis", ["ボーン", "マ頭"]),
        ("gbk", ["头", "聽颈"]),
        ("utf-8", ["Tête", "頭"]),
    ],
)
def test_names_are_saved_back_in_whatever_encoding_they_came(path, encoding, names):
    bvh.write(path, humanoid.clip_from_motion(squat()))
    spelt = [name.encode(encoding) for name in names]
    path.write_bytes(path.read_bytes().replace(b"Head", spelt[0]).replace(b"Spine", spelt[1]))
    clip = bvh.read(path)
    assert "\ufffd" not in "".join(clip.skeleton.names).encode().decode()
    bvh.write(copy := path.with_name("copy.bvh"), clip[1:])
    assert all(b"JOINT %s\n" % name in copy.read_bytes() for name in spelt)


def test_a_take_that_grows_is_the_same_as_one_written_whole(path):
    spin = one_joint(np.array([turn(Y + 0.01 * X, angle) for angle in range(0, 900, 9)]), "ZYX")
    bvh.write(whole := path.with_name("whole.bvh"), spin)
    with bvh.GrowingBvh(path) as file:
        for first in range(0, len(spin), 7):
            file.append(spin[first : first + 7])
    assert path.read_bytes().split() == whole.read_bytes().split()


def test_a_sensor_that_joins_a_growing_take_late_is_marked_as_measured(path):
    motion = tumbling()
    with bvh.GrowingBvh(path) as file:
        for frames, tracked in ((slice(10), {"head"}), (slice(10, None), {"head", "trunk"})):
            file.append(humanoid.clip_from_motion(replace(motion, tracked=frozenset(tracked)))[frames])
    saved = humanoid.load_motion(path)
    assert saved.tracked == {"head", "trunk"}
    assert degrees_apart(saved.rotations, motion.rotations).max() < 1e-3
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("steady_pieces", [0, 20])
def test_a_flaky_sensor_never_makes_a_long_take_wait(path, monkeypatch, steady_pieces):
    motion, reread, clip_of = tumbling(), [], bvh.reader.clip_of
    sound, flaky = (
        humanoid.clip_from_motion(replace(motion, tracked=frozenset(tracked)))[:10]
        for tracked in ({"head", "trunk"}, {"head"})
    )
    monkeypatch.setattr(bvh.reader, "clip_of", lambda *args: reread.append(len(args[-1])) or clip_of(*args))
    pieces = [sound] * 40 + [sound, flaky] * 5 + [flaky] * steady_pieces
    with bvh.GrowingBvh(path) as file:
        for piece in pieces:
            reread.clear()
            file.append(piece)
            assert sum(reread) <= 100
        cut_off = humanoid.load_motion(path)
    assert len(cut_off.rotations) == 10 * len(pieces)
    assert cut_off.tracked == ({"head"} if steady_pieces else {"head", "trunk"})
    saved = humanoid.load_motion(path)
    assert saved.tracked == {"head"}
    assert degrees_apart(saved.rotations, np.tile(motion.rotations[:10], (len(pieces), 1, 1))).max() < 1e-3
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("limit", "value"), [("MAX_MEGABYTES", 0.012), ("MAX_JOINT_FRAMES", 300)])
def test_a_take_stops_growing_while_it_still_opens(path, monkeypatch, limit, value):
    monkeypatch.setattr(bvh.reader, limit, value)
    clip = humanoid.clip_from_motion(squat())
    with pytest.raises(KinesuitError, match="reached the limit"), bvh.GrowingBvh(path) as file:
        for first in range(0, len(clip), 5):
            file.append(clip[first : first + 5])
    assert len(bvh.read(path)) == 20
