"""One link over however many boards, which may come and go."""

import logging
import threading
import time
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from kinesuit.errors import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.events import Event
from kinesuit.link.link import Link
from kinesuit.link.merge.connection import Connection, Standing
from kinesuit.link.merge.merger import Merger
from kinesuit.link.radio.bridge import Bridge
from kinesuit.link.settings import DEFAULTS, Settings, to_wire
from kinesuit.link.transports import Transport
from kinesuit.link.wire import messages

_TICK_SECONDS = 0.05
_LISTEN_SECONDS = 8.0
"""Opening its port may restart an ESP32, which then takes seconds to speak."""
_GONE_SECONDS = 5.0
_TAKE_OVER_SECONDS = 0.6


class MergedLink(Link):
    """Its clock is the host's, from when it was opened. It is finished only once it is closed."""

    def __init__(self, settings: Settings) -> None:
        to_wire(settings)
        super().__init__()
        self.resources = ExitStack()
        """Whatever finds transports for the link, to be closed with it."""
        self.connections: list[Connection] = []
        # A board keeps what the last program set, such as `doctor`'s raw samples, until its power is cut.
        self._settings = {**DEFAULTS, **{n: value for n, value in settings.items() if value is not None}}
        self._lock = threading.Condition()
        """Guards the merger and the connections, and tells of each that ends."""
        self._merger = Merger()
        self._claims: dict[Hashable, Connection] = {}
        """The members, and those that are being made ready."""
        self._members: dict[Hashable, Connection] = {}
        self._past_bad_frames = self._past_lost_frames = 0
        self._last_loss = ""
        self._origin = time.perf_counter()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_time, name="notice silent boards", daemon=True).start()

    def offer(self, transport: Transport, unknown: bool = False) -> Connection:
        """Take in a device, without waiting. An `unknown` one is sent nothing until it has sent a frame."""
        connection = Connection(transport, unknown, self._merge)
        with self._lock:
            self.connections = [*self.connections, connection]
        threading.Thread(target=self._attend, args=[connection], name=transport.name, daemon=True).start()
        return connection

    def refuse(self, reason: str) -> None:
        """It is logged too, since the rest of a suit may be working and hide it."""
        if reason not in self.refusals:
            self.refusals = [*self.refusals, reason]
            logging.getLogger("kinesuit").warning(reason)

    @property
    def label(self) -> str:
        names = [connection.device.transport.name for connection in self._joined()]
        return f"Suit on {names[0]}" if len(names) == 1 else "Suit"

    @property
    def fault(self) -> str:
        joined = self._joined()
        faults = [connection.device.fault for connection in joined if not connection.is_bridge]
        if self.finished or not all(faults):
            return ""
        if faults:
            return faults[0]
        if self.refusals and not any(connection.device.fault for connection in joined):
            return self.refusals[0]
        if joined:
            return joined[0].device.fault or "The bridge hears no node. Switch the nodes on."
        return f"{self._last_loss or 'No board is connected'}. Waiting for it."

    @property
    def finished(self) -> bool:
        return self._closed.is_set()

    @property
    def bad_frames(self) -> int:
        with self._lock:
            return self._past_bad_frames + sum(c.device.decoder.bad_frames for c in self._joined())

    @property
    def lost_frames(self) -> int:
        with self._lock:
            return self._past_lost_frames + sum(c.lost_frames for c in self._joined() if not c.is_bridge)

    def close(self) -> None:
        self._closed.set()
        self.resources.close()
        with self._lock:  # a bridge has a last word to say
            self._lock.wait_for(lambda: not any(c.is_bridge for c in self.connections), 1)
        for connection in self.connections:
            connection.device.close()

    def _joined(self) -> list[Connection]:
        return [connection for connection in self.connections if connection.stage is Standing.JOINED]

    def devices(self) -> list[Device]:
        with self._lock:
            return [connection.device for connection in self._members.values()]

    def locate(self, sensor: str) -> tuple[Device, int]:
        with self._lock:
            key, number = self._merger.roster.places.get(sensor, (None, 0))
            if key not in self._members:
                raise KinesuitError(f"The sensor {sensor} is not connected.")
            return self._members[key].device, number

    def configure(self, **settings: str | int | None) -> None:
        """A device that is away, or goes away meanwhile, gets the settings when it is back."""
        to_wire(settings)
        if self.finished:
            raise KinesuitError("The link is closed")
        self._settings = self._settings | {n: value for n, value in settings.items() if value is not None}

        def configure(device: Device) -> None:
            try:
                device.configure(settings)
            except KinesuitError:
                if not device.ended:
                    raise

        with ThreadPoolExecutor(messages.MAX_SENSORS) as pool:
            list(pool.map(configure, [device for device in self.devices() if not device.fault]))

    def _attend(self, connection: Connection) -> None:
        device = connection.device
        try:
            if connection.stage is Standing.LISTENING and not device.wait_for(
                lambda: device.heard or self.finished, _LISTEN_SECONDS
            ):
                raise KinesuitError(f"{device.transport.name} is silent. Is Kinesuit's firmware on it?")
            if not self.finished:
                connection.stage = Standing.GREETING
                self._serve(connection, device.hello())
            connection.problem = device.fault
        except KinesuitError as error:
            connection.problem = str(error)
        finally:
            self._part(connection)

    def _serve(self, connection: Connection, identity: messages.Identity) -> None:
        device = connection.device

        def wanted() -> bool:
            return not (self.finished or device.ended or device.silent_seconds > _GONE_SECONDS)

        if identity.capabilities & messages.Capability.BRIDGE:
            bridge = Bridge(device, self.offer, self.refuse)
            connection.is_bridge, connection.stage = True, Standing.JOINED
            bridge.serve(wanted)
            return
        connection.key = identity.device or connection.key
        while wanted() and not self._admit(connection, identity):
            connection.stage = Standing.STANDING_BY
            self._closed.wait(_TICK_SECONDS)
        while wanted():
            self._keep_settings(connection)
            self._closed.wait(_TICK_SECONDS)

    def _keep_settings(self, connection: Connection) -> None:
        """Sends them if they have changed, or if the device has restarted and so forgotten them."""
        state = connection.device.interpreter.clock.restarts, self._settings
        if connection.applied != state:
            connection.device.configure(state[1])
            connection.applied = state

    def _admit(self, connection: Connection, identity: messages.Identity) -> bool:
        """False while the same node is being heard another way."""
        with self._lock:
            earlier = self._claims.get(connection.key)
            if earlier and earlier.device.silent_seconds < _TAKE_OVER_SECONDS:
                return False
            self._claims[connection.key] = connection
        if earlier:
            earlier.device.close()
        if identity.injecting:  # left so by a host that was killed
            connection.device.command(messages.Reset, messages.ResetKind.STORED)
        self._keep_settings(connection)
        with self._lock:
            self._members[connection.key] = connection
        connection.device.hello()  # for each sensor's Health
        connection.stage = Standing.JOINED
        return True

    def _part(self, connection: Connection) -> None:
        connection.device.close()
        with self._lock:
            for holders in (self._claims, self._members):
                if holders.get(connection.key) is connection:
                    del holders[connection.key]
            if connection.stage is Standing.JOINED:
                self._last_loss = connection.problem.rstrip(".")
                self._past_bad_frames += connection.device.decoder.bad_frames
                self._past_lost_frames += 0 if connection.is_bridge else connection.lost_frames
            connection.stage = Standing.OVER
            self.connections = [other for other in self.connections if other is not connection]
            self._lock.notify_all()

    def _merge(self, connection: Connection, events: list[Event]) -> None:
        with self._lock:
            if self._members.get(connection.key) is connection:
                now = time.perf_counter() - self._origin
                if merged := self._merger.add(connection.key, connection.device.interpreter, events, now):
                    self.deliver(merged, self._merger.roster.places)

    def _keep_time(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            with self._lock:
                if merged := self._merger.tick(time.perf_counter() - self._origin):
                    self.deliver(merged, self._merger.roster.places)
