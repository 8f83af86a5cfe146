"""Checking a suit, and setting it up: its chips' own errors, and which sensor is worn where."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from kinesuit.errors import KinesuitError, explain
from kinesuit.fitting import doctor as doctor
from kinesuit.fitting.setup import Setup, SetupNarrator
from kinesuit.link.segments import STANDARD_SEGMENTS, Segment
from kinesuit.link.settings import RAW_FOR_SETUP
from kinesuit.sources.choice import SourceChoice

_USUAL_SEGMENTS = {
    1: [Segment.HEAD],
    10: STANDARD_SEGMENTS,
    11: [*STANDARD_SEGMENTS, Segment.PELVIS],
    15: Segment,
}


@contextmanager
def examine(source: SourceChoice) -> Iterator[doctor.Doctor]:
    origin = source.find()
    with origin.open_link(raw=RAW_FOR_SETUP) as link:
        yield doctor.Doctor(link, origin.label)


def set_up(
    source: SourceChoice,
    steps: Collection[str],
    narrator: SetupNarrator,
    ask_segments: Callable[[Iterable[Segment], int], Sequence[Segment]],
) -> None:
    """`ask_segments` is offered those that are usual for so many sensors, and how many there are."""
    origin = None
    with suppress(KinesuitError):
        origin = source.find()
    if not (origin and (origin.keeps_calibration or origin.placed_by_host)):
        raise KinesuitError(
            f"Set-up needs a real board, since it stores its results there, and {source.name!r} is not one. "
            "Leave --source out, or give a port such as /dev/ttyACM0 or COM3, or slimevr for trackers."
        )
    kind = Setup
    if origin.placed_by_host:
        from kinesuit.fitting.trackers import TrackerSetup

        kind = TrackerSetup
    with origin.open_link() as link:
        setup = kind(link, narrator)
        count = len(setup.sensors)
        narrator.say(f"Found {count} sensor{'s' * (count != 1)}. Stopping keeps the finished steps.")
        if "gyro" in steps:
            setup.calibrate_gyros()
        if "accelerometer" in steps:
            setup.calibrate_accelerometers()
        if "magnetometer" in steps:
            setup.calibrate_magnetometers()
        if "place" in steps:
            setup.assign(ask_segments(_USUAL_SEGMENTS.get(count, ()), count))


class _StoppedError(Exception):
    pass


class SetupRun:
    """`set_up` on a thread of its own, for a screen, which shows these attributes and calls `go_on`."""

    def __init__(self, source: SourceChoice, steps: Collection[str]) -> None:
        self.lines = ["Looking for the suit…"]
        """All that has been said. The last is the one to act on."""
        self.waiting = False
        self.progress: tuple[float, str] | None = None
        self.segments: set[Segment] | None = None
        """While it waits for them, those that the sensors will be worn on, for the screen to change."""
        self.sensors = 0
        self.problem = ""
        self._answer = threading.Event()
        self._stopped = False
        self._thread = threading.Thread(target=self._run, args=(source, steps), name="set up", daemon=True)
        self._thread.start()

    @property
    def finished(self) -> bool:
        return not self._thread.is_alive()

    def go_on(self) -> None:
        if self.waiting:
            self.waiting = False
            self._answer.set()

    def stop(self) -> None:
        """Returns once the boards are released."""
        self._stopped = True
        self._answer.set()
        self._thread.join()

    def keep_going(self) -> None:
        if self._stopped:
            raise _StoppedError

    def say(self, text: str) -> None:
        self.lines, self.progress = [*self.lines, " ".join(text.split())], None

    def show_progress(self, share: float, note: str) -> None:
        self.progress = share, note

    def wait_until_ready(self, instruction: str) -> None:
        self.say(instruction)
        self._wait()

    def _wait(self) -> None:
        self._answer.clear()
        self.keep_going()
        self.waiting = True
        self._answer.wait()
        self.keep_going()

    def _ask_segments(self, usual: Iterable[Segment], sensors: int) -> list[Segment]:
        self.sensors = sensors
        self.segments = chosen = set(usual)
        self._wait()
        self.segments = None
        return sorted(chosen)

    def _run(self, source: SourceChoice, steps: Collection[str]) -> None:
        self.problem = "Set-up stopped early."  # unless it ends in one of the ways below
        try:
            set_up(source, steps, self, self._ask_segments)
            self.problem = ""
        except _StoppedError:
            pass
        except (KinesuitError, OSError) as error:
            self.problem = explain(error)
