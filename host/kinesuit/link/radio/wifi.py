"""Listens for Wi-Fi nodes. The host only ever answers, so nothing is broadcast."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from kinesuit.link import udp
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
        self._socket = udp.listen(
            address,
            "Wi-Fi nodes",
            if_taken="Is Kinesuit already running?",
            otherwise="Join their network with that address, or flash them again with the new one.",
        )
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
