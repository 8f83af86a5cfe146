"""One seeded round of each kind of damage."""

from random import Random

from harness.fuzz import firmware as device
from harness.fuzz.damage import corrupted, real_frames, resealed, stream_of
from harness.fuzz.host import run_host
from harness.fuzz.hostile import Hostile
from kinesuit.link.wire import messages as m


def past_the_checksum(seed: int, count: int, firmwares: tuple[str, ...] = device.FIRMWARES) -> dict[str, int]:
    """Of `count` corrupted frames, how many each decoder took for sound."""
    commands, reports = (stream_of(corrupted(frames, count, Random(seed))) for frames in real_frames())
    passed = {"host": run_host(reports).sound_frames, "header": device.run_header(reports)[0]}
    # Damage can split a frame. A device counts the pieces that it refused, and so it took the rest.
    pieces = sum(map(bool, commands.split(b"\0")))
    for firmware in firmwares:
        sent = device.messages_in(device.run_firmware(firmware, device.receive(commands)))
        passed[firmware] = pieces - [one for one in sent if isinstance(one, m.Counters)][-1].bad_frames
    return passed


def device_script(seed: int, count: int, copies: int) -> bytes:
    hostile = Hostile(random := Random(seed))
    script = device.plug_in(seed % 3) + device.receive(stream_of(resealed(real_frames()[0], count, random)))
    script += device.receive(stream_of(hostile.commands(count)))
    for number in range(copies):
        script += device.store(number % 2, hostile.stored_copy())
        script += device.receive(stream_of(hostile.commands(4))) + device.send(m.Store(1))
    return script


def host_stream(seed: int, count: int) -> bytes:
    random = Random(seed)
    return stream_of([*resealed(real_frames()[1], count, random), *Hostile(random).reports(count)])
