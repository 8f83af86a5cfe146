"""The host's side of a node on USB that passes ESP-NOW datagrams to and fro."""

import time
from collections.abc import Callable
from contextlib import suppress

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.radio.node_config import key_path, load_host_radio
from kinesuit.link.radio.switchboard import TICK_SECONDS, Switchboard
from kinesuit.link.transports import USUAL_BAUD, SerialPort, Transport
from kinesuit.link.wire import messages

_FAST_BAUD = 921_600
_KEEP_ALIVE_SECONDS = 0.5
_MAC_SIZE = 6


class Bridge:
    def __init__(
        self, device: Device, connected: Callable[[Transport], object], refused: Callable[[str], object]
    ) -> None:
        if not (radio := load_host_radio()):
            raise KinesuitError(
                f"{device.transport.name} is a bridge, but there is no radio key at {key_path()}. "
                "Copy it from the computer that flashed the nodes, or flash them again."
            )
        self._device = device
        self._switchboard = Switchboard(radio.key, self._send, connected, refused)
        device.command(messages.Speed, _FAST_BAUD)
        if isinstance(device.transport, SerialPort):
            device.transport.set_baud(_FAST_BAUD)
        device.on_relay = self._receive

    def serve(self, wanted: Callable[[], bool]) -> None:
        kept_alive_at = 0.0
        try:
            while wanted():
                time.sleep(TICK_SECONDS)
                self._switchboard.tick(now := time.monotonic())
                if now - kept_alive_at > _KEEP_ALIVE_SECONDS:
                    kept_alive_at = now
                    self._device.send([])
            self._device.send([messages.Speed(0, USUAL_BAUD)])
        finally:
            self._device.on_relay = None
            self._switchboard.close()

    def _receive(self, relay: messages.Relay) -> None:
        self._switchboard.receive(relay.tail[_MAC_SIZE:], relay.tail[:_MAC_SIZE], time.monotonic())

    def _send(self, datagram: bytes, mac: bytes) -> None:
        with suppress(KinesuitError):  # the device's end is noticed by whoever is serving it
            self._device.send([messages.Relay(mac + datagram)])
