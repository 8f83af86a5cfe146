"""The hub's drivers and the node's are written twice, and must do the same thing."""

import functools

import pytest

from harness.bus import Watch, calibrated_field, telling_the_time
from kinesuit import RawSample
from kinesuit.link.wire.messages import Configure, Setting
from kinesuit.sim.chips.bus import I2cBus
from kinesuit.sim.chips.magnetometers import Qmc6309
from kinesuit.sim.chips.mpu import Mpu6050
from kinesuit.sim.chips.rig import Rig
from tests.firmware.bench import TOOLS, of_type
from tests.firmware.drivers.reading import IMUS, suit_of


class Stranger(Mpu6050):
    ID = 0


class LoggedBus(I2cBus):
    def __init__(self, devices):
        super().__init__(devices)
        self.log = []

    def transfer(self, *request):
        self.log.append(request)
        return super().transfer(*request)


@functools.cache
def eventful_run(firmware, half):
    suit = suit_of(dict(enumerate(IMUS[half::2])), lis2mdl=True)
    for number in range(7):
        suit.imus[number].behind = Qmc6309(telling_the_time)
    suit.switch.channels[7].append(Stranger(telling_the_time))
    bus = LoggedBus(suit.bus.devices)
    with Rig(firmware, [bus]) as rig:
        watch = Watch(rig)
        watch.send(Configure(0, Setting.RAW, 0, 1), *(calibrated_field(number) for number in range(7)))
        events = watch.run(1.2)
        suit.imus[2].holds_sda = True
        suit.imus[1].plug_in(rig.now)
        events += watch.run(0.5)
        rig.now += 450_000
        events += watch.run(0.2)
    return bus.log, of_type(RawSample, events)


@pytest.mark.parametrize("half", [0, 1])
@pytest.mark.parametrize("twin", ["m7", "node", "node-cpython"])
def test_every_firmware_makes_the_same_transfers_and_samples(need, twin, half):
    need("g++", *TOOLS[twin])
    (transfers, samples), (hub_transfers, hub_samples) = eventful_run(twin, half), eventful_run("hub", half)
    assert len({sample.sensor for sample in samples}) == len(IMUS[half::2])
    assert transfers == hub_transfers
    for sample, expected in zip(samples, hub_samples, strict=True):
        assert (sample.sensor, sample.field is None) == (expected.sensor, expected.field is None)
        assert sample.time == pytest.approx(expected.time, abs=1e-4)
        assert sum(filter(None, sample[2:]), ()) == pytest.approx(
            sum(filter(None, expected[2:]), ()), rel=1e-6
        )
