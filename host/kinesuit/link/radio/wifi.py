"""Listens for Wi-Fi nodes. The host only ever answers, so nothing is broadcast."""

import errno
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kinesuit.errors import KinesuitError
from kinesuit.link.radio.node_config import Address
from kinesuit.link.radio.switchboard import TICK_SECONDS, Switchboard
from kinesuit.link.transports import Transport

_LARGEST_DATAGRAM = 256


class WifiListener:
    def __init__(
        self,
        key: bytes,
        address: Address,
        connected: Callable[[Transport], object],
        refused: Callable[[str], object],
    ) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind(address)
        except OSError as error:
            self._socket.close()
            remedy = (
                "Is Kinesuit already running?"
                if error.errno == errno.EADDRINUSE
                else "Join their network with that address, or flash them again with the new one."
            )
            raise KinesuitError(
                f"Cannot listen for Wi-Fi nodes at {address[0]}:{address[1]}: {error.strerror}. {remedy}"
            ) from error
        self._socket.settimeout(TICK_SECONDS)
        self._switchboard = Switchboard(key, self._send, connected, refused)
        self._closing = False
        self._thread = threading.Thread(target=self._serve, name="listen for Wi-Fi nodes", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._switchboard.close()
        self._socket.close()

    def _send(self, datagram: bytes, address: Address) -> None:
        with suppress(OSError):  # one more way for a datagram to be lost
            self._socket.sendto(datagram, address)

    def _serve(self) -> None:
        next_tick = 0.0
        while not self._closing:
            # Besides timeouts, Windows reports oversized datagrams and unreachable nodes here.
            with suppress(OSError):
                self._switchboard.receive(*self._socket.recvfrom(_LARGEST_DATAGRAM), time.monotonic())
            if (now := time.monotonic()) >= next_tick:
                next_tick = now + TICK_SECONDS
                self._switchboard.tick(now)
