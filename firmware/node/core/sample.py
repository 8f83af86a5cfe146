"""Samples, and the seam between whatever reads the chips and the core."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.fusion.algebra import Vector

# Drivers set every chip to these ranges, which landings need.
GYRO_RANGE = 34.9066  # rad/s: 2000°/s
ACCEL_RANGE = 16 * 9.81  # m/s²: 16 g


class SampleSink:
    def on_sample(
        self, sensor: int, chip: int, time_us: int, gyro: "Vector", accel: "Vector", field: "Vector | None"
    ) -> None:
        """In rad/s, m/s² with gravity and µT, all in the same axes. Each sensor's come oldest first."""
        raise NotImplementedError

    def on_samples_lost(self, sensor: int, count: int) -> None:
        raise NotImplementedError

    def on_unknown_chip(self, sensor: int, address: int, id_register: int, chip_id: int) -> None:
        """No driver knows what answers at an IMU's address. The address is 0 once it has gone."""
        raise NotImplementedError

    def wants_unaligned_field(self, sensor: int) -> bool:
        """Whether to read a magnetometer whose axes may not be its IMU's."""
        raise NotImplementedError


class Chips:
    bus_faults = 0

    def poll(self, report_rate_hz: int, sink: SampleSink) -> None:
        """Called once a report: hands over every sample measured since the last call."""
        raise NotImplementedError

    def between_polls(self, now_us: int) -> None:
        """Called whenever no report is due."""

    def restart(self) -> None:
        """Samples measured so far are not wanted, and are not lost either."""


def elapsed_us(start: int, end: int) -> int:
    """Right across the clock's wrap, for times within 35 minutes of each other."""
    step = end - start
    # Small integers cost a board no allocation, so the usual case avoids the big masks.
    return step if -0x20000000 < step < 0x20000000 else ((step + 0x80000000) & 0xFFFFFFFF) - 0x80000000
