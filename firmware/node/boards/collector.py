"""Collects garbage just after a report has gone, where MicroPython would do it in the middle of one."""

import gc

from core import messages

# Nearly all that each has beside its radio. Using no more, where there is SPIRAM, keeps each pause short.
_ESP32_BYTES, _ESP32S3_BYTES, _PICO_BYTES = 110_000, 126_000, 300_000
_LEAST_ROOM_BYTES = 16_000
_FIRST_AREA_BYTES = 66_000
_FIRST_TURNS = 4
_ROUNDS_A_MEASURE = 16  # since measuring walks the whole heap


class Collector:
    def __init__(self, kind: int) -> None:
        """Make it once everything is loaded."""
        self._heap_bytes = _ESP32S3_BYTES if kind == messages.BOARD_ESP32S3 else _ESP32_BYTES
        if kind == messages.BOARD_PICO2W:
            self._heap_bytes = _PICO_BYTES
        gc.threshold(-1)
        gc.collect()
        # An ESP32's heap grows past its first area only once that is full of live objects, and shrinks again
        # unless one stays in the second.
        filler = []
        while gc.mem_alloc() < _FIRST_AREA_BYTES:
            filler.append(bytearray(512))
        self._anchor = filler[-1:]
        self._turns = self._left = _FIRST_TURNS  # from one collection to the next
        self._until_measure = self._live = 0
        self._turn_bytes = 0

    def note_work(self) -> None:
        self._left -= 1
        if self._live and self._left == self._turns // 4:
            self._plan()
        if self._left > 0:
            return
        gc.collect()
        self._until_measure -= 1
        if self._until_measure < 0:
            self._live, self._until_measure = gc.mem_alloc(), _ROUNDS_A_MEASURE
        self._left = self._turns

    def _plan(self) -> None:
        """Before the round's end, so that MicroPython has not had to collect by itself."""
        made = (gc.mem_alloc() - self._live) // (self._turns - self._left)
        if made <= 0:
            self._turns = max(self._turns // 2, 2)
        else:
            # Some turns make far more than others.
            self._turn_bytes = (3 * self._turn_bytes + made) // 4 if self._turn_bytes else made
            self._turns = max(max(self._heap_bytes - self._live, _LEAST_ROOM_BYTES) // self._turn_bytes, 2)
        self._live = 0
