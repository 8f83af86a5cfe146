"""The three files that `kinesuit replay` writes for each recording, as the firmware's bytes come."""

from contextlib import ExitStack
from pathlib import Path

from kinesuit.formats.files import set_aside
from kinesuit.formats.growing import GrowingFile
from kinesuit.link.events import Event, Landing, Orientations, Takeoff
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.recording import SampleFeed
from kinesuit.link.settings import Settings

NAMES = ("stream.bin", "orientation.csv", "jumps.csv")
_PIECE_SECONDS = 0.5


def replay_to_folder(feed: SampleFeed, firmware: str, settings: Settings, folder: Path) -> tuple[int, int]:
    """Returns the numbers of orientations and of jumps. Nothing changes until the firmware has reported."""
    with ExitStack() as stack:
        results = _Results([stack.enter_context(GrowingFile(folder / name)) for name in NAMES], feed.start)
        run_feed(feed, firmware, settings, results.take, results.stream.extend)
        results.end_jump()
        results.write()
    return results.orientations, results.jumps


class _Results:
    def __init__(self, files: list[GrowingFile], start: float) -> None:
        self.orientations = self.jumps = 0
        self.stream = bytearray()
        self._table = bytearray(b"t,sensor,qw,qx,qy,qz\n")
        self._jump_table = bytearray(b"sensor,detected,takeoff,landing,height\n")
        self._files, self._written_at = files, start
        self._takeoff: Takeoff | None = None

    def take(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Orientations):
                self.orientations += len(event.quaternions)
                for sensor, (w, x, y, z) in event.quaternions.items():
                    self._table += f"{event.time:.6f},{sensor},{w:.6f},{x:.6f},{y:.6f},{z:.6f}\n".encode()
                if event.time - self._written_at >= _PIECE_SECONDS:
                    self._written_at = event.time
                    self.write()
            elif isinstance(event, Takeoff):
                self.end_jump()
                self._takeoff = event
            elif isinstance(event, Landing):
                self.end_jump(event)

    def end_jump(self, landing: Landing | None = None) -> None:
        if takeoff := self._takeoff:
            height = "" if not landing or landing.height is None else f"{landing.height:.4f}"
            times = f"{landing.takeoff:.6f},{landing.time:.6f}" if landing else f"{takeoff.time:.6f},"
            self._jump_table += f"{takeoff.sensor},{takeoff.detected:.6f},{times},{height}\n".encode()
            self._takeoff, self.jumps = None, self.jumps + 1

    def write(self) -> None:
        if not self._files[0].size:
            set_aside([file.path for file in self._files])
        for file, waiting in zip(self._files, (self.stream, self._table, self._jump_table), strict=True):
            if waiting:
                file.append(bytes(waiting))
                waiting.clear()
