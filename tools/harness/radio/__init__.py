"""The node's firmware and the host's merger, joined by a simulated radio, in simulated time."""

import heapq
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from harness.radio.node import SimulatedNode
from kinesuit.link.events import Event
from kinesuit.link.merge.merger import Merger
from kinesuit.link.radio.switchboard import TICK_SECONDS, RadioTransport, Switchboard
from kinesuit.link.segments import STANDARD_SEGMENTS
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Decoder, Encoder
from kinesuit.link.wire.interpreter import Interpreter

KEY = bytes(range(32))
_LOOP_SECONDS = 0.002
_LARGEST_DRIFT = 200e-6  # five times what the boards' crystals are sold to keep within


@dataclass(frozen=True)
class Weather:
    """What happens to each datagram, in either direction. Times are seconds."""

    loss: float = 0.2
    shortest_delay: tuple[float, float] = (0.001, 0.003)
    """Each node's is drawn once from this range."""
    mean_jitter: float = 0.003
    held_share: float = 0.05
    held_for: tuple[float, float] = (0.01, 0.04)
    """Longer than a report's period, so these arrive out of order."""
    repeated_share: float = 0.01


class Air:
    def __init__(self, weather: Weather, seed: int, count: int = len(STANDARD_SEGMENTS)) -> None:
        self.now = 0.0
        self.weather = weather
        self.events: list[tuple[float, Event]] = []
        """What the merger gave, and when."""
        self.lines: dict[int, _HostEnd] = {}
        self._random = draw = random.Random(seed)
        self._agenda: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._merger = Merger()
        self._switchboard: Switchboard[int] = Switchboard(KEY, self._to_node, self._connected)
        self._delays = [draw.uniform(*weather.shortest_delay) for _ in range(count)]
        self.nodes = [
            SimulatedNode(
                index + 1,
                segment,
                KEY,
                lambda: self.now,
                partial(self._to_host, index),
                drift=_LARGEST_DRIFT * (2 * index / max(count - 1, 1) - 1),
                # Some of these clocks wrap within seconds.
                clock_start_us=2**32 - draw.randrange(20_000_000),
            )
            for index, segment in enumerate(STANDARD_SEGMENTS[:count])
        ]
        for node in self.nodes:
            self.at(draw.uniform(0, 0.3), partial(self._step, node))
        self.at(0, self._tick)

    def at(self, time: float, action: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (time, next(self._order), action))

    def run_until(self, time: float) -> None:
        while self._agenda[0][0] <= time:
            self.now, _, action = heapq.heappop(self._agenda)
            action()

    def _step(self, node: SimulatedNode) -> None:
        node.step()
        self.at(self.now + _LOOP_SECONDS * self._random.uniform(0.5, 1.5), partial(self._step, node))

    def _tick(self) -> None:
        self._switchboard.tick(self.now)
        self.events += ((self.now, event) for event in self._merger.tick(self.now))
        self.at(self.now + TICK_SECONDS, self._tick)

    def _carry(self, index: int, arrive: Callable[[], None]) -> None:
        weather, draw = self.weather, self._random
        for _ in range(1 + (draw.random() < weather.repeated_share)):
            if draw.random() >= weather.loss:
                delay = self._delays[index] + draw.expovariate(1) * weather.mean_jitter
                held = draw.uniform(*weather.held_for) if draw.random() < weather.held_share else 0
                self.at(self.now + delay + held, arrive)

    def _to_node(self, datagram: bytes, index: int) -> None:
        self._carry(index, partial(self.nodes[index].hear, datagram))

    def _to_host(self, index: int, datagram: bytes) -> None:
        self._carry(index, partial(self._hear, index, datagram))

    def _connected(self, transport: RadioTransport) -> None:
        end = self.lines[transport.node] = _HostEnd(transport)
        self.at(self.now, partial(end.send, messages.Hello(0)))

    def _hear(self, index: int, datagram: bytes) -> None:
        self._switchboard.receive(datagram, index, self.now)
        if end := self.lines.get(index + 1):
            merged = (
                self._merger.add(index, end.interpreter, events, self.now) if (events := end.take()) else []
            )
            self.events += ((self.now, event) for event in merged)


class _HostEnd:
    """What a `Device` does on its thread."""

    def __init__(self, transport: RadioTransport) -> None:
        self.transport = transport
        self.interpreter = Interpreter()
        self._decoder = Decoder()
        self._encoder = Encoder()

    def send(self, message: messages.Message) -> None:
        self.transport.write(self._encoder.encode([message]))

    def take(self) -> list[Event]:
        frames = self._decoder.feed(self.transport.read(0))
        return [event for frame in frames for event in self.interpreter.interpret(frame)]
