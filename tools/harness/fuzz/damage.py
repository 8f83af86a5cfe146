"""Real traffic in both directions, and what a bad cable does to it."""

import functools
import zlib
from collections.abc import Iterator, Sequence
from random import Random

from cobs import cobs

from kinesuit.link.firmware.replay import run_feed
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Encoder
from kinesuit.motion.body import guided_movement
from kinesuit.sim.wearer import VirtualSuit

_SECONDS = 1.0


@functools.cache
def real_frames() -> tuple[list[bytes], list[bytes]]:
    """What a host sends to a ten-sensor suit, and what the suit sends back, without the zeros between."""
    recording = VirtualSuit().record(guided_movement())
    recording = recording.where(recording.times < recording.times[0] + _SECONDS)
    answers = bytearray()
    run_feed(recording.feed(), "hub", {}, lambda _: None, answers.extend)
    # Heartbeats depend on the speed of the machine, and a seed should give the same stream on any.
    heard = [body for piece in _pieces(answers) if (body := cobs.decode(piece)[3:-4])[4:5] in (b"\1", b"\2")]
    reports = [seal(b"\1" + number.to_bytes(2, "little") + body) for number, body in enumerate(heard)]

    encoder, identity = Encoder(), (1, 0, 0, 0, 1, 0, 0, 0, 1)
    batches: list[list[m.Message]] = [[m.Inject(1, 0)], [m.Hello(2)], [m.Store(3)], [m.Calibrate(4, 1023)]]
    for number in range(len(recording.sensors)):
        batches.append([m.Configure(5, m.Setting.SEGMENT, number, number + 1)])
        batches.append([m.Calibration(6, number, (0, 0, 0), (0, 0, 0), (1, 1, 1), (0, 0, 0), identity)])
    for instant in recording.instants():
        now_us = round(instant[0].time * 1e6)
        samples = [
            m.Sample(n, 1, now_us, s.gyro, s.accel, s.field or (0, 0, 0)) for n, s in enumerate(instant)
        ]
        batches.append([*samples, m.Advance(now_us)])
    return _pieces(b"".join(map(encoder.encode, batches))), reports


def seal(body: bytes) -> bytes:
    """A frame with a right checksum, whatever it holds."""
    return bytes(cobs.encode(body + zlib.crc32(body).to_bytes(4, "little")))


def stream_of(frames: Iterator[bytes] | Sequence[bytes]) -> bytes:
    return b"\0" + b"\0\0".join(frames) + b"\0"


def corrupted(frames: Sequence[bytes], count: int, random: Random) -> Iterator[bytes]:
    """Frames that were damaged on the wire. None holds a whole sound frame, so none should be accepted."""
    sound = set(frames)
    while count:
        frame = damage(random.choice(frames), random.choice(frames), random)
        if any(frame) and sound.isdisjoint(frame.split(b"\0")):
            count -= 1
            yield frame


def resealed(frames: Sequence[bytes], count: int, random: Random) -> Iterator[bytes]:
    """The frames in order, damaged before the checksum was made: the worst that could get past one."""
    bodies = [cobs.decode(frame)[:-4] for frame in frames]
    for number in range(count):
        body = bodies[number % len(bodies)]
        yield seal(b"\1" + damage(body[1:], random.choice(bodies), random)[:245].ljust(6, b"\0"))


def damage(data: bytes, other: bytes, random: Random) -> bytes:
    """Flip bits, overwrite a run, drop one, insert one, repeat one, cut short, or run on into `other`."""
    at, size = random.randrange(len(data)), random.choice((1, 1, 2, 4, 8, 32, 300))
    match random.randrange(7):
        case 0:
            flipped = bytearray(data)
            for _ in range(random.randint(1, 8)):
                flipped[random.randrange(len(data))] ^= 1 << random.randrange(8)
            return bytes(flipped)
        case 1:
            run = random.choice((random.randbytes(size), b"\xff" * size, bytes(size)))
            return (data[:at] + run + data[at + size :])[: len(data)]
        case 2:
            return data[:at] + data[at + size :]
        case 3:
            return data[:at] + random.randbytes(size) + data[at:]
        case 4:
            return data[: at + size] + data[at:]
        case 5:
            return data[:at]
    return data[:at] + other[random.randrange(len(other)) :]


def _pieces(stream: bytes | bytearray) -> list[bytes]:
    return [bytes(piece) for piece in stream.split(b"\0") if piece]
