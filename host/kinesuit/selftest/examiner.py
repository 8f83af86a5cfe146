"""A host on a serial port, which can stall and can follow the board through a reboot."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from kinesuit.errors import KinesuitError
from kinesuit.link import ports
from kinesuit.link.device import Device
from kinesuit.link.events import Event
from kinesuit.link.recording import Recording
from kinesuit.link.recording.injection import Injection
from kinesuit.link.transports import SerialPort
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder, Frame

if TYPE_CHECKING:
    from kinesuit.selftest.wired_bench import WiredBench

Kind = TypeVar("Kind")
Command = tuple[Any, ...]
"""A message's class, and its fields after the token."""

PATIENCE_SECONDS = 30


class StallingPort(SerialPort):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.reading = threading.Event()
        self.reading.set()
        self.cut_next_frame = False
        """Set it to lose the start of a frame, as a host does that joins a running board."""

    def read(self) -> bytes:
        data = super().read() if self.reading.wait(0.05) else b""
        if self.cut_next_frame and (inside := data.rstrip(b"\0").rfind(b"\0") + 1) and data[inside + 1 :]:
            self.cut_next_frame = False
            return data[:inside] + data[inside + 1 :]
        return data


class Examiner:
    bench: "WiredBench"
    """Only where the chips are models."""

    def __init__(self, port_name: str) -> None:
        self.port_name = port_name
        self._usb_serial = next((p.serial_number for p in ports.find_ports() if p.name == port_name), "")
        self._open()

    def close(self) -> None:
        self.device.close()

    def reconnect(self) -> None:
        """Wait for the board to answer. After a reboot its port goes for a while, and may be renamed."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self.close()
            self.port_name = ports.name_now(self.port_name, self._usb_serial)
            try:
                self._open()
                self.device.hello()
                return
            except KinesuitError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def reboot(self) -> None:
        with suppress(KinesuitError):  # the port may go at any moment
            self.command(m.Reset, m.ResetKind.REBOOT)
            asked = len(self.frames)
            self.wait_for("it to restart", lambda: self.messages(m.Restarted, asked))
        self.reconnect()

    def command(self, *command: Any) -> int:
        return self.device.command(*command)

    def setting(self, setting: m.Setting, sensor: int = 0) -> int:
        return self.command(m.Query, setting, sensor)

    def wait_for(self, what: str, condition: Callable[[], object]) -> None:
        if not self.device.wait_for(lambda: bool(condition()), PATIENCE_SECONDS):
            raise KinesuitError(f"The test waited {PATIENCE_SECONDS} seconds for {what}, in vain.")

    def messages(self, kind: type[Kind], since_frame: int = 0) -> list[Kind]:
        return [one for frame in self.frames[since_frame:] for one in frame.messages if isinstance(one, kind)]

    def heard(self, kind: type[Kind], since_event: int = 0) -> list[Kind]:
        return [event for event in self.events[since_event:] if isinstance(event, kind)]

    def counters(self) -> m.Counters:
        self.device.hello()
        return self.device.reply(m.Counters)

    def calibration(self, sensor: int) -> tuple[tuple[float, ...], ...]:
        """The fields after the token and the sensor."""
        self.command(m.QueryCalibration, sensor)
        found = self.device.reply(m.Calibration)
        return found.gyro_bias, found.accel_offset, found.accel_scale, found.field_offset, found.field_matrix

    def start_injection(self, recording: Recording, **settings: int) -> Injection:
        injection = Injection(self.device, recording.feed(), settings)
        self.events.clear()
        return injection

    def stored_state(self) -> list[Command]:
        """The commands that would bring back all that the board has stored."""
        self.command(m.Reset, m.ResetKind.STORED)
        sensors = range(self.device.hello().max_sensors)
        places: list[tuple[m.Setting, int]] = [
            (setting, 0) for setting in m.Setting if setting != m.Setting.SEGMENT
        ]
        places += [(m.Setting.SEGMENT, sensor) for sensor in sensors]
        settings: list[Command] = [(m.Configure, *place, self.setting(*place)) for place in places]
        return settings + [(m.Calibration, sensor, *self.calibration(sensor)) for sensor in sensors]

    def restore(self, state: list[Command]) -> bool:
        if self.stored_state() != state:
            for command in state:
                self.command(*command)
            self.command(m.Store)
        return self.stored_state() == state

    def _open(self) -> None:
        self.port = StallingPort(self.port_name)
        self.events: list[Event] = []
        self.frames: list[Frame] = []
        decoder = Decoder()
        self.device = Device(
            self.port, self.events.extend, lambda data: self.frames.extend(decoder.feed(data))
        )
