"""The QMC6309, which is reached through its IMU's own I2C master."""

import random

import numpy as np
import pytest

from harness.bus import calibrated_field, telling_the_time
from kinesuit import Orientations
from kinesuit.link.wire.messages import Configure, Reset, ResetKind, Setting
from kinesuit.sim.chips.bus import BusOutcome, I2cBus
from kinesuit.sim.chips.icm45686 import Icm45605, Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dso, Lsm6dsr, Lsm6dsv, Lsm6dsv32x
from kinesuit.sim.chips.wiring import WiredSuit
from tests.firmware.bench import degrees_apart, of_type
from tests.firmware.drivers.reading import (
    FELT,
    ask,
    assert_sound,
    assert_unbroken,
    samples_of,
    suit_of,
)

KINDS = dict(enumerate([Icm45686, Icm45605, Lsm6dsv, Lsm6dsv32x, Lsm6dsr, Lsm6dso]))
FIELD = (FELT[7], FELT[6], -FELT[8])  # along its own axes


def fields_of(events, number=0):
    return np.array([sample.field for sample in samples_of(events, number) if sample.field])


def test_both_sensors_of_a_port_read_their_own(start):
    def feeling(number):
        return lambda time: (*telling_the_time(time)[:6], 20 + number + 4 * time, -10, -40)

    watch = start(WiredSuit({n: (kind, feeling(n)) for n, kind in KINDS.items()}, qmc6309=True).bus)
    watch.send(*map(calibrated_field, KINDS))
    events = watch.run(1.5)
    for number in KINDS:
        assert_unbroken(samples := samples_of(events, number))
        late = [sample for sample in samples[-30:] if sample.field]
        assert len(late) > 18
        assert np.abs([np.subtract(s.field, (-10, 20 + number + 4 * s.time, 40)) for s in late]).max() < 0.2


def test_it_is_left_out_until_it_is_set_up_and_then_gives_north(start):
    def facing_west(_):
        return (0, 0, 0, 0, 0, 9.81, 20, 0, -40)

    watch = start(WiredSuit({0: (Lsm6dsr, facing_west)}, qmc6309=True).bus)
    assert len(fields_of(watch.run(1.2))) == 0
    watch.send(Configure(0, Setting.RAW, 0, 2))
    assert fields_of(watch.run(0.2))[-1] == pytest.approx((0, 20, 40))
    watch.send(Configure(0, Setting.RAW, 0, 0), calibrated_field(0))
    found = of_type(Orientations, watch.run(0.3))[-1].quaternions["sensor_0"]
    assert degrees_apart(found, [0.5**0.5, 0, 0, 0.5**0.5]) < 1


@pytest.mark.parametrize("kind", [Icm45686, Lsm6dsv])
def test_one_that_stops_answering_gives_no_stale_field(start, kind):
    suit = suit_of({0: kind}, qmc6309=True)
    watch = start(suit.bus)
    watch.send(calibrated_field(0))
    events = watch.run(1.2)
    assert fields_of(events)[-1] == pytest.approx(FIELD)
    suit.imus[0].behind.plugged = False
    events += watch.run(0.08)
    later = watch.run(0.5)
    assert len(fields_of(later)) == 0
    assert_unbroken(samples_of(events + later))


def test_an_lsm6_that_a_reboot_leaves_among_its_hubs_registers_is_found_again(start):
    suit = suit_of({0: Lsm6dsr}, qmc6309=True)
    watch = start(suit.bus)
    watch.run(1)
    watch.send(Reset(0, ResetKind.REBOOT))
    watch.run(0.045)
    suit.imus[0].write(watch.rig.now, b"\x01\x40")
    watch.run(0.05)
    watch.send(Configure(0, Setting.RAW, 0, 1), calibrated_field(0))
    events = watch.run(1.4)
    assert_unbroken(samples_of(events))
    assert fields_of(events)[-1] == pytest.approx(FIELD)


def test_missed_transfers_never_give_wrong_readings(start):
    chance = random.Random(2)

    class Noisy(I2cBus):
        noise = 0

        def transfer(self, *request):
            return (
                (BusOutcome.NO_ANSWER, b"", 30)
                if chance.random() < self.noise
                else super().transfer(*request)
            )

    bus = Noisy(suit_of({0: Icm45686, 1: Lsm6dsr}, qmc6309=True).bus.devices)
    watch = start(bus)
    watch.send(calibrated_field(0), calibrated_field(1))
    events = watch.run(0.45)
    bus.noise = 0.03
    events += watch.run(2.5)
    for number in (0, 1):
        assert_sound(samples_of(events, number))
        assert np.abs(fields_of(events, number) - FIELD).max() < 0.03
        assert ask(watch)[0][number].lost_samples < 40


def test_setting_up_ten_sensors_fits_a_bluetooth_line(start):
    watch = start(suit_of(dict.fromkeys(range(10), Lsm6dsr), qmc6309=True).bus)
    watch.send(Configure(0, Setting.RAW, 0, 2))
    watch.run(1.3)
    assert len(watch.rig.run(0.5)) < 0.5 * 11_520
    events = watch.run(0.6)
    assert {len(samples_of(events, number)) for number in range(10)} <= {4, 5}
    assert all(len(fields_of(events, number)) for number in range(10))
