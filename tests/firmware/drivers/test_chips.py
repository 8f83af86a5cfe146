"""Each chip, read by the real drivers."""

import numpy as np
import pytest

from harness.bus import telling_the_time, time_error
from kinesuit import Health
from kinesuit.link.wire.messages import Configure, Inject, Reset, ResetKind, Setting
from kinesuit.sim.chips.bus import I2cBus
from kinesuit.sim.chips.icm42688 import Icm42688
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsr, Lsm6dsv
from kinesuit.sim.chips.magnetometers import Lis2mdl
from kinesuit.sim.chips.mpu import Mpu6050, Mpu6500, Mpu9250, Mpu9255
from tests.firmware.bench import of_type
from tests.firmware.drivers.reading import (
    FAMILIES,
    FELT,
    IMUS,
    ask,
    assert_sound,
    assert_unbroken,
    chip_name,
    samples_of,
    suit_of,
    true_steps,
    worst_time_error,
)

RATES = {Lsm6dsv: (120, 240, 480), Lsm6dsr: (104.2, 208.3, 416.7), Icm45686: (100, 200, 400)}
MPU_RATES = (100, 200, 500)


@pytest.mark.parametrize("kind", IMUS)
def test_a_lone_chip_is_named_and_read_right_from_its_first_sample(start, kind):
    watch = start(I2cBus([kind(telling_the_time)]))
    samples = samples_of(watch.run(1.2))
    assert_unbroken(samples)
    health = ask(watch)[0]
    assert list(health) == [0]
    assert (health[0].chip, health[0].lost_samples) == (chip_name(kind), 0)
    assert health[0].magnetometer == (kind in (Mpu9250, Mpu9255))


@pytest.mark.parametrize(("kind", "lis2mdl"), [(Mpu9250, False), (Mpu9250, True), (Mpu6500, True)])
def test_the_field_comes_trimmed_and_in_the_imus_axes_and_keeps_changing(start, kind, lis2mdl):
    def growing(seconds):
        return (*FELT[:6], 20 + 10 * seconds, -10, -40)

    watch = start(I2cBus([kind(growing), Lis2mdl(growing)][: 1 + lis2mdl]))
    watch.run(1)
    samples = samples_of(watch.run(0.4))
    assert np.abs([np.subtract(s.field, growing(s.time)[6:]) for s in samples]).max() < 0.35


def test_an_mpu9250_without_its_ak8963_is_a_six_axis_sensor(start):
    class Fake(Mpu9250):
        HAS_AK8963 = False

    samples = samples_of(start(I2cBus([Fake(telling_the_time)])).run(1.2))
    assert_unbroken(samples)
    assert {sample.field for sample in samples} == {None}


def test_a_magnet_that_overflows_the_ak8963_gives_no_field(start):
    watch = start(I2cBus([Mpu9250(lambda time: (*FELT[:6], 20, 0, 6000 if time > 1.1 else -40))]))
    samples = samples_of(watch.run(1.3))
    assert {sample.field is None for sample in samples if 1 < sample.time < 1.08} == {False}
    assert {sample.field for sample in samples if sample.time > 1.16} == {None}


def test_landings_fit_the_range_and_harder_knocks_are_flagged(start):
    def landing(seconds):
        return (33, -33, 0, 150, -150, 0, 0, 0, 0) if seconds < 1.2 else (-50, 0, 0, -200, 0, 0, 0, 0, 0)

    suit = suit_of({})
    for channel, kind in zip(suit.switch.channels, FAMILIES, strict=False):
        channel.append(kind(landing))
    watch = start(suit.bus)
    gentle, hard = watch.run(1.15), watch.run(0.2)
    of_a_constant_signal = {"field_disturbed", "frozen"}
    assert {fault for health in of_type(Health, gentle) for fault in health.faults} <= of_a_constant_signal
    for number in (0, 2, 4, 6, 8):
        last = samples_of(gentle, number)[-1]
        assert (*last.gyro, *last.accel) == pytest.approx(landing(0)[:6], abs=0.003)
        health = [h for h in of_type(Health, hard) if h.sensor == last.sensor][-1]
        assert health.faults >= {"gyro_clipped", "accel_clipped"}
        assert health.lost_samples == 0


@pytest.mark.parametrize(
    ("kind", "clock_error", "phase"),
    [(Icm45686, 0, 0.05), (Icm45686, 0.0003, 0.95), (Mpu6500, -0.03, 0.5), (Lsm6dsv, 0.03, 0.2)],
)
def test_sample_times_are_true_whatever_the_chips_clock(start, kind, clock_error, phase):
    watch = start(I2cBus([kind(telling_the_time, 0, clock_error, phase)]))
    early, late = samples_of(watch.run(3)), samples_of(watch.run(1))
    assert_unbroken(early + late)
    assert worst_time_error(early) < 0.01
    assert worst_time_error(late) < 0.001


@pytest.mark.parametrize("rate", [100, 200])
def test_mixed_chips_agree_in_time_though_their_filters_differ(start, rate):
    kinds = [*FAMILIES, Mpu6050]
    watch = start(suit_of(dict(enumerate(kinds))).bus, rate=rate)
    watch.run(3)
    events = watch.run(0.5)
    errors = [np.mean([time_error(sample) for sample in samples_of(events, n)]) for n in range(len(kinds))]
    assert np.abs(errors).max() < 0.0008


@pytest.mark.parametrize("kind", [Icm45686, Icm42688])
def test_a_frame_with_no_reading_costs_that_sample_alone(start, kind):
    watch = start(I2cBus([imu := kind(telling_the_time)]))
    events = watch.run(0.8)
    imu.blank_frames = 1
    watch.rig.now += 50_000  # so that sound frames wait behind it
    samples = samples_of(events + watch.run(0.1))
    assert_sound(samples)
    assert sorted(np.rint(true_steps(samples) * 100))[-2:] == [1, 2]
    assert ask(watch)[0][0].lost_samples == 1


def test_sample_times_carry_on_across_the_boards_clock_wrap(start):
    watch = start(suit_of({0: Icm45686}, lis2mdl=True).bus, clock_start=2**32 - 1_000_000)
    samples = samples_of(watch.run(1.4))
    assert samples[0].time < 2**32 / 1e6 < samples[-1].time
    assert np.diff([sample.time for sample in samples[-60:]]) == pytest.approx(0.01, abs=0.002)
    assert all(sample.field for sample in samples[-60:])


@pytest.mark.parametrize("kind", FAMILIES)
def test_chips_speed_up_with_the_report_rate(start, kind):
    watch = start(I2cBus([kind(telling_the_time)]))
    watch.run(1)
    for rate, speed in [(200, 1), (1000, 2), (25, 0)]:
        watch.send(Configure(0, Setting.RATE, 0, rate))
        watch.run(0.05)
        samples = samples_of(watch.run(0.15))
        assert_unbroken(samples)
        assert 1 / true_steps(samples).mean() == pytest.approx(RATES.get(kind, MPU_RATES)[speed], rel=0.002)
    assert ask(watch)[0][0].lost_samples == 0


def test_samples_from_while_the_host_injected_are_neither_sent_nor_lost(start):
    watch = start(I2cBus([Lsm6dsv(telling_the_time)]))
    watch.run(0.7)
    watch.send(Inject(0, 700_000))
    watch.run(0.02)
    assert samples_of(watch.run(0.3)) == []
    watch.send(Reset(0, ResetKind.DEFAULTS), Configure(0, Setting.RAW, 0, 1))
    assert 10 <= len(samples_of(watch.run(0.1))) <= 12
    assert ask(watch)[0][0].lost_samples == 0


def test_chips_that_were_left_running_are_taken_over_after_a_reboot(start):
    watch = start(suit_of(dict(enumerate(FAMILIES)), lis2mdl=True).bus)
    watch.run(1)
    watch.send(Reset(0, ResetKind.REBOOT))
    watch.run(0.1)
    watch.send(Configure(0, Setting.RAW, 0, 1))
    events = watch.run(0.9)
    for number in range(5):
        assert_sound(samples_of(events, number))
    assert [health.magnetometer for health in ask(watch)[0].values()] == [True, False, True, True, True]
