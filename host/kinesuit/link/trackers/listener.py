"""Listens for trackers. The host only ever answers, so nothing is broadcast."""

import threading
import time
from contextlib import suppress

from kinesuit.link import udp
from kinesuit.link.events import Vector
from kinesuit.link.link import Link
from kinesuit.link.trackers.flock import Address, Flock
from kinesuit.link.trackers.packets import LARGEST_DATAGRAM
from kinesuit.link.trackers.places import SensorId, load_places

_PERIOD = 0.01


class TrackerLink(Link):
    """Its clock is the host's, from when it was opened. It is finished only once it is closed."""

    def __init__(self, address: Address) -> None:
        super().__init__()
        self._flock = Flock(load_places(), self._send)
        self._socket = udp.listen(
            address,
            "trackers",
            if_taken="Close SlimeVR's server, or the other Kinesuit.",
            otherwise="Give one of this computer's own addresses, and a port above 1023.",
        )
        self.address: Address = self._socket.getsockname()
        self._lock = threading.Lock()
        self._closing = False
        self._thread = threading.Thread(target=self._serve, name="listen for trackers", daemon=True)
        self._thread.start()

    def acceleration(self, sensor: str) -> Vector | None:
        """The newest that it sent: m/s² without gravity, in its firmware's own axes."""
        with self._lock:
            return self._flock.acceleration(sensor)

    def identities(self) -> dict[str, SensorId]:
        with self._lock:
            return self._flock.identities()

    @property
    def fault(self) -> str:
        if any(health.present for health in self._sensors.values()):
            return ""
        return f"Waiting for SlimeVR trackers or owoTrack on UDP port {self.address[1]}"

    @property
    def finished(self) -> bool:
        return not self._thread.is_alive()

    @property
    def bad_frames(self) -> int:
        return self._flock.dropped

    @property
    def lost_frames(self) -> int:
        return self._flock.lost

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._socket.close()

    def _send(self, datagram: bytes, address: Address) -> None:
        with suppress(OSError):  # one more way for a datagram to be lost
            self._socket.sendto(datagram, address)

    def _serve(self) -> None:
        origin, due = time.perf_counter(), 0.0
        while not self._closing:
            # Besides timeouts, Windows reports oversized datagrams and unreachable trackers here.
            with suppress(OSError):
                self._socket.settimeout(max(origin + due - time.perf_counter(), 0.001))
                data, address = self._socket.recvfrom(LARGEST_DATAGRAM + 1)
                with self._lock:
                    self._flock.receive(data, address, time.perf_counter() - origin)
            if (now := time.perf_counter() - origin) >= due:
                due = max(due + _PERIOD, now + _PERIOD / 2)
                with self._lock:
                    events, names = self._flock.tick(now), self._flock.identities()
                if events:
                    self.deliver(events, names)
