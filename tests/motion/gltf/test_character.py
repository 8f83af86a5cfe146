import base64

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.gltf import character
from kinesuit.motion.gltf.bone_map import read_bone_map
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.pose import Pose
from tests.motion.figures import squat
from tests.studio.creatures import write_character

DEEP = squat().pose_at(squat().duration / 2)


def assert_joints_follow(figure):
    assert_allclose(figure.vertices(DEEP)[:45:3], DEEP.joint_positions(), atol=0.01)


@pytest.mark.parametrize("name", ["a.gltf", "a.GLB", "a.vrm"])
def test_a_characters_skin_goes_where_the_pose_puts_its_joints(tmp_path, name):
    figure = character.read(write_character(tmp_path / name))
    assert_joints_follow(figure)
    front, back = figure.parts
    assert front.picture.getpixel((0, 0)) == (255, 0, 0)
    assert_allclose(front.normals, -back.normals)


def test_a_separate_buffer_a_byte_order_mark_and_a_hat(tmp_path):
    def change(tree):
        tree["buffers"][0]["uri"] = "my%20skin.bin"
        tree["meshes"].append({"primitives": [{"attributes": {"POSITION": 5}}]})
        tree["accessors"].append(tree["accessors"][0] | {"count": 3})
        tree["nodes"][2]["children"] = [len(tree["nodes"])]
        tree["nodes"].append({"mesh": 1})

    binary = write_character(tmp_path / "a.glb").read_bytes()
    (tmp_path / "my skin.bin").write_bytes(binary[binary.index(b"BIN\0") + 4 :])
    path = write_character(tmp_path / "a.gltf", change=change)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert_allclose(character.read(path).vertices(DEEP)[0], DEEP.joint_positions()[2], atol=0.01)


def test_a_sparse_array_replaces_the_rows_that_it_names(tmp_path):
    def change(tree):
        indices = {"bufferView": 3, "byteOffset": 3 * 8, "componentType": 5121}  # the byte there is 1
        values = {"bufferView": 0, "byteOffset": 2 * 12}
        tree["accessors"][0]["sparse"] = {"count": 1, "indices": indices, "values": values}

    positions = character.read(write_character(tmp_path / "a.glb", change=change)).parts[0].positions
    assert_allclose(positions[1], positions[2])


def as_a_cartoon(tree):
    """Short legs, Blender's names, controls beside the hips, and a long sword in a hand's slot."""
    nodes = tree["nodes"]

    def add(name, parent, **more):
        nodes[parent].setdefault("children", []).append(len(nodes))
        nodes.append({"name": name, **more})
        return len(nodes) - 1

    for shank_or_foot in (10, 11, 13, 14):
        nodes[shank_or_foot]["translation"] = [0.3 * x for x in nodes[shank_or_foot]["translation"]]
    for side in "lr":
        add(f"IK-foot.{side}", add(f"control-foot.{side}", 15), translation=[0, 0, 200])
        add(f"kneeIK.{side}", 15, translation=[0, -20, 60])
    slot = add("handslot.r", 8)
    tree["skins"][0] = {"joints": [*range(15), *range(17, len(nodes))], "inverseBindMatrices": 5}
    tree["accessors"].append(tree["accessors"][1] | {"count": 22, "bufferView": 4})
    binds = base64.b64decode(tree["buffers"][0]["uri"].partition(",")[2])[540:1500] + bytes(7 * 64)
    tree["buffers"].append({"uri": f"data:,{base64.b64encode(binds).decode()}"})
    tree["bufferViews"].append({"buffer": 1, "byteLength": len(binds)})
    tree["meshes"].append({"primitives": [{"attributes": {"POSITION": 0}}]})
    add("Sword", slot, mesh=1)


def test_a_short_legged_cartoon_with_controls_and_a_sword(tmp_path):
    limbs = ("upperarm", "lowerarm", "wrist"), ("upperleg", "lowerleg", "foot")
    names = ["hips", "chest", "head", *(f"{bone}.{side}" for limb in limbs for side in "lr" for bone in limb)]
    figure = character.read(write_character(tmp_path / "a.gltf", names, as_a_cartoon))
    assert [figure.rig.skeleton.names[joint] for joint in figure.rig.joints.values()] == names
    standing = figure.vertices(Pose())
    assert len(standing) == 2 * 45  # both faces of the skin, and no sword
    assert_allclose([standing[33:36, 2].min(), standing[:, 2].max()], [0, 1.75], atol=0.005)
    hip, knee = figure.vertices(DEEP)[[27, 30]]
    thigh = quaternion.rotate(DEEP.rotation(Segment.LEFT_THIGH), quaternion.Z)
    assert_allclose(quaternion.normalise(hip - knee), thigh, atol=0.01)


def test_a_bone_map_names_unusual_joints(tmp_path):
    path = write_character(tmp_path / "a.glb", [f"b{n}" for n in range(15)])
    with pytest.raises(KinesuitError, match=r"--bone-map can name its joints, which are: b0, b1"):
        character.read(path)
    lines = 'Left-Thigh = "b9"', '"right thigh" = "b12"', 'left_upper_arm = "b3"', 'RIGHT_UPPER_ARM = "b6"'
    (tmp_path / "map.toml").write_text("\r\n".join(["format = 1", *lines, 'head = "b2"']), "utf-8-sig")
    assert_joints_follow(character.read(path, read_bone_map(tmp_path / "map.toml")))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tree: tree.update(skins=[]), "has no skin"),
        (lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]), "needs KHR_draco"),
        (lambda tree: tree["images"][0].update(uri="../skin.png"), "not a file in its folder"),
        (lambda tree: tree["images"][0].update(uri="data:,AAAA"), "pictures is damaged"),
        (lambda tree: tree["accessors"][0].update(count=10**9), "more than 3,000,000"),
        (lambda tree: tree["accessors"][0].update(count=999), "damaged"),
        (lambda tree: tree["accessors"][4].update(count=3), "damaged"),
        (lambda tree: tree["nodes"][2].update(children=[0]), "do not form a tree"),
        (lambda tree: tree["skins"][0].update(joints=[0, 99]), "damaged"),
    ],
)
def test_a_bad_character_is_refused_with_the_reason(tmp_path, change, message):
    with pytest.raises(KinesuitError, match=rf"a\.glb.*{message}"):
        character.read(write_character(tmp_path / "a.glb", change=change))


@pytest.mark.parametrize("length", [0, 3, 15, 200, -200])
def test_a_file_that_is_cut_short_is_refused(tmp_path, length):
    path = write_character(tmp_path / "a.glb")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(KinesuitError, match="damaged"):
        character.read(path)


def test_cesium_man_stands_and_points_each_limb_as_the_wearer_does(data):
    figure = character.read(data / "characters" / "CesiumMan.glb")
    (part,) = figure.parts
    owners = np.array(figure.rig.owners)[part.joints[:, 0]]
    standing = figure.vertices(Pose())
    assert_allclose([standing[:, 2].min(), standing[:, 2].max()], [0, 1.75], atol=0.005)
    assert np.ptp(standing[owners == "left_foot"], axis=0).argmax() == 1
    assert standing[owners == "left_foot", 1].mean() > 0
    assert abs(figure.vertices(DEEP)[:, 2].min()) < 0.06
    for pose in [DEEP, *(posture.pose for posture in POSTURES)]:
        skin = figure.vertices(pose)
        for segment in (s for s in Segment if s.endswith(("arm", "thigh", "shank"))):
            own = skin[owners == segment]
            along = np.linalg.svd(own - own.mean(0), full_matrices=False)[2][0]
            wanted = quaternion.rotate(pose.rotation(segment), quaternion.Z)
            assert abs(along @ wanted) > np.cos(np.radians(16)), segment
        across = skin[owners == "right_thigh"].mean(0) - skin[owners == "left_thigh"].mean(0)
        assert across @ quaternion.rotate(pose.rotations[anatomy.INDEX["pelvis"]], quaternion.X) > 0
