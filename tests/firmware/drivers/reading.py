"""What the firmware said of chips that feel `telling_the_time`."""

import numpy as np

from harness.bus import telling_the_time, time_error
from kinesuit import Health, RawSample
from kinesuit.link.wire.messages import Counters, Hello
from kinesuit.sim.chips.icm42688 import Icm42688, Icm42688v
from kinesuit.sim.chips.icm45686 import Icm45605, Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dso, Lsm6dsr, Lsm6dsv, Lsm6dsv32x
from kinesuit.sim.chips.mpu import Mpu6050, Mpu6500, Mpu9250, Mpu9255, MpuClone, OtherMpuClone
from kinesuit.sim.chips.wiring import WiredSuit
from tests.firmware.bench import of_type

IMUS = [Icm45686, Lsm6dsv, Lsm6dsr, Mpu6050, Mpu6500, Mpu9250, Mpu9255]
IMUS += [Icm45605, Icm42688, Icm42688v, Lsm6dso, Lsm6dsv32x, MpuClone, OtherMpuClone]
FAMILIES = [Icm45686, Lsm6dsv, Lsm6dsr, Mpu9250, Icm42688]
FELT = telling_the_time(0)


def chip_name(kind):
    names = {Icm42688v: "icm42688", MpuClone: "mpu_clone", OtherMpuClone: "mpu_clone"}
    return names.get(kind, kind.__name__.lower())


def suit_of(kinds, **options):
    return WiredSuit({number: (kind, telling_the_time) for number, kind in kinds.items()}, **options)


def samples_of(events, number=0):
    return [sample for sample in of_type(RawSample, events) if sample.sensor == f"sensor_{number}"]


def true_steps(samples):
    """Seconds between the moments at which the chip really took them."""
    return np.diff([sample.time - time_error(sample) for sample in samples])


def worst_time_error(samples):
    return max(abs(time_error(sample)) for sample in samples)


def assert_sound(samples):
    """Each is what the chip felt, to within a count, and none is repeated."""
    assert len(samples) > 1
    readings = np.array([(*sample.gyro[1:], *sample.accel) for sample in samples])
    assert np.abs(readings - FELT[1:6]).max() < 0.003
    assert true_steps(samples).min() > 0.001
    assert np.diff([sample.time for sample in samples]).min() > 0


def assert_unbroken(samples):
    assert_sound(samples)
    assert np.ptp(true_steps(samples)) < 0.0002


def ask(watch):
    """Each sensor's health by number, and the counters. Other events of that moment are passed over."""
    watch.send(Hello(0))
    events = watch.run(0.03)
    health = {int(h.sensor.removeprefix("sensor_")): h for h in of_type(Health, events)}
    return health, of_type(Counters, watch.replies)[0]


def present(watch):
    return {number: health.chip for number, health in ask(watch)[0].items() if health.present}


def comings_and_goings(events, number=0):
    states = [h.present for h in of_type(Health, events) if h.sensor == f"sensor_{number}"]
    return [state for index, state in enumerate(states) if index == 0 or state != states[index - 1]]
