"""Gathers messages into frames, and queues the frames until the host takes them."""

from core.board import Board
from core.framing import MAX_MESSAGES_SIZE, FrameWriter
from core.sample import CLOCK_MASK, HALF_LAP_US, elapsed_us

_QUEUE_SIZE = 4096
_CONGESTED_SIZE = 768
_HEARTBEAT_US = 250_000


class Outbox:
    def __init__(self, board: Board) -> None:
        self.lossless = False
        self.dropped_frames = 0
        self._board = board
        self._ticks = self._laps = 0  # the frames' time: its low 30 bits, and its top two
        self._frame = FrameWriter()
        self._queue: list[bytes] = []
        self._queued = 0
        self._sequence = 0
        self._last_frame_us = board.now_us()

    def set_time(self, time_us: int, afresh: bool = False) -> None:
        """Stamps the frames from here on, the open one included. An injected time is taken whole."""
        ticks = time_us & CLOCK_MASK
        if afresh or self.lossless:
            self._laps = time_us >> 30 & 3
        elif self._ticks - ticks > HALF_LAP_US:
            self._laps = (self._laps + 1) & 3
        self._ticks = ticks

    def wire_time(self, time_us: int) -> int:
        """A recent time, with all of the 32 bits that messages have."""
        if self.lossless:
            return time_us
        return ((self._laps << 30 | self._ticks) + elapsed_us(self._ticks, time_us)) & 0xFFFFFFFF

    # When the host falls behind, live telemetry is dropped, since old poses are no use. An injecting host is
    # made to wait instead, so that it loses nothing.
    def sheds_telemetry(self) -> bool:
        return self._queued > _CONGESTED_SIZE and not self.lossless

    def holds_input(self) -> bool:
        return self._queued > _CONGESTED_SIZE and self.lossless

    def is_empty(self) -> bool:
        return not self._queue

    def add(self, message: bytes | bytearray) -> None:
        """Any bytes past the length that the message states are left."""
        size = 2 + message[1]
        if self._frame.size + size > MAX_MESSAGES_SIZE:
            self._queue_frame()
        self._frame.add(message, size)

    def close_frame(self) -> None:
        if self._frame.size:
            self._queue_frame()

    def drop_frame(self) -> None:
        self._sequence = (self._sequence + 1) & 0xFFFF
        self.dropped_frames += 1

    def send_heartbeat_if_quiet(self) -> None:
        if not self._queue and (self._board.now_us() - self._last_frame_us) & CLOCK_MASK >= _HEARTBEAT_US:
            self._queue_frame()

    def flush(self) -> None:
        queue = self._queue
        while queue:
            sent = self._board.write(queue[0])
            self._queued -= sent
            if sent < len(queue[0]):
                queue[0] = queue[0][sent:]
                return
            queue.pop(0)

    def _queue_frame(self) -> None:
        frame = self._frame.finish(self._sequence, self._ticks, self._laps)
        if self._queued + len(frame) <= _QUEUE_SIZE:
            self._queue.append(frame)
            self._queued += len(frame)
            self._sequence = (self._sequence + 1) & 0xFFFF
        else:
            self.drop_frame()
        self._last_frame_us = self._board.now_us()
        if self._queued > _CONGESTED_SIZE:
            self.flush()
