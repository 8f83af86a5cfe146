"""Raw samples from a file, through the real firmware."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from kinesuit.link.events import Event, RawSample
from kinesuit.link.firmware import open_firmware
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.link import Link
from kinesuit.link.recording import Recording, SampleFeed
from kinesuit.link.recording.injection import FedLink
from kinesuit.link.recording.reader import read_recording
from kinesuit.link.settings import Settings
from kinesuit.sources.kinds.stored import StoredSensors

LOOK_AHEAD_SECONDS = 120
"""How much of a recording is run through first, to find which way each sensor faces."""
_LATEST_START_SECONDS = 3600
_WAITING_DELIVERIES = 4
_POLL_SECONDS = 0.05


class RawRecording(StoredSensors):
    title = "Recording"

    def open_link(self, **settings: str | int | None) -> Link:
        feed = self._recording.feed()
        return FedLink(open_firmware(self.choice.firmware), feed, {**self.choice.settings, **settings})

    @cached_property
    def _recording(self) -> Recording:
        return read_recording(self.path)

    def _look_ahead(self) -> tuple[list[Event], Generator[Event, None, None]]:
        times, window = self._recording.times, self.choice.window
        if not 0 <= times[0] < _LATEST_START_SECONDS:  # the time of day, say, which no take can start from
            times[:] -= times[0]
        early = times <= (window[1] if window else times[0]) + LOOK_AHEAD_SECONDS
        opening = list(self._run(self._recording.where(early), {**self.choice.settings, "raw": True}))
        if early.all():
            return opening, (event for event in opening)
        return opening, self._run(self._recording, self.choice.settings)

    def _run(self, part: Recording, settings: Settings) -> Generator[Event, None, None]:
        """The firmware runs only a little ahead of the caller, so memory does not grow with the file."""
        arrivals: queue.Queue[list[Event] | Exception | None] = queue.Queue(_WAITING_DELIVERIES)
        abandoned = threading.Event()

        def deliver(news: list[Event] | Exception | None) -> None:
            while not abandoned.is_set():
                with suppress(queue.Full):
                    arrivals.put(news, timeout=_POLL_SECONDS)
                    return

        def run(feed: SampleFeed) -> None:
            feed = replace(feed, instants=takewhile(lambda _: not abandoned.is_set(), feed.instants))
            try:
                run_feed(feed, self.choice.firmware, settings, deliver)
                deliver(None)
            except Exception as failure:
                deliver(failure)

        with self.choice.observer.progress(f"Reading {self.path.name}", len(part)) as advance:
            # A daemon, so that a caller who stops reading does not keep the program from ending.
            worker = threading.Thread(target=run, args=[counted(part, advance)], daemon=True)
            worker.start()
            try:
                while (news := arrivals.get()) is not None:
                    if isinstance(news, Exception):
                        raise news
                    yield from news
            finally:
                abandoned.set()
                worker.join()


def counted(recording: Recording, advance: Callable[[int], None]) -> SampleFeed:
    """Its feed, which tells `advance` how many samples are taken."""

    def instants() -> Iterator[Sequence[RawSample]]:
        untold = 0
        for instant in recording.instants():
            if (untold := untold + len(instant)) > 1000:
                advance(untold)
                untold = 0
            yield instant

    return replace(recording.feed(), instants=instants())
