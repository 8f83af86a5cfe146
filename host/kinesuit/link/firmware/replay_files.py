"""The three files that `kinesuit replay` writes for each recording."""

import csv
from pathlib import Path

from kinesuit.formats.files import replacing
from kinesuit.link.events import Event, Landing, Orientations, Takeoff
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.recording import SampleFeed
from kinesuit.link.settings import Settings


def replay_to_folder(feed: SampleFeed, firmware: str, settings: Settings, folder: Path) -> tuple[int, int]:
    """Returns the numbers of orientations and of jumps."""
    jumps: list[dict[str, str]] = []
    orientations = 0

    def write(events: list[Event]) -> None:
        nonlocal orientations
        for event in events:
            if isinstance(event, Orientations):
                orientations += len(event.quaternions)
                for sensor, (w, x, y, z) in event.quaternions.items():
                    table.write(f"{event.time:.6f},{sensor},{w:.6f},{x:.6f},{y:.6f},{z:.6f}\n")
            elif isinstance(event, Takeoff):
                jumps.append(
                    {
                        "sensor": event.sensor,
                        "detected": f"{event.detected:.6f}",
                        "takeoff": f"{event.time:.6f}",
                    }
                )
            elif isinstance(event, Landing) and jumps:
                height = "" if event.height is None else f"{event.height:.4f}"
                jumps[-1] |= {
                    "takeoff": f"{event.takeoff:.6f}",
                    "landing": f"{event.time:.6f}",
                    "height": height,
                }

    with (
        replacing(folder / "stream.bin") as stream_path,
        replacing(folder / "orientation.csv") as table_path,
        replacing(folder / "jumps.csv") as jumps_path,
        stream_path.open("wb") as stream,
        table_path.open("w", newline="") as table,
        jumps_path.open("w", newline="") as jump_table,
    ):
        table.write("t,sensor,qw,qx,qy,qz\n")
        run_feed(feed, firmware, settings, write, stream.write)
        writer = csv.DictWriter(
            jump_table, ["sensor", "detected", "takeoff", "landing", "height"], lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(jumps)
    return orientations, len(jumps)
