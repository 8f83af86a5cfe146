"""A host on a serial port, which can stall and can follow the board through a reboot."""

import threading
import time
from contextlib import suppress

from serial.tools.list_ports import comports

from kinesuit import KinesuitError
from kinesuit.link.device import Device
from kinesuit.link.recording.injection import Injection
from kinesuit.link.transports import SerialPort
from kinesuit.link.wire import messages as m
from kinesuit.link.wire.framing import Decoder

PATIENCE_SECONDS = 60


class StallingPort(SerialPort):
    def __init__(self, name):
        super().__init__(name)
        self.reading = threading.Event()
        self.reading.set()

    def read(self):
        return super().read() if self.reading.wait(0.05) else b""


class Host:
    def __init__(self, port_name):
        self.port_name = port_name
        self._usb_serial = next((port.serial_number for port in comports() if port.device == port_name), None)
        self.open()

    def open(self, port=None):
        self.port = port or StallingPort(self.port_name)
        self.events, self.frames = [], []
        decoder = Decoder()
        self.device = Device(
            self.port, self.events.extend, lambda data: self.frames.extend(decoder.feed(data))
        )

    def close(self):
        self.device.close()

    def reconnect(self):
        """Wait for the board to answer. After a reboot its port goes for a while, and may be renamed."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self.close()
            renamed = (
                p.device for p in comports() if self._usb_serial and p.serial_number == self._usb_serial
            )
            self.port_name = next(renamed, self.port_name)
            try:
                self.open()
                return self.device.hello()
            except KinesuitError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def reboot(self):
        with suppress(KinesuitError):  # the port may go at any moment
            self.command(m.Reset, m.ResetKind.REBOOT)
            asked = len(self.frames)
            self.wait_for(lambda: self.messages(m.Restarted, asked))
        self.reconnect()

    def command(self, *command):
        return self.device.command(*command)

    def wait_for(self, condition):
        assert self.device.wait_for(lambda: bool(condition()), PATIENCE_SECONDS), "it never happened"

    def messages(self, kind, since_frame=0):
        return [one for frame in self.frames[since_frame:] for one in frame.messages if isinstance(one, kind)]

    def counters(self):
        self.device.hello()
        return self.device.reply(m.Counters)

    def calibration(self, sensor):
        """The fields after the token and the sensor."""
        self.command(m.QueryCalibration, sensor)
        found = self.device.reply(m.Calibration)
        return found.gyro_bias, found.accel_offset, found.accel_scale, found.field_offset, found.field_matrix

    def start_injection(self, recording, **settings):
        injection = Injection(self.device, recording.feed(), settings)
        self.events.clear()
        return injection

    def inject(self, recording, **settings):
        self.start_injection(recording, **settings).run()
        return list(self.events)

    def stored_state(self):
        """The commands that would bring back all that the board has stored."""
        self.command(m.Reset, m.ResetKind.STORED)
        sensors = range(self.device.hello().max_sensors)
        places = [(setting, 0) for setting in m.Setting if setting != m.Setting.SEGMENT]
        places += [(m.Setting.SEGMENT, sensor) for sensor in sensors]
        settings = [(m.Configure, *place, self.command(m.Query, *place)) for place in places]
        return settings + [(m.Calibration, sensor, *self.calibration(sensor)) for sensor in sensors]

    def restore(self, state):
        for command in state:
            self.command(*command)
        self.command(m.Store)
        assert self.stored_state() == state, "the board's own settings could not be put back"
