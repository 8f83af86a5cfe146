"""The models must punish a careless driver, or the other tests show nothing."""

import pytest

from harness.bus import telling_the_time
from kinesuit.sim.chips.bus import BusOutcome, I2cBus, Tca9548a
from kinesuit.sim.chips.chip import MisuseError
from kinesuit.sim.chips.icm42688 import Icm42688
from kinesuit.sim.chips.icm45686 import Icm45686
from kinesuit.sim.chips.lsm6 import Lsm6dsr, Lsm6dsv, Lsm6dsv32x
from kinesuit.sim.chips.magnetometers import Ak8963, Qmc6309
from kinesuit.sim.chips.mpu import Mpu6500

BOOTED = 200_000


def write(chip, *pairs):
    for pair in pairs:
        assert chip.write(BOOTED, bytes(pair))


def read(chip, milliseconds, register, size):
    assert chip.write(BOOTED + milliseconds * 1000, bytes([register]))
    return chip.read(size)


def running_icm(fifo_config):
    icm = Icm45686(lambda _: (1, 2, 3, 4, 5, 6))
    assert not icm.write(BOOTED, b"\x72")
    write(
        icm,
        (0x7C, 0xA4, 0xA6, 0x3B),
        (0x7C, 0xA4, 0xAC, 0x81),
        (0x7C, 0xA5, 0x7B, 0x15),
        (0x7C, 0xA5, 0x83, 1),
    )
    write(icm, (0x1B, 0x19), (0x1C, 0x19), (0x10, 0x0F), (0x1D, fifo_config), (0x21, 0x07))
    return icm


def test_transfers_take_the_time_of_their_bits():
    bus = I2cBus([Tca9548a(), Mpu6500(telling_the_time)])
    assert bus.transfer(BOOTED, 0x68, b"\x74", 12)[2] == 345
    assert bus.transfer(BOOTED, 0x70, b"\x01", 0)[2] == 50
    assert bus.transfer(BOOTED, 0x69, b"\x75", 1) == (BusOutcome.NO_ANSWER, b"", 27.5)


def test_two_open_channels_garble_chips_that_share_an_address():
    switch = Tca9548a()
    switch.channels[:2] = [Lsm6dsv(telling_the_time)], [Lsm6dsr(telling_the_time)]
    bus, answers = I2cBus([switch]), []
    for channels in range(4):
        bus.transfer(BOOTED, 0x70, bytes([channels]), 0)
        answers.append(bus.transfer(BOOTED, 0x6A, b"\x0f", 1)[1])
    assert answers == [b"", b"\x70", b"\x6b", b"\x60"]


def test_the_icms_first_count_is_stale_and_its_gyro_starts_late():
    icm = running_icm(0x87)
    assert [read(icm, 105, 0x12, 2) for _ in range(2)] == [b"\0\0", b"\x0a\0"]
    frames = read(icm, 105, 0x14, 160)
    assert [frames[at + 7 : at + 9] == b"\0\x80" for at in (0, 144)] == [True, False]


@pytest.mark.parametrize(("fifo_config", "sound"), [(0x87, True), (0x47, False)])
def test_reading_the_icm_empty_corrupts_it_in_stream_mode_only(fifo_config, sound):
    icm = running_icm(fifo_config)
    last = read(icm, 105, 0x14, 160)[-16:]
    assert (read(icm, 115, 0x14, 16) == last) == sound


def test_an_mpu_that_overflows_is_out_of_step():
    mpu = Mpu6500(telling_the_time)
    write(mpu, (0x1A, 3), (0x19, 9), (0x23, 0x78), (0x6A, 0x40))
    assert int.from_bytes(read(mpu, 1000, 0x72, 2)) % 12 == 8


def test_the_ak8963_measures_no_more_until_st2_is_read():
    compass = Ak8963(lambda seconds: [100 * seconds] * 9)
    write(compass, (0x0A, 0x16))
    first = read(compass, 15, 0x03, 6)
    assert read(compass, 55, 0x03, 7)[:6] == first
    assert read(compass, 65, 0x03, 6) != first


@pytest.mark.parametrize(
    ("kind", "pairs"),
    [
        (Ak8963, [(0x0A, 0x1F), (0x0A, 0x16)]),
        (Lsm6dsv, [(0x10, 6), (0x12, 1)]),
        (Lsm6dsr, [(0x0F, 0)]),
        (Lsm6dsv32x, [(0x17, 0x03)]),
        (Lsm6dsr, [(0x01, 0x40), (0x14, 0x4C), (0x15, 0xF9)]),
        (Qmc6309, [(0x0B, 0x80), (0x0A, 0x21)]),
        (Icm42688, [(0x4E, 0x0F), (0x52, 0)]),
    ],
)
def test_what_the_makers_forbid_is_refused(kind, pairs):
    with pytest.raises(MisuseError):
        write(kind(telling_the_time), *pairs)
