"""Raw samples from a file, through the real firmware."""

import math
import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from kinesuit.link.events import Event, RawSample
from kinesuit.link.firmware import open_firmware
from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.link import Link
from kinesuit.link.recording import SampleFeed
from kinesuit.link.recording.injection import FedLink
from kinesuit.link.recording.stored import StoredRecording
from kinesuit.link.settings import Settings
from kinesuit.sources.kinds.stored import LOOK_AHEAD_SECONDS, StoredSensors

_LATEST_START_SECONDS = 3600
_WAITING_DELIVERIES = 4
_POLL_SECONDS = 0.05


class RawRecording(StoredSensors):
    title = "Recording"

    def open_link(self, **settings: str | int | None) -> Link:
        feed = self._recording.feed(self._zero)
        return FedLink(open_firmware(self.choice.firmware), feed, {**self.choice.settings, **settings})

    @cached_property
    def _recording(self) -> StoredRecording:
        return StoredRecording(self.path)

    @property
    def _zero(self) -> float:
        """A clock that gives the time of day, say, is one that no take can start from."""
        return 0.0 if 0 <= self._recording.start < _LATEST_START_SECONDS else self._recording.start

    def _look_ahead(self) -> tuple[Iterable[Event], Generator[Event, None, None]]:
        recording, window = self._recording, self.choice.window
        until = (window[1] if window else recording.start - self._zero) + LOOK_AHEAD_SECONDS
        opening = self._run({**self.choice.settings, "raw": True}, until)
        if until < recording.end - self._zero:
            return opening, self._run(self.choice.settings)
        kept: list[Event] = []

        def keeping() -> Iterator[Event]:
            for event in opening:
                if not isinstance(event, RawSample):
                    kept.append(event)
                yield event

        return keeping(), (event for event in kept)

    def _run(self, settings: Settings, until: float = math.inf) -> Generator[Event, None, None]:
        """The firmware runs only a little ahead of the caller, so memory does not grow with the file."""
        recording = self._recording
        feed = recording.feed(self._zero, until)
        rows = round(recording.rows * min((until - feed.start) / (recording.end - recording.start or 1), 1))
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

        with self.choice.observer.progress(f"Reading {self.path.name}", rows) as advance:
            # A daemon, so that a caller who stops reading does not keep the program from ending.
            worker = threading.Thread(target=run, args=[counted(feed, advance)], daemon=True)
            worker.start()
            try:
                while (news := arrivals.get()) is not None:
                    if isinstance(news, Exception):
                        raise news
                    yield from news
            finally:
                abandoned.set()
                worker.join()


def counted(feed: SampleFeed, advance: Callable[[int], None]) -> SampleFeed:
    """The same feed, which tells `advance` how many samples are taken."""

    def instants() -> Iterator[Sequence[RawSample]]:
        untold = 0
        for instant in feed.instants:
            if (untold := untold + len(instant)) > 1000:
                advance(untold)
                untold = 0
            yield instant

    return replace(feed, instants=instants())
