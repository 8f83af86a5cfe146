"""Plugs, power, jammed buses and pauses."""

import random

import numpy as np
import pytest

from harness.bus import telling_the_time
from kinesuit import Orientations
from kinesuit.sim.chips.bus import BusOutcome, I2cBus, Tca9548a
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsr, Lsm6dsv
from kinesuit.sim.chips.mpu import Mpu6050
from tests.firmware.bench import of_type
from tests.firmware.drivers.reading import (
    FAMILIES,
    ask,
    assert_sound,
    assert_unbroken,
    comings_and_goings,
    present,
    samples_of,
    suit_of,
    true_steps,
    worst_time_error,
)

EVERY_FAMILY = dict(zip((0, 2, 4, 6, 8), FAMILIES, strict=True))


def test_sensors_join_leave_and_rejoin_without_disturbing_their_neighbour(start):
    suit = suit_of({1: Mpu6050, **EVERY_FAMILY})
    loose = [suit.imus[number] for number in EVERY_FAMILY]
    watch = start(suit.bus)
    events = []
    for plugged, seconds in [(False, 0.4), (True, 1), (False, 0.3), (True, 1)]:
        for imu in loose:
            imu.plug_in(watch.rig.now)
            imu.plugged = plugged
        events += watch.run(seconds)
    for number in EVERY_FAMILY:
        assert comings_and_goings(events, number) == [True, False, True]
        assert_sound(samples_of(events, number))
    assert comings_and_goings(events, 1) == [True]
    assert_unbroken(samples_of(events, 1))
    assert np.diff([batch.time for batch in of_type(Orientations, events)]).max() < 0.021
    assert ask(watch)[1].bus_faults == 0


def test_another_kind_of_chip_may_take_a_sensors_place(start):
    suit = suit_of({0: Lsm6dsv})
    watch = start(suit.bus)
    events = watch.run(0.5)
    suit.switch.channels[0][:] = [Lsm6dsr(telling_the_time)]
    assert_sound(samples_of(events + watch.run(0.8)))
    assert present(watch) == {0: "lsm6dsr"}


@pytest.mark.parametrize("kind", FAMILIES)
def test_a_dip_in_power_in_the_middle_of_a_read_never_gives_wrong_readings(start, kind):
    class Dipping(kind):
        armed = False

        def write(self, now, data):
            if self.armed and data[0] in (0x14, 0x30, 0x74, 0x78) and len(data) == 1:  # the FIFO
                self.armed = False
                self.plug_in(now)
            return super().write(now, data)

    watch = start(I2cBus([imu := Dipping(telling_the_time)]))
    events = watch.run(1)
    imu.armed = True
    events += watch.run(1.3)
    assert_sound(samples_of(events))
    assert comings_and_goings(events) == [True, False, True]


def test_a_magnetometer_comes_and_goes_by_itself(start):
    suit = suit_of({0: Lsm6dsv}, lis2mdl=True)
    watch = start(suit.bus)
    samples = []
    for plugged in (False, True, False, True):
        suit.magnetometers[0].plug_in(watch.rig.now)
        suit.magnetometers[0].plugged = plugged
        samples += samples_of(watch.run(0.4))
        assert (samples[-1].field is not None) == plugged
    assert_unbroken(samples)


def test_a_switch_that_loses_power_costs_no_samples(start):
    suit = suit_of({0: Mpu6050, 2: Mpu6050})
    watch = start(suit.bus)
    events = watch.run(0.6)
    suit.switch.plugged, suit.switch.open_channels = False, 0
    events += watch.run(0.1)
    suit.switch.plugged = True
    events += watch.run(0.2)
    for number in (0, 2):
        assert_unbroken(samples := samples_of(events, number))
        assert samples[-1].time > 0.87


def test_a_switch_that_misses_commands_does_not_mix_sensors_up(start):
    class HardOfHearing(Tca9548a):
        def write(self, now, data):
            missed = 700_000 < now < 730_000 and data == b"\x01"
            super().write(now, b"\x02" if missed else data)  # the other sensor's channel stays open
            return not missed

    switch = HardOfHearing()
    switch.channels[:2] = [Mpu6050(telling_the_time)], [Mpu6050(lambda _: [0] * 9)]
    assert_unbroken(samples_of(start(I2cBus([switch])).run(0.8)))


def test_a_chip_that_holds_sda_low_is_cleared_and_nothing_is_lost(start):
    suit = suit_of(EVERY_FAMILY)
    watch = start(suit.bus)
    events = watch.run(1)
    for imu in suit.imus.values():
        imu.holds_sda = True
        events += watch.run(0.05)
    for number in EVERY_FAMILY:
        assert_unbroken(samples := samples_of(events, number))
        assert samples[-1].time > 1.17
    assert ask(watch)[1].bus_faults == 5


def test_a_shorted_bus_leaves_the_other_bus_working(start):
    class Shorted(I2cBus):
        def clear(self):
            return 110

    shorted = Shorted([jammer := Mpu6050(telling_the_time)])
    watch = start(shorted, I2cBus([Icm45686(telling_the_time)]))
    events = watch.run(0.7)
    jammer.holds_sda = True
    events += watch.run(0.4)
    jammer.holds_sda = False
    events += watch.run(0.6)
    assert comings_and_goings(events, 0) == [True, False, True]
    assert_unbroken(samples_of(events, 14))


def test_a_pause_that_the_fifos_can_hold_loses_nothing(start):
    watch = start(suit_of(EVERY_FAMILY).bus)
    events = watch.run(1.5)
    watch.rig.now += 300_000
    later = watch.run(0.2)
    for number in EVERY_FAMILY:
        assert_unbroken(samples_of(events + later, number))
        assert samples_of(later, number)[-1].time > 1.97
        assert worst_time_error(samples_of(later, number)) < 0.005
    assert {(health.present, health.lost_samples) for health in ask(watch)[0].values()} == {(True, 0)}


def test_a_longer_pause_is_counted_as_loss(start):
    watch = start(suit_of(EVERY_FAMILY).bus)
    events = watch.run(1.5)
    watch.rig.now += 3_000_000
    events += watch.run(0.2)
    health = ask(watch)[0]
    for number in EVERY_FAMILY:
        assert_sound(samples := samples_of(events, number))
        steps = true_steps(samples)
        assert health[number].present
        assert health[number].lost_samples == pytest.approx(steps.max() / np.median(steps) - 1, abs=2)


def test_noise_that_cuts_transfers_short_never_gives_wrong_readings(start):
    chance = random.Random(1)

    class Noisy(I2cBus):
        noise = 0

        def transfer(self, now, address, out, in_size):
            if chance.random() >= self.noise:
                return super().transfer(now, address, out, in_size)
            if chance.random() < 0.5:
                return BusOutcome.NO_ANSWER, b"", 30
            return BusOutcome.STUCK, b"", super().transfer(now, address, out, chance.randint(0, in_size))[2]

    bus = Noisy(suit_of(EVERY_FAMILY).bus.devices)
    watch = start(bus)
    events = watch.run(1)
    bus.noise = 0.02
    events += watch.run(2)
    bus.noise = 0
    events += watch.run(0.1)
    health, counters = ask(watch)
    assert counters.bus_faults > 10
    assert sum(state.lost_samples for state in health.values()) > 0
    for number in EVERY_FAMILY:
        assert_sound(samples := samples_of(events, number))
        missing = np.rint(true_steps(samples) / np.median(true_steps(samples)) - 1).sum()
        assert health[number].lost_samples == pytest.approx(missing, abs=2)
        assert worst_time_error(samples) < 0.011
