"""The glTF figure and the OpenSim motion."""

from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

from kinesuit.cli.commands.export import command
from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.gltf import character
from kinesuit.motion.gltf.document import Gltf
from kinesuit.motion.humanoid import save_motion
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from kinesuit.motion.quaternion import X, Y, Z
from kinesuit.motion.shape.standard import REST, body_mesh
from tests.motion.figures import squat


@pytest.fixture
def export(tmp_path):
    def run(motion, name, options=""):
        save_motion(tmp_path / "take.bvh", motion)
        arguments = [str(tmp_path / "take.bvh"), "--out", str(tmp_path / name), *options.split()]
        assert CliRunner().invoke(command, arguments, catch_exceptions=False).exit_code == 0
        return tmp_path / name

    return run


def spinning_squat():
    motion = squat()
    spin = quaternion.about(Z, np.linspace(0, 3 * np.pi, len(motion)))
    positions = motion.positions + np.outer(motion.times, [0.5, 0.2, 0])
    return replace(
        motion, rotations=quaternion.multiply(spin[:, None], motion.rotations), positions=positions
    )


def skinned(file, frame):
    """The vertices, by the specification's rule, as east, north and up."""
    tree = file.tree
    for channel in tree.animations[0].channels:
        values = file.array(tree.animations[0].samplers[channel.sampler].output)
        setattr(tree.nodes[channel.target.node], channel.target.path, values[frame].tolist())
    placed, skin, attributes = file.placed_nodes(), tree.skins[0], tree.meshes[0].primitives[0].attributes
    unbind = file.array(skin.inverseBindMatrices).reshape(-1, 4, 4).swapaxes(1, 2)
    matrices = (np.array([placed[j][1] for j in skin.joints]) @ unbind)[
        file.array(attributes.JOINTS_0).astype(int)
    ]
    points = np.pad(file.array(attributes.POSITION), [(0, 0), (0, 1)], constant_values=1)
    return np.einsum("vj,vjab,vb->va", file.array(attributes.WEIGHTS_0), matrices, points)[:, [0, 2, 1]] * [
        -1,
        1,
        1,
    ]


def test_the_glb_shows_what_the_screen_does_at_the_wearers_height(export):
    motion, mesh = spinning_squat(), body_mesh()
    file = Gltf(export(motion, "out.GLB", "--height 140"))
    for frame in (0, len(motion) // 2, len(motion) - 1):
        pose = motion.pose_at(motion.times[frame])
        moved = quaternion.rotate(pose.rotations[mesh.joints], mesh.positions[:, None] - REST[mesh.joints])
        drawn = ((moved + pose.joint_positions()[mesh.joints]) * mesh.weights[..., None]).sum(1)
        assert_allclose(skinned(file, frame), drawn[np.unique(mesh.triangles)] * 0.8, atol=1e-4)
    for sampler in file.tree.animations[0].samplers[1:]:
        turns = file.array(sampler.output)
        assert (turns[1:] * turns[:-1]).sum(-1).min() > 0.9


def test_the_glb_is_a_character(export):
    assert set(character.read(export(squat(), "out.glb")).rig.joints) == set(Segment)


def mot(path):
    header, table = path.read_text().split("endheader\n")
    names, *rows = (line.split("\t") for line in table.splitlines())
    assert {"inDegrees=yes", f"nRows={len(rows)}", f"nColumns={len(names)}"} <= set(header.split())
    return dict(zip(names, np.array(rows, float).T, strict=True))


@pytest.mark.parametrize(
    ("parts", "axis", "degrees", "expected"),
    [
        ("_shank _foot", X, -60, {"knee_angle_r": 60, "knee_angle_l": 60}),
        ("_foot", X, 15, {"ankle_angle_r": 15, "ankle_angle_l": 15}),
        ("_thigh _shank _foot", X, 100, {"hip_flexion_r": 100, "hip_flexion_l": 100}),
        ("_thigh _shank _foot", Y, 20, {"hip_adduction_r": 20, "hip_adduction_l": -20}),
        ("_thigh _shank _foot", Z, 20, {"hip_rotation_r": 20, "hip_rotation_l": -20}),
        ("arm _hand", X, 170, {"arm_flex_r": 170, "arm_flex_l": 170}),
        ("arm _hand", Y, -115, {"arm_add_r": -115, "arm_add_l": 115}),
        ("arm _hand", Y, -90, {"arm_add_r": -90, "arm_add_l": 90}),
        ("arm _hand", Z, 30, {"arm_rot_r": 30, "arm_rot_l": -30}),
        ("forearm _hand", X, 120, {"elbow_flex_r": 120, "elbow_flex_l": 120}),
        ("forearm _hand", Z, -40, {"pro_sup_r": 50, "pro_sup_l": 130}),
        ("trunk head arm _hand", X, -30, {"lumbar_extension": -30}),
        ("trunk head arm _hand", Y, 10, {"lumbar_bending": 10}),
        ("trunk head arm _hand", Z, 25, {"lumbar_rotation": 25}),
        ("pelvis trunk head arm _hand _thigh _shank _foot", X, -20, {"pelvis_tilt": -20}),
    ],
)
def test_each_movement_turns_only_its_own_coordinate_with_the_models_sign(
    export, parts, axis, degrees, expected
):
    angles = [np.radians(degrees) * segment.endswith(tuple(parts.split())) for segment in Segment]
    pose = Pose(rotations=quaternion.about(axis, angles))
    table = mot(export(glide(pose, pose, 0.02), "out.mot"))
    found = {name: values[0] for name, values in table.items() if name[:-1] != "pelvis_t"}
    assert found == pytest.approx(
        dict.fromkeys(found, 0) | {"pro_sup_r": 90, "pro_sup_l": 90} | expected, abs=0.01
    )


def test_rate_and_staying_in_place(export):
    motion = spinning_squat()
    free, held = (mot(export(motion, "out.mot", f"--rate 29.97 {more}")) for more in ("", "--in-place"))
    assert_allclose(np.diff(free["time"]), 1 / 29.97, atol=2e-6)
    assert free["time"][-1] == pytest.approx(motion.duration, abs=0.5 / 29.97)
    assert free["pelvis_rotation"][-1] == pytest.approx(540, abs=5)
    assert free["pelvis_tz"][-1] == pytest.approx(0.5 * motion.duration, abs=0.05)
    assert free["pelvis_ty"][0] == pytest.approx(anatomy.HIP_HEIGHT + 0.0785, abs=1e-3)
    assert np.hypot(held["pelvis_tx"], held["pelvis_tz"]).max() < 0.1
    assert_allclose(held["pelvis_ty"], free["pelvis_ty"])


@pytest.mark.parametrize("what", ["positions", "angles"])
def test_a_table_takes_a_rate(export, what):
    table = np.loadtxt(export(squat(), "out.csv", f"--what {what} --rate 10"), delimiter=",", skiprows=1)
    assert_allclose(table[:, 0], np.arange(round(squat().duration * 10) + 1) / 10)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.fbx", "", "must end in .csv, .glb or .mot"),
        ("out.glb", "--what angles", "is for a .csv"),
        ("out.csv", "--in-place", "are for a .glb"),
        ("out.mot", "--rate 1000", "limit of 500,000"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(export, tmp_path, name, options, message):
    with pytest.raises(KinesuitError, match=message):
        export(replace(squat(), frame_time=20), name, options)
    assert not (tmp_path / name).exists()
