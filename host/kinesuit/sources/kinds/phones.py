"""Phones on the network, each with a web page open."""

import io
import socket
import time

import segno

from kinesuit.errors import KinesuitError
from kinesuit.link.firmware import open_firmware
from kinesuit.link.phones.phone_link import PhoneLink
from kinesuit.sources.choice import SensorOrigin
from kinesuit.sources.kinds.address import address_in

STEPS = (
    "Put the phone on this computer's Wi-Fi, and scan the code with its camera.",
    "The browser warns you, since this computer signs its own certificate. "
    "In Chrome, tap Advanced, then Proceed. In Safari, tap Show Details, then visit this website.",
    "Choose where you will wear it, tap Start, and allow motion.",
)
_PORT = 8743
_REJOIN_SECONDS = 1.2
"""For pages that are open already, so that a calibration starts with all of them."""


class Phones(SensorOrigin):
    @property
    def label(self) -> str:
        return "Phone"

    def open_link(self, **settings: str | int | None) -> PhoneLink:
        address = address_in(self.name, _PORT) if ":" in self.name else (_own_address(), _PORT)
        link = PhoneLink(open_firmware(self.choice.firmware), address, {**self.choice.settings, **settings})
        time.sleep(_REJOIN_SECONDS)
        if not link.sending():
            code = io.StringIO()
            segno.make_qr(link.url).terminal(code, compact=True)
            self.choice.observer.tell("\n".join([code.getvalue(), link.url, *STEPS]))
        return link


def _own_address() -> str:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # this only looks up the route, and sends nothing
        except OSError as error:
            raise KinesuitError("Join the phone's Wi-Fi, or give --source phone:ADDRESS:PORT.") from error
        return str(probe.getsockname()[0])
