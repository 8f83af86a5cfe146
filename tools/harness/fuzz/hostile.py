"""Frames and stored settings whose checksums are right and whose values are not."""

import math
import re
import struct
import zlib
from collections.abc import Iterator
from random import Random

from harness.fuzz.damage import seal
from kinesuit.link.wire import messages as m

_FLOATS = (math.nan, math.inf, 3.4e38, 1e19, 1e-19, 1e-45, 0.0, 0.1, 1.0, 9.81, 34.9, 288, 499, 1999, 4999)
_WORDS = (
    0,
    1,
    2,
    3,
    15,
    16,
    24,
    25,
    100,
    101,
    255,
    1000,
    1001,
    2**15,
    2**16 - 1,
    2**31 - 1,
    2**31,
    2**32 - 1,
)
_STEPS_US = (0, 1, -1, 1000, 249_999, 250_001, -250_001, 2_000_000, 600_000_000, 2**31 - 1, 2**31)
_MOST_BYTES = 239


class Hostile:
    """Mostly well-formed, so as to reach deep, with a share of the values at or past their limits."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._now_us = 0
        self._wildness = 0.1
        self._readings = [0.0, 0.0, 0.0, 0.0, 0.0, 9.81, 0.0, 20.0, -40.0]

    def commands(self, count: int) -> Iterator[bytes]:
        """For a device: samples, with every kind of command among them."""
        random = self._random
        for number in range(count):
            if number % 200 == 0:
                self._wildness = random.choice((0.001, 0.02, 0.3))
                worn = (m.Configure(0, m.Setting.SEGMENT, n, n + 1) for n in range(3))
                limits = {
                    m.Setting.FILTER: 2,
                    m.Setting.DETECTOR: 4,
                    m.Setting.AVERAGE_WINDOW: 3,
                    m.Setting.RAW: 2,
                }
                choices = [
                    m.Configure(0, setting, 0, random.randrange(end)) for setting, end in limits.items()
                ]
                yield self._frame([*map(_packed, (m.Inject(0, self._now_us), *worn, *choices))])
            elif random.random() < self._wildness + 0.02:
                yield self._frame([self._command() for _ in range(random.choice((1, 1, 1, 3, 119)))])
            else:
                yield self._instant()

    def samples(self, count: int) -> Iterator[bytes]:
        """For a device that is injecting: samples alone."""
        return (self._instant() for _ in range(count))

    def reports(self, count: int) -> Iterator[bytes]:
        """For a host: orientations, with every other kind of message among them."""
        random = self._random
        for number in range(count):
            if number % 200 == 0:
                self._wildness = random.choice((0.001, 0.02, 0.3))
                yield self._frame([_packed(m.Health(n, n, 2, 1, 100, 0)) for n in range(m.MAX_SENSORS)])
                continue
            self._tick()
            # Codes at the ends and the middle of their range give exact right angles and half turns.
            codes = [
                random.choice((0, 599, 2047, 2047, 3495, 4094, random.randrange(4096))) for _ in range(48)
            ]
            bits = (a | b << 12 | c << 24 | random.getrandbits(4) << 36 for a, b, c in _threes(codes))
            mask = self._word(16) if self._wild() else 0xFFFF
            tail = b"".join(packed.to_bytes(5, "little") for packed in bits)
            others = [self._any_message() for _ in range(3) if self._wild()]
            yield self._frame([*others, self._spoil(_packed(m.Orientations(mask, tail)))])

    def stored_copy(self) -> bytes:
        random = self._random
        self._wildness = random.choice((0.02, 0.3))
        body = b"".join(self._command() for _ in range(random.choice((0, 3, 40))))[:2037]
        size = self._word(16) if self._wild() else len(body)
        copy = struct.pack("<BIH", self._word(8) if self._wild() else 1, self._word(32), size) + body
        copy += zlib.crc32(copy).to_bytes(4, "little")
        return copy[: random.randrange(len(copy))] if self._wild() else copy

    def _wild(self) -> bool:
        return self._random.random() < self._wildness

    def _word(self, bits: int) -> int:
        random = self._random
        return random.choice((*_WORDS, random.randrange(8), random.getrandbits(bits))) % (1 << bits)

    def _float(self) -> float:
        return self._random.choice(_FLOATS) * self._random.choice((1, -1))

    def _tick(self) -> None:
        self._now_us = (self._now_us + (self._random.choice(_STEPS_US) if self._wild() else 10_000)) % 2**32

    def _instant(self) -> bytes:
        """Odd readings are held for a while, as a filter that has settled on one is a case of its own."""
        random, readings = self._random, self._readings
        self._tick()
        at = random.choice((0, 3, 6))
        if self._wild():
            axis = [0.0, 0.0, 0.0] if random.random() < 0.5 else [self._float() for _ in range(3)]
            axis[random.randrange(3)] = self._float()
            readings[at : at + 3] = axis
        elif random.random() < 0.1:
            readings[at : at + 3] = [0.0, 0.0, 0.0, 0.0, 0.0, 9.81, 0.0, 20.0, -40.0][at : at + 3]
        elif random.random() < 0.02:
            readings[3:6] = [0.0, 0.0, random.choice((-9.81, 0.0, 25.0))]  # upside down, in flight, pushing
        sensors = [0, 1, self._word(8) if self._wild() else 2]
        payloads = (m.Sample.LAYOUT.pack(sensor, sensor != 1, self._now_us, *readings) for sensor in sensors)
        samples = [self._spoil(bytes((m.Sample.ID, len(payload))) + payload) for payload in payloads]
        return self._frame([*samples, _packed(m.Advance(self._word(32) if self._wild() else self._now_us))])

    def _command(self) -> bytes:
        random = self._random
        match random.randrange(4):
            case 0:
                return _packed(
                    m.Configure(self._word(16), random.randrange(9), self._word(8), self._word(32))
                )
            case 1:  # the edges of what is plausible, which a matrix with no inverse is among
                row = [random.choice((0.125, 1.0, 10.0))] * 3
                scale = [random.choice((0.5, 1.0, 2.0))] * 3
                values = [0.5, 0, 0, 0, 0, random.choice((0, 9.75)), *scale, 0, 20, -40, *row * 3]
                values = [self._float() if self._wild() else value for value in values]
                payload = m.Calibration.LAYOUT.pack(0, random.randrange(3), *values)
                return bytes((m.Calibration.ID, len(payload))) + payload
        return self._any_message()

    def _any_message(self) -> bytes:
        """Filled in from its layout, so that a message added to the protocol is covered too."""
        kind = self._random.choice([*m.BY_ID.values()])
        payload = b""
        for times, code in _fields(kind.LAYOUT.format):
            for _ in range(times):
                value = self._float() if code == "f" else self._word(8 * struct.calcsize(code))
                payload += struct.pack(f"<{code}", value)
        return self._spoil(bytes((kind.ID, len(payload))) + payload)

    def _spoil(self, message: bytes) -> bytes:
        """Now and then, another type, or a length that is short, long or false."""
        random = self._random
        if not self._wild() or random.random() < 0.7:
            return message
        payload = (message[2:] + random.randbytes(8))[: random.randrange(len(message) + 6)]
        kind = random.choice((message[0], message[0], random.randrange(256)))
        return bytes((kind, random.choice((len(payload), len(payload), 255)))) + payload

    def _frame(self, messages: list[bytes]) -> bytes:
        header = struct.pack("<BHI", m.VERSION, self._word(16), self._now_us)
        return seal(header + b"".join(messages)[:_MOST_BYTES])


def _packed(message: m.Message) -> bytes:
    return bytes((message.ID, len(payload := message.pack()))) + payload


def _threes(values: list[int]) -> Iterator[tuple[int, int, int]]:
    return zip(values[::3], values[1::3], values[2::3], strict=True)


def _fields(layout: str) -> list[tuple[int, str]]:
    return [(int(times or 1), code) for times, code in re.findall(r"(\d*)([BHIf])", layout)]
