"""The real drivers on modelled chips, watched from the host's end, in simulated time."""

from collections.abc import Sequence

import numpy as np

from kinesuit.link.events import Event, Health, Orientations, RawSample
from kinesuit.link.wire import messages
from kinesuit.link.wire.framing import Decoder, Encoder
from kinesuit.link.wire.interpreter import Interpreter
from kinesuit.sim.chips.chip import Chip
from kinesuit.sim.chips.mpu import Mpu9250
from kinesuit.sim.chips.rig import Rig
from kinesuit.sim.chips.wiring import WiredSuit

_SENSORS = 10
_SETTLING_SECONDS = 5
_RAMP = 50  # rad/s a second


def telling_the_time(seconds: float) -> Sequence[float]:
    """A signal whose gyro X is the time within the second, so that each sample says when it was taken."""
    return ((seconds % 1 - 0.5) * _RAMP, 0.5, -0.25, 1.0, -2.0, 9.5, 20.0, -10.0, -40.0)


def time_error(sample: RawSample) -> float:
    """Seconds by which a sample of `telling_the_time` is stamped too late."""
    return (sample.time - sample.gyro[0] / _RAMP) % 1 - 0.5


def calibrated_field(sensor: int) -> messages.Calibration:
    """What `kinesuit setup` would find of the modelled QMC6309."""
    turn = (0, 1, 0, 1, 0, 0, 0, 0, -1)
    return messages.Calibration(0, sensor, (0, 0, 0), (0, 0, 0), (1, 1, 1), (0.01, 0, 0), turn)


class Watch:
    """The host's end of a rig, without threads."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.replies: list[messages.Message] = []
        self._encoder, self._decoder, self._interpreter = Encoder(), Decoder(), Interpreter()

    def send(self, *commands: messages.Message) -> None:
        self.rig.write(self._encoder.encode(commands))

    def run(self, seconds: float) -> list[Event]:
        frames = list(self._decoder.feed(self.rig.run(seconds)))
        self.replies = [message for frame in frames for message in frame.messages]
        return [event for frame in frames for event in self._interpreter.interpret(frame)]


def measure_suit(
    kind: type[Chip], seconds: float, settling: float = _SETTLING_SECONDS, qmc6309: bool = False
) -> dict[str, float]:
    sensors = dict.fromkeys(range(_SENSORS), (kind, telling_the_time))
    suit = WiredSuit(sensors, lis2mdl=kind is not Mpu9250 and not qmc6309, qmc6309=qmc6309)
    with Rig("hub", [suit.bus]) as rig:
        watch = Watch(rig)
        watch.send(messages.Configure(0, messages.Setting.RAW, 0, 1))
        watch.send(*map(calibrated_field, sensors if qmc6309 else ()))
        watch.run(settling)
        start, bus_time = rig.now, rig.bus_time
        events = watch.run(seconds)
        elapsed, bus_time = (rig.now - start) / 1e6, (rig.bus_time - bus_time) / 1e6
    samples = [event for event in events if isinstance(event, RawSample)]
    health = {event.sensor: event for event in events if isinstance(event, Health)}
    reports = len({event.time for event in events if isinstance(event, Orientations)})
    errors = np.abs([time_error(sample) for sample in samples]) * 1000
    return {
        "sensors": sum(state.present for state in health.values()),
        "magnetometers": sum(state.magnetometer for state in health.values()),
        "reports_hz": reports / elapsed,
        "samples_hz": len(samples) / elapsed / _SENSORS,
        "lost_samples": sum(state.lost_samples for state in health.values()),
        "bus_share": bus_time / elapsed,
        "round_ms": bus_time / reports * 1000,
        "time_error_p95_ms": float(np.percentile(errors, 95)),
        "time_error_worst_ms": float(errors.max()),
    }
