"""Builds the hub and uploads it to a Teensy, through PlatformIO."""

import os
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from kinesuit.bundled_files import HUB, PROTOCOL, SOURCE_ROOT
from kinesuit.errors import KinesuitError
from kinesuit.flash.tools import require
from kinesuit.link.wire.messages import Board

BUILD_SILENCE_SECONDS = 1800.0
"""The first build downloads a compiler."""
UPLOAD_SILENCE_SECONDS = 90.0

_SHOWN_LINES = 15
_WRITE_FAILED = "error writing to Teensy"
_WAITING = "Waiting for Teensy device"
_OFFLINE = "PlatformIO cannot download the Teensy's compiler. The first build needs the Internet."
_NO_PERMISSION = (
    "You have no permission to use the Teensy's loader. Run these, then plug the Teensy in again:\n"
    '  sudo cp "{platformio}/assets/system/99-platformio-udev.rules" /etc/udev/rules.d/\n'
    "  sudo udevadm control --reload-rules"
)
_REFUSALS = ("Found device but unable to open", "check USB permissions", 'Device is in use by "')
_MOST_REFUSALS = 8  # the loader tries four times a second for ever, and udev takes a moment to let it in
_REMEDIES = {
    "HTTPClientError": _OFFLINE,
    "InternetConnectionError": _OFFLINE,
    "libusb-0.1.so.4": "The Teensy's loader needs libusb 0.1. Run `sudo apt install libusb-0.1-4` "
    "(on Fedora the package is libusb-compat-0.1, and on Arch libusb-compat).",
    "Bad CPU type in executable": "The Teensy's tools need Rosetta. Run `softwareupdate --install-rosetta`.",
}


def flash_hub(board: Board, say: Callable[[str], None], show: Callable[[str], None]) -> None:
    """`say` gets each step, and `show` each line that PlatformIO prints."""
    require("platformio")
    # PlatformIO writes into its project, and an installed package is no place for that.
    with tempfile.TemporaryDirectory(prefix="kinesuit-", ignore_cleanup_errors=True) as folder:
        for source in (HUB, PROTOCOL):
            shutil.copytree(source, folder / source.relative_to(SOURCE_ROOT))
        shutil.copyfile(SOURCE_ROOT / "platformio.ini", Path(folder, "platformio.ini"))
        build = ["run", "--project-dir", folder, "--environment", board.name.lower()]

        say("Building. The first time, PlatformIO downloads a compiler, which takes a few minutes.")
        built, last_words = _run(build, BUILD_SILENCE_SECONDS, show)
        if not built:
            raise KinesuitError(f"The build failed. PlatformIO said:\n{last_words}")
        say("Uploading. If this waits, press the button on the Teensy once.")
        for _ in range(2):  # a write that fails leaves the Teensy in its loader, ready for another
            uploaded, last_words = _run([*build, "--target", "upload"], UPLOAD_SILENCE_SECONDS, show)
            if uploaded:
                return
            if _WRITE_FAILED not in last_words:
                break
        if _WAITING in last_words and _WRITE_FAILED not in last_words:
            raise KinesuitError(
                "No Teensy answered. Plug it in with a data cable, flash again, and press its button."
            )
        raise KinesuitError(f"The upload failed. Try another cable or socket. PlatformIO said:\n{last_words}")


def _run(arguments: list[str], silence_seconds: float, show: Callable[[str], None]) -> tuple[bool, str]:
    """Whether PlatformIO succeeded, and if not its last lines. A cause that is known is raised instead."""
    lines: list[str] = []
    refusals = 0
    with suppress(subprocess.SubprocessError), closing(_output_of(arguments, silence_seconds)) as output:
        for line in output:
            lines.append(line)
            show(line)
            refusals += any(sign in line for sign in _REFUSALS)
            if refusals == _MOST_REFUSALS:
                raise KinesuitError(_NO_PERMISSION.format(platformio=require("platformio")))
        return True, ""
    if remedy := next((_REMEDIES[sign] for line in lines for sign in _REMEDIES if sign in line), None):
        raise KinesuitError(remedy)
    return False, "\n".join(lines[-_SHOWN_LINES:])


def _output_of(arguments: list[str], silence_seconds: float) -> Generator[str, None, None]:
    """PlatformIO's lines. Raises SubprocessError if it fails or falls silent, and leaves nothing running."""
    process = subprocess.Popen(
        [sys.executable, "-u", "-m", "platformio", "--no-ansi", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PLATFORMIO_SETTING_ENABLE_TELEMETRY": "false", "PYTHONIOENCODING": "utf-8"},
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        assert process.stdout
        with process.stdout as output:
            for line in output:
                lines.put(line.rstrip())
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    try:
        heard_at = time.monotonic()
        while time.monotonic() - heard_at < silence_seconds:
            with suppress(queue.Empty):  # short waits, since Windows sees Ctrl-C only between them
                if (line := lines.get(timeout=0.2)) is None:
                    if process.wait() == 0:
                        return
                    break
                heard_at = time.monotonic()
                yield line
        raise subprocess.SubprocessError
    finally:
        _end_with_children(process)


def _end_with_children(process: subprocess.Popen[str]) -> None:
    if process.poll() is None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
