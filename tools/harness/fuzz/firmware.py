"""The C header and both firmwares, fed from a file. C and C++ run under the address and behaviour sanitizers.

A script is a series of steps, each a kind (u8), a size (u16) and that many bytes. After each step the
firmware runs until it has nothing to do, and then its clock moves on by 60 ms.
"""

import math
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kinesuit.bundled_files import NODE, PROTOCOL
from kinesuit.errors import KinesuitError
from kinesuit.link.firmware.toolchain import build
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder, Encoder, Frame

HERE = Path(__file__).parent
FIRMWARES = ("hub", "node", "node-cpython")
SANITIZERS = ["-O0", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]

_STEP_SIZE = 4000
_LAST_TOKEN = 0xABCD


class FuzzFailure(Exception):
    """A crash, a hang, a sanitizer's complaint or a wrong output."""


def store(slot: int, copy: bytes) -> bytes:
    """A step: the board starts afresh with this in a storage slot."""
    return struct.pack("<BH", slot, len(copy)) + copy


def receive(stream: bytes) -> bytes:
    parts = (stream[at : at + _STEP_SIZE] for at in range(0, len(stream), _STEP_SIZE))
    return b"".join(struct.pack("<BH", 2, len(part)) + part for part in parts)


def send(*messages: m.Message) -> bytes:
    return receive(Encoder().encode(messages))


def throttle(size: int) -> bytes:
    """A step: from now on the host takes at most this many bytes at a time. With 0 it has stalled."""
    return struct.pack("<BHH", 3, 2, size)


def plug_in(sensors: int) -> bytes:
    """A step: from now on the board has this many chips, all lying still."""
    return struct.pack("<BHB", 4, 1, sensors)


def run_firmware(firmware: str, script: bytes) -> list[Frame]:
    """Everything that it sent. It must still answer afterwards, and its Counters come last."""
    # A reboot that was asked for comes at the second step.
    script += throttle(0xFFFF) + receive(b"\0") + send(m.Hello(_LAST_TOKEN))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.bin").write_bytes(script)
        _run(_command(firmware), folder, len(script))
        frames = list(Decoder().feed(Path(folder, "sent.bin").read_bytes()))
    if m.Ack(_LAST_TOKEN, m.Result.OK, 0) not in messages_in(frames[-3:]):
        raise FuzzFailure(f"the {firmware} firmware no longer answers")
    for message in messages_in(frames):
        if isinstance(message, m.Sample | m.Landing | m.Calibration) and not _is_finite(message):
            raise FuzzFailure(f"the {firmware} firmware sent {message}")
    return frames


def messages_in(frames: Iterable[Frame]) -> list[m.Message]:
    return [message for frame in frames for message in frame.messages]


def run_header(stream: bytes) -> tuple[int, int, int]:
    """How many frames the C header found sound, bad and lost."""
    _require("gcc")
    with tempfile.TemporaryDirectory() as folder:
        compile_it = ["gcc", "-std=c99", *SANITIZERS, f"-I{PROTOCOL}", str(HERE / "header.c"), "-lm"]
        _run(compile_it, folder, 0)
        sound, bad, lost = map(int, _run([f"{folder}/a.out"], folder, len(stream), stream).split())
    return sound, bad, lost


def _is_finite(message: m.Message) -> bool:
    return all(map(math.isfinite, message.LAYOUT.unpack(message.pack())))


def _command(firmware: str) -> list[str]:
    if firmware == "hub":
        return build("hub", [HERE / "hub.cpp"], [*SANITIZERS, "-fno-builtin-lroundf"])
    interpreter = _require("micropython") if firmware == "node" else sys.executable
    return [interpreter, str(HERE / "node.py"), str(NODE)]


def _require(tool: str) -> str:
    if not shutil.which(tool):
        raise KinesuitError(f"{tool} is not installed")
    return tool


def _run(command: list[str], folder: str, size: int, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(command, cwd=folder, input=given, capture_output=True, timeout=120 + size / 2e4)
    except subprocess.TimeoutExpired:
        raise FuzzFailure(f"{command[0]} hung") from None
    if done.returncode:
        raise FuzzFailure((done.stdout + done.stderr).decode(errors="replace")[:4000])
    return done.stdout
