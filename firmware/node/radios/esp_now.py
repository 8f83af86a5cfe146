"""ESP-NOW, for a node and for its bridge. A peer is a MAC address."""

import espnow
import network

from radios.radio import Radio

_CHANNEL = 1
_RATE_6_MBPS = 0x0B  # at the usual 1 Mbit/s, ten nodes would need more than all of the air time
# It comes out of the heap. A bridge's holds 100 ms of ten nodes, so that a collection loses nothing.
_BRIDGE_BUFFER_SIZE, _NODE_BUFFER_SIZE = 8192, 1024
_MAX_PEERS = 20
_MAX_UNANSWERED = 12


class EspNow(Radio):
    def __init__(self, is_bridge: bool) -> None:
        station = network.WLAN(network.STA_IF)
        station.active(True)
        station.config(channel=_CHANNEL, pm=network.WLAN.PM_NONE)
        self._peers: list[bytes] = []
        self._link = espnow.ESPNow()
        self._link.config(rxbuf=_BRIDGE_BUFFER_SIZE if is_bridge else _NODE_BUFFER_SIZE)
        self._link.active(True)
        self._link.config(rate=_RATE_6_MBPS)

    def send(self, peer: bytes, datagram: bytes | bytearray) -> None:
        sent, answered = self._link.stats()[:2]
        if sent - answered >= _MAX_UNANSWERED:  # with its buffers full, `send` would wait for seconds
            return
        try:
            if peer not in self._peers:
                if len(self._peers) == _MAX_PEERS:
                    self._link.del_peer(self._peers.pop(0))
                self._link.add_peer(peer)
                self._peers.append(peer)
            self._link.send(peer, datagram, False)  # type: ignore[arg-type]
        except OSError:
            pass

    def receive(self) -> "tuple[bytes, bytes | bytearray] | None":
        try:
            peer, datagram = self._link.irecv(0)
        except ValueError:  # its buffer was out of step, and it has emptied it
            return None
        if peer is None or datagram is None:
            return None
        return peer, datagram  # type: ignore[return-value]  # the port keeps each peer as bytes
