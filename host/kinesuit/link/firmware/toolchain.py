"""Builds the hub's C++ for this computer or for an emulated Cortex-M7."""

import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs

from kinesuit.bundled_files import HUB, PROTOCOL, hub_sources
from kinesuit.errors import KinesuitError
from kinesuit.formats.files import replacing

Target = Literal["hub", "m7"]

LANGUAGE_FLAGS = ["-std=c++17", "-O2", "-fno-exceptions", "-fno-rtti", "-fno-math-errno"]
INCLUDE_FLAGS = [f"-I{HUB}", f"-I{PROTOCOL}"]
M7_FLAGS = ["-mcpu=cortex-m7", "-mfpu=fpv5-d16", "-mfloat-abi=hard", "-mthumb"]

_KEPT_SECONDS = 7 * 24 * 3600
_M7 = HUB / "boards" / "m7"
_COMPILERS = {
    "hub": ["g++"],
    "m7": ["arm-none-eabi-g++", *M7_FLAGS, "--specs=rdimon.specs", f"-T{_M7 / 'memory.ld'}"],
}
_DEBIAN_PACKAGES = {
    "g++": "g++",
    "arm-none-eabi-g++": "gcc-arm-none-eabi libstdc++-arm-none-eabi-newlib",
    "qemu-system-arm": "qemu-system-arm",
}


def build(target: Target, sources: Sequence[Path], flags: Sequence[str] = ()) -> list[str]:
    """Compile `sources` with the hub's core, unless already done, and return the command that runs them."""
    sources = [*sources, *hub_sources("core")]
    if target == "m7":
        _require("qemu-system-arm")
        sources.append(_M7 / "startup.cpp")
    command = [*_COMPILERS[target], *LANGUAGE_FLAGS, *INCLUDE_FLAGS, *flags, *map(str, sources)]
    program = platformdirs.user_cache_path("kinesuit") / "builds" / _fingerprint(command, sources)
    try:
        os.utime(program)  # marks it as in use
    except FileNotFoundError:
        _require(command[0])
        _prune(program.parent)
        with replacing(program, keep_earlier=False) as scratch:
            compiled = subprocess.run([*command, "-o", scratch], capture_output=True, text=True)
            if compiled.returncode:
                raise KinesuitError(f"The firmware did not compile:\n{compiled.stderr}") from None
    return _emulate(program) if target == "m7" else [str(program)]


def _prune(folder: Path) -> None:
    """Goes by age and not by number, so that a build which another process is making or starting stays."""
    for path in folder.glob("*"):
        with suppress(OSError):  # another process has pruned it, or Windows is running it
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()


def _require(tool: str) -> None:
    if not shutil.which(tool):
        raise KinesuitError(
            f"{tool} is not installed. Use --firmware node, which needs no compiler, or install it "
            f"(on Debian and Ubuntu: sudo apt install {_DEBIAN_PACKAGES[tool]})."
        )


def _fingerprint(command: list[str], sources: Sequence[Path]) -> str:
    digest = hashlib.sha256("\0".join(command).encode())
    beside = (path for source in sources for path in source.parent.iterdir())
    candidates = (*HUB.rglob("*"), *PROTOCOL.iterdir(), *beside)
    included = (path for path in candidates if path.suffix in (".h", ".hpp", ".ld"))
    for path in sorted({*sources, *included}):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:20]


def _emulate(image: Path) -> list[str]:
    """Semihosting lends the image our stdio and files; icount makes its clock count instructions."""
    machine = "-M mps2-an500 -display none -monitor none -serial null -icount shift=0"
    return ["qemu-system-arm", *machine.split(), "-semihosting", "-kernel", str(image)]
