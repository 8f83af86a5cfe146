"""One million corrupted frames into each decoder. `value` is how many got past a checksum.

Since hardly any do, more frames are then let past on purpose: damaged ones with a new checksum, and made-up
ones with hostile values. A crash, a hang, a sanitizer's complaint or a pose that is not finite ends the run.
"""

import sys
from collections import Counter
from random import Random
from typing import Any

from benchmarks._fuzz import firmware as device
from benchmarks._fuzz.damage import corrupted, real_frames, resealed, stream_of
from benchmarks._fuzz.host import run_host
from benchmarks._fuzz.hostile import Hostile
from kinesuit.link.wire import messages as m

ROUNDS = 50
CORRUPTED, LET_PAST, STORED = 20_000, 1_000, 100
"""In each round. Resealed and hostile frames are `LET_PAST` each."""


def past_the_checksum(seed: int, count: int, firmwares: tuple[str, ...] = device.FIRMWARES) -> dict[str, int]:
    """Of `count` corrupted frames, how many each decoder took for sound."""
    commands, reports = (stream_of(corrupted(frames, count, Random(seed))) for frames in real_frames())
    passed = {"host": run_host(reports).sound_frames, "header": device.run_header(reports)[0]}
    # Damage can split a frame. A device counts the pieces that it refused, and so it took the rest.
    pieces = sum(map(bool, commands.split(b"\0")))
    for firmware in firmwares:
        sent = device.messages_in(device.run_firmware(firmware, device.receive(commands)))
        passed[firmware] = pieces - [one for one in sent if isinstance(one, m.Counters)][-1].bad_frames
    return passed


def device_script(seed: int, count: int, copies: int) -> bytes:
    hostile = Hostile(random := Random(seed))
    script = device.plug_in(seed % 3) + device.receive(stream_of(resealed(real_frames()[0], count, random)))
    script += device.receive(stream_of(hostile.commands(count)))
    for number in range(copies):
        script += device.store(number % 2, hostile.stored_copy())
        script += device.receive(stream_of(hostile.commands(4))) + device.send(m.Store(1))
    return script


def host_stream(seed: int, count: int) -> bytes:
    random = Random(seed)
    return stream_of([*resealed(real_frames()[1], count, random), *Hostile(random).reports(count)])


def measure() -> dict[str, Any]:
    passed: Counter[str] = Counter()
    poses = 0
    for seed in range(ROUNDS):
        print(f"Round {seed + 1} of {ROUNDS}", end="\r", file=sys.stderr)
        passed.update(past_the_checksum(seed, CORRUPTED))
        script, stream = device_script(seed, LET_PAST, STORED), host_stream(seed, LET_PAST)
        for firmware in device.FIRMWARES:
            device.run_firmware(firmware, script)
        device.run_header(stream)
        poses += run_host(stream, boards=seed % 3, calibrated=seed % 4 != 3).poses
    return {
        "value": max(passed.values()),
        "unit": "corrupted frames that got past the checksum",
        "by_decoder": dict(passed),
        "corrupted_frames_each": ROUNDS * CORRUPTED,
        "frames_let_past_each": ROUNDS * LET_PAST * 2,
        "stored_copies_each": ROUNDS * STORED,
        "poses_checked": poses,
    }
