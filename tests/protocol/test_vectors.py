"""The host's and the node's code against the published vectors."""

import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from codegen.definition import snake_case
from core import framing as node_framing
from core import messages as node_messages
from kinesuit.bundled_files import PROTOCOL
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Decoder, Encoder, unpack_orientations
from kinesuit.motion import quaternion

CASES = {case["name"]: case for case in json.loads((PROTOCOL / "vectors.json").read_text())["cases"]}
NAMES = [kind.__name__ for kind in messages.BY_ID.values()]


def packed_by_node(quaternion):
    node_framing.pack_quaternion(packed := bytearray(5), 0, node_framing.scaled_for_packing(quaternion))
    return bytes(packed)


def described(message):
    fields = dataclasses.asdict(message)
    if isinstance(message, messages.Orientations):
        del fields["tail"]
        found = {sensor: np.round(q, 7).tolist() for sensor, q in unpack_orientations(message)}
        fields["quaternions"] = [found.get(sensor) for sensor in range(16) if message.sensors >> sensor & 1]
    return json.loads(json.dumps({"type": type(message).__name__, **fields}, default=bytes.hex))


@pytest.mark.parametrize("chunk", [1, 7, 10_000])
@pytest.mark.parametrize("name", CASES)
def test_the_host_decodes_each_case_however_it_arrives(name, chunk):
    case, decoder = CASES[name], Decoder()
    stream = bytes.fromhex(case["hex"])
    frames = [frame for at in range(0, len(stream), chunk) for frame in decoder.feed(stream[at : at + chunk])]
    assert [{**f._asdict(), "messages": [*map(described, f.messages)]} for f in frames] == case["frames"]
    assert (decoder.bad_frames, decoder.lost_frames) == (case["bad_frames"], case["lost_frames"])


@pytest.mark.parametrize("name", CASES)
def test_the_node_finds_the_same_messages(name):
    case, decoder = CASES[name], node_framing.Decoder()
    frames = decoder.feed(bytes.fromhex(case["hex"]))
    found = [
        [
            messages.BY_ID[kind].__name__
            for kind, _ in node_framing.split_messages(f)
            if kind in messages.BY_ID
        ]
        for f in frames
    ]
    assert found == [[message["type"] for message in frame["messages"]] for frame in case["frames"]]
    assert decoder.bad_frames == case["bad_frames"]


@pytest.mark.parametrize("name", NAMES)
def test_both_encoders_give_back_the_vector(name):
    stream = bytes.fromhex(CASES[name]["hex"])
    ((sequence, time_us, (message,)),) = Decoder().feed(stream)
    encoder = Encoder()
    assert [encoder.encode([message], time_us) for _ in range(sequence + 1)][-1] == stream

    unpack = getattr(node_messages, f"unpack_{snake_case(name)}", lambda _: ())
    packed = getattr(node_messages, f"pack_{snake_case(name)}")(*unpack(message.pack()))
    writer = node_framing.FrameWriter()
    writer.add(packed, len(packed))
    assert writer.finish(sequence, time_us % 2**30, time_us >> 30) == stream


def test_rounding_turns_an_orientation_by_at_most_seven_hundredths_of_a_degree():
    random = np.random.default_rng(0)
    worst_corner = 0.5 + random.normal(0, 0.002, (10_000, 4))
    sent = quaternion.normalise(
        np.vstack([random.normal(size=(10_000, 4)), worst_corner, np.eye(4), -np.eye(4)])
    )
    packed = (messages.Orientations(1, packed_by_node(tuple(q))) for q in sent.tolist())
    received = [q for message in packed for _, q in unpack_orientations(message)]
    assert 0.06 < np.degrees(quaternion.angle(quaternion.relative(sent, received))).max() <= 0.069


@given(st.integers(0, 399), st.integers(0, 60), st.binary(max_size=300))
def test_damage_costs_only_the_frames_that_it_touches(at, removed, inserted):
    encoder = Encoder()
    frames = [encoder.encode([messages.Advance(number)]) for number in range(20)]
    stream, size = b"".join(frames), len(frames[0])
    untouched = {n for n in range(20) if (n + 1) * size <= at or n * size >= at + removed}
    received = [
        frame.messages[0].time_us for frame in Decoder().feed(stream[:at] + inserted + stream[at + removed :])
    ]
    assert untouched <= set(received)
    assert received == sorted(set(received))
