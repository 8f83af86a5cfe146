"""ESP-NOW over loopback UDP. A MAC address ends in its board's port, and a call goes to the bridge's."""

import socket

import network
from rig import SETUP, exists
from uos import remove

_EVERYONE = b"\xff" * 6


def _address(port):
    return socket.getaddrinfo("127.0.0.1", port)[0][-1]


class ESPNow:
    _socket = None  # outlasts a restart

    def __init__(self):
        self._peers = set()
        self._active = False
        self._sent = 0
        if not ESPNow._socket:
            ESPNow._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            self._socket.bind(_address(SETUP["port"]))
            self._socket.setblocking(False)

    def config(self, *, rxbuf=None, rate=None):
        assert not (rxbuf and self._active), "too late to take effect"

    def active(self, flag):
        assert network.WLAN.is_active
        self._active = flag

    def add_peer(self, mac):
        if mac in self._peers or len(self._peers) == 20:
            raise OSError("ESP_ERR_ESPNOW_FULL")
        self._peers.add(mac)

    def del_peer(self, mac):
        self._peers.remove(mac)

    def stats(self):
        return self._sent, self._sent, 0, 0, 0

    def send(self, mac, message, sync):
        assert self._active and mac in self._peers and len(message) <= 250 and not sync
        self._sent += 1
        port = SETUP["bridge"] if mac == _EVERYONE else int.from_bytes(mac, "big")
        self._socket.sendto(SETUP["port"].to_bytes(6, "big") + message, _address(port))

    def irecv(self, timeout_ms):
        assert timeout_ms == 0
        if exists("buffer-error"):
            remove("buffer-error")
            raise ValueError("ESPNow.recv(): buffer error")
        try:
            packet = self._socket.recv(512)
        except OSError:
            return None, None
        return [packet[:6], bytearray(packet[6:])]
