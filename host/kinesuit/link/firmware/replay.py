"""Runs samples through freshly started firmware, as fast as it goes."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.events import Event
from kinesuit.link.firmware import open_firmware
from kinesuit.link.recording import Recording, SampleFeed
from kinesuit.link.recording.injection import Injection
from kinesuit.link.settings import Settings

_Taken = TypeVar("_Taken")


def replay(recording: Recording, firmware: str = "hub", **settings: str | int | None) -> list[Event]:
    """Everything that the firmware reported. `settings` are those of `Link.configure`."""
    events: list[Event] = []
    run_feed(recording.feed(), firmware, settings, events.extend)
    return events


def run_feed(
    feed: SampleFeed,
    firmware: str,
    settings: Settings,
    deliver: Callable[[list[Event]], None],
    tap: Callable[[bytes], object] | None = None,
) -> None:
    """Hands on events, and bytes to `tap`, as they come, so that memory does not grow with the feed."""
    feeding = False
    failures: list[Exception] = []

    def guarded(take: Callable[[_Taken], object]) -> Callable[[_Taken], None]:
        """A full disk is no fault of the device's, and to stop reading would leave it and us both waiting."""

        def call(taken: _Taken) -> None:
            try:
                if not failures:  # what came after a failure would leave a hole
                    take(taken)
            except Exception as failure:
                failures.append(failure)

        return call

    def deliver_while_feeding(events: list[Event]) -> None:
        if feeding:  # before and after, a real board reports on its own chips
            deliver(events)

    feed = replace(feed, instants=takewhile(lambda _: not failures, feed.instants))
    with closing(
        Device(open_firmware(firmware), guarded(deliver_while_feeding), tap and guarded(tap))
    ) as device:
        injection = Injection(device, feed, settings)
        damaged = device.decoder.lost_frames
        try:
            feeding = True
            injection.run()
            feeding = False
            lost = device.decoder.lost_frames - damaged
        finally:
            injection.end()
    if failures:
        raise failures[0]
    if lost:
        raise KinesuitError(f"{lost} frames from {device.transport.name} were lost. Check the cable.")
