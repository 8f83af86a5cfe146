"""One million corrupted frames into each decoder. `value` is how many got past a checksum.

Since hardly any do, more frames are then let past on purpose: damaged ones with a new checksum, and made-up
ones with hostile values. A crash, a hang, a sanitizer's complaint or a pose that is not finite ends the run.
"""

import sys
from collections import Counter
from typing import Any

from harness.fuzz import firmware as device
from harness.fuzz.host import run_host
from harness.fuzz.rounds import device_script, host_stream, past_the_checksum

ROUNDS = 50
CORRUPTED, LET_PAST, STORED = 20_000, 1_000, 100
"""In each round. Resealed and hostile frames are `LET_PAST` each."""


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
