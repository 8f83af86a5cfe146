"""What `kinesuit doctor` knows of each sensor, and what to do about it."""

from collections import defaultdict, deque
from collections.abc import Iterable

import numpy as np

from kinesuit.link.events import Event, Health, RawSample
from kinesuit.motion.body.troubles import KINDS

_NOISE_SECONDS = 2.5
_FEWEST_SAMPLES = 10  # each of sixteen sensors sends five a second
_NOISY_GYRO = np.radians(0.6)
_NOISY_ACCEL = 0.15  # m/s²
_STILL_TURN = 0.05  # rad/s between the two halves of the window
_SLOW_RATE = 50
_LEAST_GRAVITY = 6.0  # m/s²
_LOSS_SECONDS = 3

_REMEDIES = {
    "gyro_clipped": "turned faster than 2000°/s; it recovers by itself",
    "accel_clipped": "was hit with over 16 g; it recovers by itself",
    "field_disturbed": "feels steel or a magnet; move away, or run `kinesuit setup magnetometer`",
    "bad_samples": "sent impossible readings; check its cable",
}


def _advice_on(fault: str) -> str:
    kind = KINDS.get(fault)
    return f"{kind.cause}; {kind.remedy[0].lower()}{kind.remedy[1:]}" if kind else fault


class Checkup:
    def __init__(self) -> None:
        self._samples: dict[str, deque[RawSample]] = defaultdict(deque)
        self._losses: deque[tuple[float, int]] = deque()

    def count_losses(self, now: float, frames: int) -> None:
        """`frames` have been damaged or lost so far."""
        self._losses.append((now, frames))
        while self._losses[0][0] < now - _LOSS_SECONDS:
            self._losses.popleft()

    @property
    def losing_frames(self) -> bool:
        """Of late. A port that was opened mid-frame is no cause for worry."""
        return bool(self._losses) and self._losses[-1][1] > self._losses[0][1]

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if isinstance(event, RawSample):
                samples = self._samples[event.sensor]
                samples.append(event)
                while not 0 <= event.time - samples[0].time <= _NOISE_SECONDS:
                    samples.popleft()

    def noise(self, health: Health) -> tuple[float, float] | None:
        """The gyro's in rad/s and the accelerometer's in m/s², RMS an axis. None unless it is still."""
        samples = self._samples[health.sensor]
        if not health.present or len(samples) < _FEWEST_SAMPLES:
            return None
        readings = np.array([(*sample.gyro, *sample.accel) for sample in samples])
        thirds = [part.mean(0) for part in np.array_split(readings[:, :3], 3)]
        if np.ptp(thirds, axis=0).max() > _STILL_TURN:
            return None
        gyro, accel = np.sqrt(readings.var(0).reshape(2, 3).mean(1))
        return gyro, accel

    def _gravity(self, sensor: str) -> float:
        return float(np.linalg.norm(np.mean([sample.accel for sample in self._samples[sensor]], axis=0)))

    def advice(self, health: Health) -> list[str]:
        if health.unsupported:
            return [f"is {health.unsupported}. Its wiring is sound; fit a chip that Kinesuit supports"]
        if not health.present:
            return ["is not answering; check its cable and its address pin"]
        advice = [_REMEDIES.get(fault) or _advice_on(fault) for fault in sorted(health.faults)]
        if health.sensor.startswith("sensor_"):
            source = " --source slimevr" * (health.chip in ("slimevr", "owotrack"))
            advice.append(f"has no segment; run `kinesuit setup place{source}`")
        if health.lowered_rate:
            advice.append(
                f"is on an overloaded node, which has slowed to {health.lowered_rate:.0f} reports a second; "
                "ask for a lower `--rate`, or give it fewer sensors"
            )
        if 0 < health.rate < _SLOW_RATE and health.chip != "slimevr":  # which sends less when it is still
            advice.append("is too slow for jumps and quick movements")
        if (noise := self.noise(health)) and (noise[0] > _NOISY_GYRO or noise[1] > _NOISY_ACCEL):
            advice.append("is noisy, if it is lying still; look for vibration or a poor supply")
        if noise and health.chip == "lsm6dso" and self._gravity(health.sensor) < _LEAST_GRAVITY:
            advice.append(
                "feels half of gravity, so it is an LSM6DSO32, which has the LSM6DSO's id and no driver"
            )
        return advice
