"""Starts the real firmware without a board."""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

from kinesuit.bundled_files import HUB, NODE, hub_sources
from kinesuit.errors import KinesuitError
from kinesuit.link.firmware import toolchain
from kinesuit.link.transports import ChildProcess, Program, SerialPort, Transport, looks_like_port

FIRMWARES = ("hub", "m7", "node", "node-cpython")


def program(firmware: str, storage: Path | None = None) -> Program:
    """Built if need be. `node` runs under MicroPython where that is installed, else under CPython."""
    arguments = [str(storage)] if storage else []
    if firmware in ("hub", "m7") and sys.platform == "win32":
        raise KinesuitError(f"--firmware {firmware} needs Linux or macOS. Use --firmware node.")
    hosted = hub_sources("boards/hosted")
    if firmware == "hub":
        return Program([*toolchain.build("hub", [*hosted, HUB / "boards/native/platform.cpp"]), *arguments])
    if firmware == "m7":
        emulator = toolchain.build("m7", [*hosted, HUB / "boards/m7/platform.cpp"])
        return Program([*emulator, "-append", " ".join(f'"{argument}"' for argument in arguments)])
    script = [str(NODE / "desktop.py"), *arguments]
    if micropython := _micropython(firmware):
        return Program([micropython, *script])
    return Program([sys.executable, *script], non_blocking=False)


def rig_command(firmware: str) -> list[str]:
    """Starts one of `FIRMWARES` with its drivers, on a board that only `chips.rig.Rig` can talk to."""
    if firmware not in FIRMWARES:
        raise KinesuitError(f"There is no firmware {firmware!r}. Give one of {', '.join(FIRMWARES)}.")
    sources = [*hub_sources("drivers"), HUB / "boards/rig/main.cpp"]
    if firmware in ("hub", "m7"):
        return toolchain.build("hub" if firmware == "hub" else "m7", sources)
    return [_micropython(firmware) or sys.executable, str(NODE / "desktop_rig.py")]


def _micropython(firmware: str) -> str | None:
    """On Windows it cannot wait on a pipe."""
    found = shutil.which("micropython") if firmware == "node" and sys.platform != "win32" else None
    return found if found and _has_viper(found) else None


@functools.cache
def _has_viper(micropython: str) -> bool:
    """Builds for 64-bit Arm have no such emitter."""
    command = [micropython, "-c", "@micropython.viper\ndef f(): pass"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode == 0


def open_firmware(firmware: str, storage: Path | None = None) -> Transport:
    """Start one of `FIRMWARES`, or open a real board's port."""
    if firmware in FIRMWARES:
        return ChildProcess(program(firmware, storage), f"the {firmware} firmware")
    if not looks_like_port(firmware):
        raise KinesuitError(
            f"There is no firmware {firmware!r}. Give {', '.join(FIRMWARES)} or a board's port."
        )
    return SerialPort(firmware)
