import itertools
import json
import socket
from dataclasses import replace

import numpy as np
import pytest
from pythonosc.osc_bundle import OscBundle

from kinesuit.errors import KinesuitError
from kinesuit.link.segments import Segment
from kinesuit.motion import anatomy, quaternion
from kinesuit.motion.floor import standing_height
from kinesuit.motion.humanoid import save_motion
from kinesuit.motion.making.postures import POSTURES
from kinesuit.motion.making.sequence import glide
from kinesuit.motion.pose import Pose
from kinesuit.relay.avatar import read_avatar
from kinesuit.relay.osc import OscSender
from kinesuit.relay.vmc import Vmc
from tests.motion.figures import squat
from tests.relay.test_stream import received

CHAINS = {
    Segment.HEAD: "Hips Spine Chest UpperChest Neck Head",
    Segment.LEFT_HAND: "Hips Spine Chest UpperChest LeftShoulder LeftUpperArm LeftLowerArm LeftHand",
    Segment.RIGHT_HAND: "Hips Spine Chest UpperChest RightShoulder RightUpperArm RightLowerArm RightHand",
    Segment.LEFT_FOOT: "Hips LeftUpperLeg LeftLowerLeg LeftFoot",
    Segment.RIGHT_FOOT: "Hips RightUpperLeg RightLowerLeg RightFoot",
}
# A short figure on high soles, in Unity's axes.
ANKLE = 0.12
_RIGHT = {"Shoulder": (0.02, 0.1, 0), "UpperArm": (0.07, 0, -0.01), "LowerArm": (0.2, 0, 0)}
_RIGHT |= {"Hand": (0.18, 0, 0), "UpperLeg": (0.06, -0.05, 0.01), "LowerLeg": (0, -0.22, 0)}
_RIGHT |= {"Foot": (0, -0.31, 0)}
SHAPE = {"Hips": (0, 0.7, 0)} | dict.fromkeys(CHAINS[Segment.HEAD].split()[1:], (0, 0.08, 0))
SHAPE |= {
    side + bone: (x * sign, y, z)
    for side, sign in (("Left", -1), ("Right", 1))
    for bone, (x, y, z) in _RIGHT.items()
}


def write_vrm(path, version):
    names, signs = list(SHAPE), (-1, 1, 1) if version else (1, 1, -1)
    links = {pair for chain in map(str.split, CHAINS.values()) for pair in itertools.pairwise(chain)}
    nodes = [
        {
            "translation": np.multiply(SHAPE[name], signs).tolist(),
            "children": [names.index(child) for parent, child in links if parent == name],
        }
        for name in names
    ]
    bones = {name[0].lower() + name[1:]: {"node": node} for node, name in enumerate(names)}
    listed = bones if version else [{"bone": name, **bone} for name, bone in bones.items()]
    extensions = {"VRMC_vrm" if version else "VRM": {"humanoid": {"humanBones": listed}}}
    text = json.dumps({"asset": {"version": "2.0"}, "nodes": nodes, "extensions": extensions}).encode()
    path.write_bytes(b"glTF" + np.array([2, 20 + len(text), len(text)], "<u4").tobytes() + b"JSON" + text)
    return path


def bones_in(messages):
    return {values[0]: values[1:] for address, values in messages if address.endswith("/Pos")}


def place_of(segment, bones, own_offsets=None):
    """As a receiver finds it. Given `own_offsets`, it ignores the positions of bones."""
    place, turn = np.zeros(3), quaternion.IDENTITY
    for name in ("root", *CHAINS[segment].split()):
        *offset, x, y, z, w = bones[name]
        place = place + quaternion.rotate(turn, (own_offsets or {}).get(name, offset))
        turn = quaternion.multiply(turn, [w, x, y, z])
    return place


@pytest.mark.parametrize("posture", POSTURES, ids=lambda posture: posture.name)
def test_a_unity_avatar_built_from_vmc_has_its_limbs_where_the_wearer_does(tmp_path, posture):
    save_motion(tmp_path / "pose.bvh", glide(posture.pose, posture.pose, 0.02))
    messages = received("--format", "vmc", "--source", tmp_path / "pose.bvh", until=lambda m: len(m) >= 23)
    bones = bones_in(messages)
    assert messages[0] == ("/VMC/Ext/OK", (1,))
    for segment in CHAINS:
        east, north, up = posture.pose.joint_positions()[anatomy.INDEX[segment]]
        assert place_of(segment, bones) == pytest.approx([east, up, north], abs=1e-3)
    if posture.name == "Arms out":
        assert np.abs(bones["LeftUpperArm"][3:]) == pytest.approx([0, 0, 0, 1], abs=1e-3)
        assert bones["LeftLowerArm"][:3] == pytest.approx([-0.3, 0, 0], abs=1e-3)


def test_a_receiver_that_ignores_bone_positions_still_crouches_on_its_floor():
    rest = {name: bone[:3] for name, bone in bones_in(Vmc().messages(Pose())).items() if name != "root"}
    deep = squat().pose_at(squat().times[squat().positions[:, 2].argmin()])
    assert deep.position[2] < 0.7
    ankle = place_of(Segment.LEFT_FOOT, bones_in(Vmc().messages(deep)), rest)
    assert ankle[1] == pytest.approx(anatomy.ANKLE_HEIGHT, abs=0.005)


@pytest.mark.parametrize("version", [0, 1])
@pytest.mark.parametrize("jump", [0, 0.2])
def test_an_avatar_keeps_its_shape_and_meets_its_floor(tmp_path, version, jump):
    vmc = Vmc(read_avatar(write_vrm(tmp_path / "short.vrm", version)))
    for rotations in squat().rotations[::10]:
        pose = Pose(0, rotations, np.array([0, 0, standing_height(rotations) + jump]))
        bones = {name: (*offset, 0, 0, 0, 1) for name, offset in SHAPE.items()} | bones_in(vmc.messages(pose))
        for name in SHAPE.keys() - {"Hips"}:
            assert bones[name][:3] == pytest.approx(SHAPE[name])
        lowest = min(place_of(foot, bones)[1] for foot in (Segment.LEFT_FOOT, Segment.RIGHT_FOOT))
        assert lowest == pytest.approx(ANKLE + jump * 0.65 / anatomy.HIP_HEIGHT, abs=0.005)


def test_the_command_takes_an_avatar(tmp_path):
    save_motion(tmp_path / "pose.bvh", glide(Pose(), Pose(), 0.02))
    arguments = "--source", tmp_path / "pose.bvh", "--avatar", write_vrm(tmp_path / "short.vrm", 1)
    bones = bones_in(received("--format", "vmc", *arguments, until=lambda m: len(m) >= 18))
    assert bones["Hips"][:3] == pytest.approx(SHAPE["Hips"], abs=1e-4)


def test_a_damaged_avatar_is_read_or_refused_by_name(tmp_path):
    path, random, refused = write_vrm(tmp_path / "short.vrm", 1), np.random.default_rng(1), 0
    whole = path.read_bytes()
    for at in random.integers(len(whole), size=200):
        path.write_bytes(whole[:at] + bytes([random.choice(list(b'019-e"x]'))]) + whole[at + 1 :])
        try:
            assert np.isfinite(read_avatar(path).hips(Pose())).all()
        except KinesuitError as error:
            assert "short.vrm" in str(error)
            refused += 1
    assert refused > 50


def test_no_quaternion_changes_sign_between_frames():
    vmc, random, frames = Vmc(), np.random.default_rng(1), []
    for heading in np.linspace(0, 4 * np.pi, 60):
        turned = quaternion.about(quaternion.Z, heading) * random.choice([-1, 1], (15, 1))
        frames.append(
            [bone[3:] for bone in bones_in(vmc.messages(replace(Pose(), rotations=turned))).values()]
        )
    assert (np.multiply(frames[1:], frames[:-1]).sum(-1) > 0.99).all()


def test_a_frame_comes_whole_in_datagrams_that_no_network_fragments():
    messages, addresses = Vmc().messages(Pose()), []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(5)
        OscSender(*receiver.getsockname()).send(messages)
        while len(addresses) < len(messages):
            datagram = receiver.recv(9000)
            assert len(datagram) <= 1400
            addresses += [message.address for message in OscBundle(datagram)]
    assert addresses == [address for address, _ in messages]
