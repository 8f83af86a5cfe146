"""The JavaScript decoder against the published vectors, and against the host's on damaged streams."""

import json
import random
import subprocess

import pytest

from kinesuit.bundled_files import PROTOCOL
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Decoder, Encoder
from tests.protocol.test_vectors import CASES, described

SCRIPT = """
import { readFileSync } from "node:fs";
const { Decoder } = await import(process.argv[1]);
const results = JSON.parse(readFileSync(0, "utf8")).map(([hex, chunk]) => {
  const bytes = Buffer.from(hex, "hex"), decoder = new Decoder(), frames = [];
  for (let at = 0; at < bytes.length; at += chunk)
    frames.push(...decoder.feed(bytes.subarray(at, at + chunk)));
  return [frames, decoder.badFrames, decoder.lostFrames];
});
const plain = (key, value) =>
  key === "tail" ? Buffer.from(value).toString("hex")
  : key === "quaternions" ? value.map((q) => q && q.map((part) => Number(part.toFixed(7))))
  : value;
console.log(JSON.stringify(results, plain));
"""


@pytest.fixture
def decode(need):
    need("node")
    command = ["node", "--input-type=module", "--eval", SCRIPT, (PROTOCOL / "kinesuit.mjs").as_uri()]
    return lambda streams: json.loads(subprocess.check_output(command, input=json.dumps(streams), text=True))


def test_it_decodes_each_case_however_it_arrives(decode):
    trials = [(case, chunk) for case in CASES.values() for chunk in (1, 7, 10_000)]
    results = decode([(case["hex"], chunk) for case, chunk in trials])
    for (case, _), result in zip(trials, results, strict=True):
        assert result == [case["frames"], case["bad_frames"], case["lost_frames"]], case["name"]


def test_it_agrees_with_the_host_on_random_and_damaged_frames(decode):
    chance, encoder, stream = random.Random(1), Encoder(), bytearray()
    for _ in range(500):
        kind, size = chance.choice([messages.Orientations.ID, messages.Health.ID, 63]), chance.randrange(60)
        stream += encoder.frame(bytes([kind, size]) + chance.randbytes(chance.choice([size, 30])))
    for _ in range(100):
        stream[chance.randrange(len(stream))] = chance.choice([0, 1, 255, chance.randrange(256)])
    host = Decoder()
    frames = [{**f._asdict(), "messages": [*map(described, f.messages)]} for f in host.feed(bytes(stream))]
    assert decode([(stream.hex(), 64)]) == [[frames, host.bad_frames, host.lost_frames]]
    assert len(frames) > 300 and host.bad_frames > 50
