"""TDK's ICM-42688-P and ICM-42688-V."""

from core import messages
from drivers.chips.tdk_frames import Icm


class Icm42688(Icm):
    chip, witness = messages.CHIP_ICM42688, (0x4E, 0x0F)
    setup = (
        (0x11, 0x01, 2),  # DEVICE_CONFIG: reset
        (0x4C, 0x40, 0),  # INTF_CONFIG0: little-endian, and count whole frames
        (0x4D, 0x51, 0),  # INTF_CONFIG1: keep one range, since changing it stalls the gyro
        (0x52, 0x00, 0),  # GYRO_ACCEL_CONFIG0: filter at half the rate
        (0x5F, 0x07, 0),  # FIFO_CONFIG1: both sensors
        (0x4E, 0x0F, 90),  # PWR_MGMT0: both on, low noise
    )
    start = (
        (0x16, 0x00, 0x00, 0x00),  # FIFO_CONFIG: bypass
        (0x4F, 0x08, 0x07, 0x0F),  # GYRO_CONFIG0: 2000°/s
        (0x50, 0x08, 0x07, 0x0F),  # ACCEL_CONFIG0: 16 g
        (0x4B, 0x02, 0x02, 0x02),  # SIGNAL_PATH_RESET: empty the FIFO
        (0x16, 0x40, 0x40, 0x40),  # FIFO_CONFIG: stream
    )
    periods_us, delays_us = (10_000, 5000, 2000), (4500, 2250, 900)
    count_register, data_register = 0x2E, 0x30


TYPES = {0x47: Icm42688(), 0xDB: Icm42688()}
