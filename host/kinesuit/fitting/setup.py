"""The steps of `kinesuit setup`. Each stores its result on the boards only once it is complete."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol

from kinesuit.errors import KinesuitError
from kinesuit.fitting.chip_errors import AccelSurvey, FieldSurvey, Survey
from kinesuit.fitting.shake import ShakeFinder, asking_order
from kinesuit.fitting.stored_calibration import change_calibration
from kinesuit.link.events import Event, RawSample
from kinesuit.link.link import Link
from kinesuit.link.segments import Segment
from kinesuit.link.settings import RAW_FOR_SETUP
from kinesuit.link.wire import messages
from kinesuit.link.wire.messages import Result, Setting

_PROBING_SECONDS = 2.0
_GYRO_TRIES = 5
_GYRO_SECONDS = 4.0
_PATIENCE_SECONDS = 180.0
_SILENT_SECONDS = 5.0


class SetupNarrator(Protocol):
    """Any call may raise, to stop the set-up. `keep_going` is called all through a step."""

    def keep_going(self) -> None: ...
    def say(self, text: str) -> None: ...
    def wait_until_ready(self, instruction: str) -> None: ...
    def show_progress(self, share: float, note: str) -> None: ...


class Setup:
    def __init__(self, link: Link, narrator: SetupNarrator) -> None:
        self._link = link
        self._narrator = narrator
        link.configure(raw=RAW_FOR_SETUP)
        # Opening its port may have restarted the board, which then finds its chips one by one.
        with suppress(KinesuitError):  # `sensors` has the better words for silence
            for _ in self._samples(_PROBING_SECONDS):
                pass

    @property
    def sensors(self) -> list[str]:
        present = [name for name, health in self._link.sensors().items() if health.present]
        unsupported = [
            f"{h.sensor} is {h.unsupported}" for h in self._link.sensors().values() if h.unsupported
        ]
        if unsupported and not present:
            raise KinesuitError(f"The board finds no sensor that it can read: {'; '.join(unsupported)}.")
        if not present:
            raise KinesuitError(
                "The board answers, but finds no sensor. Check the wiring; `kinesuit doctor` helps."
            )
        return present

    def calibrate_gyros(self) -> None:
        self._narrator.wait_until_ready("Gyros: lay the sensors on a table and let go of them.")
        pending = {name: self._link.locate(name) for name in self.sensors}
        for _ in range(_GYRO_TRIES):
            for device in {device for device, _ in pending.values()}:
                device.calibration_results.clear()
                device.command(
                    messages.Calibrate, sum(1 << n for owner, n in pending.values() if owner is device)
                )
            for _ in self._samples(_GYRO_SECONDS):
                if all(number in device.calibration_results for device, number in pending.values()):
                    break
            pending = {
                name: (d, n) for name, (d, n) in pending.items() if d.calibration_results.get(n) != Result.OK
            }
            if not pending:
                self._store("Gyro bias")
                return
            self._narrator.say(f"{_listed(pending)} moved. Trying again.")
        raise KinesuitError(f"{_listed(pending)} never kept still. Use a steadier surface.")

    def calibrate_accelerometers(self) -> None:
        self._narrator.wait_until_ready(
            "Accelerometers: tape the sensors to a box, and rest it for two seconds on each of six sides.\n"
            "If that is not enough, prop it on some edges too."
        )
        self._survey(self.sensors, AccelSurvey, "Accelerometer offset and scale")

    def calibrate_magnetometers(self) -> None:
        sensors = [name for name in self.sensors if self._link.sensors()[name].magnetometer]
        if not sensors:
            self._narrator.say("No sensor has a magnetometer, so there is none to calibrate.")
            return
        self._narrator.wait_until_ready(
            "Magnetometers: away from steel and electronics, turn the sensors slowly every way up."
        )
        self._survey(sensors, FieldSurvey, "Magnetometer axes, and hard and soft iron")

    def assign(self, segments: Sequence[Segment]) -> None:
        unplaced = self._enough_for(segments)
        self._narrator.wait_until_ready("Placing: strap the sensors on, and stand still.")
        # A sensor that is not placed now, even an unplugged one, keeps its segment unless another takes it.
        taken = self._link.sensors().keys() & {*segments}
        places = {self._link.locate(name): messages.Segment.NONE for name in taken}
        for segment in asking_order(segments):
            sensor = self._find_shaken(segment, unplaced)
            unplaced.remove(sensor)
            places[self._link.locate(sensor)] = messages.Segment[segment.name]
        for (device, number), place in places.items():
            device.command(messages.Configure, Setting.SEGMENT, number, place)
        self._store("Where each sensor is worn")

    def _enough_for(self, segments: Sequence[Segment]) -> list[str]:
        sensors = self.sensors
        if len(segments) > len(sensors):
            raise KinesuitError(
                f"{len(segments)} segments were named, but there are only {len(sensors)} sensors."
            )
        return sensors

    def _find_shaken(self, segment: Segment, candidates: list[str]) -> str:
        finder, asked, advised = ShakeFinder(candidates), False, False
        for samples in self._samples(_PATIENCE_SECONDS):
            if sensor := finder.add(samples):
                self._narrator.say("Found it. Keep still.")
                return sensor
            if finder.ready and not asked:
                asked = True
                self._narrator.say(f"Shake your {segment.label}.")
            if finder.ambiguous and not advised:
                advised = True
                self._narrator.say(
                    f"Several sensors are moving. Move only your {segment.label}, or waggle its sensor."
                )
        raise KinesuitError(f"No sensor stood out as the {segment.label}, so the places are as they were.")

    def _survey(self, sensors: list[str], kind: Callable[[], Survey], what: str) -> None:
        surveys = {name: kind() for name in sensors}
        pending = dict(surveys)
        for samples in self._samples(_PATIENCE_SECONDS):
            for sample in samples:
                if sample.sensor in pending:
                    pending[sample.sensor].add(sample)
            pending = {name: survey for name, survey in pending.items() if not survey.result}
            if not pending:
                break
            name, slowest = min(pending.items(), key=lambda item: item[1].progress)
            self._narrator.show_progress(slowest.progress, f"{name}: {slowest.problem or 'keep turning it'}")
        for name, survey in surveys.items():
            if survey.result:
                change_calibration(self._link, name, survey.result)
        if len(pending) < len(surveys):
            self._store(what)
        if pending:
            raise KinesuitError(
                f"{_listed(pending)} did not see enough directions, and keeps its old calibration."
            )

    def _samples(self, seconds: float) -> Iterator[list[RawSample]]:
        """New samples as they come, for this long on the boards' clock."""
        self._link.events()
        start, heard = None, time.monotonic()
        while time.monotonic() - heard < _SILENT_SECONDS:
            self._narrator.keep_going()
            samples = self._readings(self._link.events(0.1))
            if samples:
                start = samples[0].time if start is None else start
                yield samples
                heard = time.monotonic()
                if samples[-1].time - start > seconds:
                    return
        raise KinesuitError(self._link.fault or "The sensors have stopped sending.")

    def _readings(self, events: Iterable[Event]) -> list[RawSample]:
        return [event for event in events if isinstance(event, RawSample)]

    def _store(self, what: str) -> None:
        for device in self._link.devices():
            device.command(messages.Store)
        self._narrator.say(f"{what}: stored.")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)
