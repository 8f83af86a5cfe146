"""One way to one board, and how far it has got with joining a link."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import partial
from typing import Self

from kinesuit.link.device import Device
from kinesuit.link.events import Event
from kinesuit.link.radio.switchboard import RadioTransport
from kinesuit.link.settings import Settings
from kinesuit.link.transports import Transport


class Standing(Enum):
    LISTENING = auto()
    GREETING = auto()
    STANDING_BY = auto()
    """A second way to a node that has joined already, such as its radio while it charges on USB."""
    JOINED = auto()
    OVER = auto()


class Connection:
    """One transport, from when it is offered to the link until it ends."""

    def __init__(
        self, transport: Transport, unknown: bool, deliver: Callable[[Self, list[Event]], None]
    ) -> None:
        self.stage = Standing.LISTENING if unknown else Standing.GREETING
        self.key: Hashable = transport.name
        self.is_bridge = False
        self.problem = ""
        self.applied: tuple[int, Settings] | None = None
        """The settings that the device was last sent, and how often it had restarted by then."""
        self.device = Device(transport, partial(deliver, self))

    @property
    def lost_frames(self) -> int:
        transport = self.device.transport
        # A decoder takes frames that arrive out of order for lost ones.
        return (
            transport.session.lost
            if isinstance(transport, RadioTransport)
            else self.device.decoder.lost_frames
        )
