"""A device's wrapping microseconds as seconds that only go forward."""

_WRAP = 1 << 32
_LONGEST_STEP_BACK_US = 1_000_000


def to_device_time(seconds: float) -> int:
    return round(seconds * 1e6) % _WRAP


def signed_difference(later_us: int, earlier_us: int) -> int:
    return (later_us - earlier_us + _WRAP // 2) % _WRAP - _WRAP // 2


class DeviceClock:
    def __init__(self) -> None:
        self.restarts = 0
        self._device_us: int | None = None
        self._link_us = 0
        self._expected_us: int | None = None
        self._in_use = False

    def expect_restart_at(self, seconds: float) -> None:
        """A recording that starts at this time is about to be injected."""
        self._expected_us = round(seconds * 1e6)

    def advance(self, device_us: int, restarted: bool) -> None:
        step = 0 if self._device_us is None else signed_difference(device_us, self._device_us)
        if restarted and self._expected_us is not None and self._expected_us % _WRAP == device_us:
            self._link_us, self._expected_us = self._expected_us, None
        elif self._device_us is None or (restarted and not self._in_use):
            self._link_us = device_us
        elif not restarted and step > -_LONGEST_STEP_BACK_US:
            self._link_us += step
        else:  # the device has restarted, seen or unseen, and time carries on from where it was
            self.restarts += 1
        self._device_us = device_us

    def seconds(self, device_us: int) -> float:
        """A time at or near the latest frame's."""
        self._in_use = True
        return (self._link_us + signed_difference(device_us, self._device_us or 0)) / 1e6
