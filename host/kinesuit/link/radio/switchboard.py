"""Answers radio nodes' calls, and makes a transport of each conversation, whatever carries the datagrams."""

import queue
import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from kinesuit.link.radio.envelope import (
    HEADER,
    MAX_PIECE_SIZE,
    NONCE_SIZE,
    EnvelopeKind,
    RadioSession,
    unseal,
)
from kinesuit.link.transports import Transport

Address = TypeVar("Address")

TICK_SECONDS = 0.01
_KEEP_ALIVE_SECONDS = 0.2
_TALKING_SECONDS = 0.3
_REPEATS = 2
_KEPT_OFFERS = 8
_KEPT_HALVES = 16
_OUTDATED = (
    "Node {:08x} has older firmware, which does not encrypt. "
    "Plug it in and run `kinesuit flash`, which keeps its settings."
)


class RadioTransport(Transport):
    """One session with one node. Frames come out whole, in the order in which they arrive."""

    def __init__(self, node: int, session: RadioSession, send: Callable[[bytes], None]) -> None:
        self.name = f"node {node:08x}"
        self.node = node
        self.session = session
        self.ended = False
        self._send = send
        self._frames: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._halves: dict[int, bytes] = {}

    def take(self, counter: int, piece: bytes) -> None:
        starts, ends = piece.startswith(b"\0"), piece.endswith(b"\0")
        if starts and ends:
            self._frames.put(piece)
        elif starts or ends:
            first = counter if starts else counter - 1
            if (other := self._halves.pop(first, None)) is not None:
                self._frames.put(piece + other if starts else other + piece)
            else:
                self._halves[first] = piece
                _trim(self._halves, _KEPT_HALVES)

    def read(self, timeout: float = 0.1) -> bytes:
        with suppress(queue.Empty):
            return self._frames.get(block=not self.ended, timeout=timeout)
        if self.ended:
            raise EOFError
        return b""

    def write(self, data: bytes) -> None:
        if self.ended:
            raise OSError("its session has ended")
        for start in range(0, len(data), MAX_PIECE_SIZE):
            self._send(data[start : start + MAX_PIECE_SIZE])

    def interrupt(self) -> None:
        self.ended = True
        self._frames.put(b"")

    def close(self) -> None:
        self.interrupt()


class _Line(Generic[Address]):
    def __init__(self, transport: RadioTransport, address: Address, now: float) -> None:
        self.transport = transport
        self.address = address
        self.heard_at = self.kept_alive_at = now


class Switchboard(Generic[Address]):
    """Nothing is sent to, or kept for, a sender that does not hold the key."""

    def __init__(
        self,
        key: bytes,
        send: Callable[[bytes, Address], None],
        connected: Callable[[RadioTransport], object],
        refused: Callable[[str], object] = lambda _: None,
    ) -> None:
        self._refused = refused
        self._key = key
        self._send = send
        self._connected = connected
        self._lines: dict[int, _Line[Address]] = {}
        self._offers: dict[int, dict[bytes, RadioSession]] = {}
        self._repeats: deque[tuple[bytes, Address]] = deque(maxlen=64)
        self._lock = threading.Lock()

    def receive(self, datagram: bytes, address: Address, now: float) -> None:
        if len(datagram) < HEADER.size:
            return
        kind, node = HEADER.unpack_from(datagram)
        with self._lock:
            if kind == EnvelopeKind.CALL:
                self._answer(node, datagram, address, now)
            elif kind == EnvelopeKind.UNENCRYPTED_CALL:
                if unseal(self._key, datagram):
                    self._refused(_OUTDATED.format(node))
            else:
                self._listen(node, datagram, address, now)

    def tick(self, now: float) -> None:
        """Call every `TICK_SECONDS`. It sends little at a time, since a bridge's input buffer is small."""
        with self._lock:
            if self._repeats:
                self._send(*self._repeats.popleft())
            lines = (line for line in self._lines.values() if not line.transport.ended)
            line = min(lines, key=lambda line: line.kept_alive_at, default=None)
            if line and now - line.kept_alive_at >= _KEEP_ALIVE_SECONDS:
                line.kept_alive_at = now
                self._send(line.transport.session.wrap(b""), line.address)

    def close(self) -> None:
        with self._lock:
            for line in self._lines.values():
                line.transport.close()

    def _answer(self, node: int, call: bytes, address: Address, now: float) -> None:
        nonce = unseal(self._key, call)
        if nonce is None or len(nonce) != NONCE_SIZE:
            return
        if (line := self._line(node)) and now - line.heard_at < _TALKING_SECONDS:
            return  # it has only missed some keep-alives, or this call is a replay
        # A call may be a replay, so it is only an offer until the node speaks under the new key.
        offers = self._offers.setdefault(node, {})
        if nonce not in offers:
            offers[nonce] = RadioSession(self._key, node, nonce + secrets.token_bytes(NONCE_SIZE))
            _trim(offers, _KEPT_OFFERS)
        self._send(offers[nonce].answer, address)

    def _listen(self, node: int, datagram: bytes, address: Address, now: float) -> None:
        if (line := self._line(node)) and (found := line.transport.session.unwrap(datagram)):
            if found[0] == line.transport.session.newest:
                line.address, line.heard_at = address, now
            line.transport.take(*found)
            return
        for session in self._offers.get(node, {}).values():
            if found := session.unwrap(datagram):
                del self._offers[node]
                if line:
                    line.transport.close()
                self._open_line(node, session, address, now).take(*found)
                return

    def _open_line(self, node: int, session: RadioSession, address: Address, now: float) -> RadioTransport:
        def send(piece: bytes) -> None:
            with self._lock:
                datagram = session.wrap(piece)
                self._send(datagram, line.address)
                self._repeats += [(datagram, line.address)] * _REPEATS

        self._lines[node] = line = _Line(RadioTransport(node, session, send), address, now)
        self._connected(line.transport)
        return line.transport

    def _line(self, node: int) -> _Line[Address] | None:
        line = self._lines.get(node)
        return line if line and not line.transport.ended else None


def _trim(entries: dict[Any, Any], size: int) -> None:
    while len(entries) > size:
        del entries[next(iter(entries))]
