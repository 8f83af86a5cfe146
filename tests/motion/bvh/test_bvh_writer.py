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
