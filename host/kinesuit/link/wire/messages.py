"""Generated from protocol/messages.toml by tools/generate.py. Do not edit."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from struct import Struct
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

VERSION = 1
FIRMWARE_REVISION = 2
MAX_FRAME_SIZE = 250
MAX_SENSORS = 16
MAX_AVERAGE_WINDOW = 100
FIRST_COMMAND = 128


class Segment(IntEnum):
    """Where a sensor is worn."""

    NONE = 0
    PELVIS = 1
    TRUNK = 2
    HEAD = 3
    LEFT_UPPER_ARM = 4
    LEFT_FOREARM = 5
    LEFT_HAND = 6
    RIGHT_UPPER_ARM = 7
    RIGHT_FOREARM = 8
    RIGHT_HAND = 9
    LEFT_THIGH = 10
    LEFT_SHANK = 11
    LEFT_FOOT = 12
    RIGHT_THIGH = 13
    RIGHT_SHANK = 14
    RIGHT_FOOT = 15


class Board(IntEnum):
    """What the firmware runs on."""

    UNKNOWN = 0
    NATIVE = 1
    EMULATED_M7 = 2
    TEENSY40 = 3
    TEENSY41 = 4
    DESKTOP_MICROPYTHON = 5
    DESKTOP_CPYTHON = 6
    ESP32 = 7
    ESP32S3 = 8
    PICO2W = 9


class Chip(IntEnum):
    """Where a sensor's samples come from."""

    UNKNOWN = 0
    INJECTED = 1
    ICM45686 = 2
    LSM6DSV = 3
    LSM6DSR = 4
    MPU6050 = 5
    MPU6500 = 6
    MPU9250 = 7
    MPU9255 = 8
    ICM45605 = 9
    ICM42688 = 10
    LSM6DSO = 11
    LSM6DSV32X = 12
    MPU_CLONE = 13


class Capability(IntFlag):
    """Flags, ORed together: what a device can do."""

    ORIENTATIONS = 1
    JUMPS = 2
    RAW_SAMPLES = 4
    INJECTION = 8
    STORAGE = 16
    CHIPS = 32
    BRIDGE = 64


class Condition(IntFlag):
    """Flags, ORed together: a sensor's state. From `gyro_clipped` to `field_unfit`, they are set if they held at any time since its previous Health."""

    PRESENT = 1
    MAGNETOMETER = 2
    AT_REST = 4
    CALIBRATING = 8
    GYRO_CLIPPED = 16
    ACCEL_CLIPPED = 32
    FIELD_DISTURBED = 64
    BAD_SAMPLES = 128
    FROZEN = 256
    GYRO_DEAD = 512
    ACCEL_DEAD = 1024
    WRONG_GRAVITY = 2048
    TURN_MISSED = 4096
    FIELD_UNFIT = 8192


class Filter(IntEnum):
    """How orientation is worked out."""

    FUSION = 0
    GYRO_FREE = 1


class Detector(IntEnum):
    """How jumps are found."""

    PUSH = 0
    FREE_FALL = 1
    FLIGHT_TIME = 2
    FUSED = 3


class Result(IntEnum):
    """How a command ended."""

    OK = 0
    UNSUPPORTED = 1
    OUT_OF_RANGE = 2
    NO_SUCH_SENSOR = 3
    STORAGE_FAILED = 4
    MOVED = 5


class ResetKind(IntEnum):
    """What Reset goes back to: the stored settings, the defaults (leaving storage alone), or power-on."""

    STORED = 0
    DEFAULTS = 1
    REBOOT = 2


class Setting(IntEnum):
    """What Configure sets and Query reads."""

    FILTER = 1
    DETECTOR = 2
    AVERAGE_WINDOW = 3
    RAW = 4
    MAGNETOMETER = 5
    RATE = 6
    SEGMENT = 7


@dataclass(frozen=True, slots=True)
class Limits:
    lowest: int
    highest: int
    default: int
    names: type[IntEnum] | None = None


LIMITS = {
    Setting.FILTER: Limits(0, 1, 0, Filter),
    Setting.DETECTOR: Limits(0, 3, 0, Detector),
    Setting.AVERAGE_WINDOW: Limits(0, 100, 0),
    Setting.RAW: Limits(0, 2, 0),
    Setting.MAGNETOMETER: Limits(0, 1, 1),
    Setting.RATE: Limits(25, 1000, 100),
    Setting.SEGMENT: Limits(0, 15, 0, Segment),
}


@dataclass(frozen=True, slots=True)
class Message:
    """One with a vector or a tail has its own `pack` and `unpack`."""

    ID: ClassVar[int]
    LAYOUT: ClassVar[Struct]

    def pack(self) -> bytes:
        """The payload, without its type and length."""
        names: tuple[str, ...] = self.__match_args__
        return self.LAYOUT.pack(*[getattr(self, name) for name in names])

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        """Missing fields read as zero, and extra bytes are skipped."""
        return cls(*cls.LAYOUT.unpack_from(payload.ljust(cls.LAYOUT.size, b"\0")))


BY_ID: dict[int, type[Message]] = {}
_Kind = TypeVar("_Kind", bound=type[Message])


@dataclass_transform(frozen_default=True)
def _message(number: int, layout: str) -> Callable[[_Kind], _Kind]:
    def define(kind: Any) -> Any:
        kind.ID, kind.LAYOUT = number, Struct(layout)
        return BY_ID.setdefault(number, dataclass(frozen=True, slots=True)(kind))

    return define


@_message(1, "<H")
class Orientations(Message):
    """The orientation of each sensor that has a new sample, at the frame's time."""

    sensors: int
    tail: bytes

    def pack(self) -> bytes:
        return self.LAYOUT.pack(self.sensors) + self.tail

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        values = cls.LAYOUT.unpack_from(payload.ljust(2, b"\0"))
        return cls(values[0], payload[2:])


@_message(2, "<BBBHHH")
class Health(Message):
    """One sensor's state."""

    sensor: int
    segment: int
    chip: int
    condition: int
    rate_hz: int
    lost_samples: int


@_message(3, "<BII")
class Takeoff(Message):
    """The wearer has jumped. Sent once a jump, as early as the detector allows."""

    sensor: int
    takeoff_us: int
    detected_us: int


@_message(4, "<BIIf")
class Landing(Message):
    """The latest jump has ended. Not sent if no landing is seen."""

    sensor: int
    takeoff_us: int
    landing_us: int
    height_m: float


@_message(5, "<IBHHBB")
class Identity(Message):
    """What the device is. Sent at boot and in answer to Hello."""

    device: int
    board: int
    revision: int
    capabilities: int
    max_sensors: int
    injecting: int


@_message(6, "<III")
class Counters(Message):
    """Faults since boot. Sent in answer to Hello."""

    bad_frames: int
    dropped_frames: int
    bus_faults: int


@_message(7, "<")
class Restarted(Message):
    """The clock and every sensor start afresh with this frame: after boot, Inject and Reset."""


@_message(8, "<HBI")
class Ack(Message):
    """The answer to a command, after any other messages that the command causes."""

    token: int
    result: int
    value: int


@_message(9, "<BB")
class Calibrated(Message):
    """One sensor has finished a Calibrate."""

    sensor: int
    result: int


@_message(16, "<HHH")
class Status(Message):
    """A node's battery and load. Sent once a second while a field is not 0, and once more when all are."""

    battery_mv: int
    battery_mah: int
    lowered_rate_hz: int


@_message(20, "<BBBB")
class UnknownChip(Message):
    """Something answers at an IMU's address, and no driver knows it. Sent once in 16 reports, and once more when it has gone."""

    sensor: int
    address: int
    id_register: int
    chip_id: int


@_message(64, "<BBI3f3f3f")
class Sample(Message):
    """One uncalibrated reading in the sensor's own axes. A device sends these while `raw` is on, and takes them after Inject."""

    sensor: int
    has_field: int
    time_us: int
    gyro: tuple[float, float, float]
    accel: tuple[float, float, float]
    field: tuple[float, float, float]

    def pack(self) -> bytes:
        return self.LAYOUT.pack(self.sensor, self.has_field, self.time_us, *self.gyro, *self.accel, *self.field)

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        values = cls.LAYOUT.unpack_from(payload.ljust(42, b"\0"))
        return cls(values[0], values[1], values[2], values[3:6], values[6:9], values[9:12])


@_message(65, "<I")
class Advance(Message):
    """After Inject: move the device's clock to this time and report the samples given so far."""

    time_us: int


@_message(66, "<")
class Relay(Message):
    """Between a host and a bridge, either way: one radio datagram, as radio.md lays it out."""

    tail: bytes

    def pack(self) -> bytes:
        return self.LAYOUT.pack() + self.tail

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        return cls(payload[0:])


@_message(128, "<H")
class Hello(Message):
    """Asks for Identity, Counters and each known sensor's Health."""

    token: int


@_message(129, "<HBBI")
class Configure(Message):
    """Changes a setting until the next Reset or power cut."""

    token: int
    setting: int
    sensor: int
    value: int


@_message(130, "<HBB")
class Query(Message):
    """Reads a setting into the Ack's value."""

    token: int
    setting: int
    sensor: int


@_message(131, "<HH")
class Calibrate(Message):
    """Measures gyro bias over two still seconds. Acknowledged at once; each sensor then sends Calibrated."""

    token: int
    sensors: int


@_message(132, "<HB3f3f3f3f9f")
class Calibration(Message):
    """Sets a sensor's calibration. A device also sends it in answer to QueryCalibration."""

    token: int
    sensor: int
    gyro_bias: tuple[float, float, float]
    accel_offset: tuple[float, float, float]
    accel_scale: tuple[float, float, float]
    field_offset: tuple[float, float, float]
    field_matrix: tuple[float, ...]

    def pack(self) -> bytes:
        return self.LAYOUT.pack(self.token, self.sensor, *self.gyro_bias, *self.accel_offset, *self.accel_scale, *self.field_offset, *self.field_matrix)

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        values = cls.LAYOUT.unpack_from(payload.ljust(87, b"\0"))
        return cls(values[0], values[1], values[2:5], values[5:8], values[8:11], values[11:14], values[14:23])


@_message(133, "<HB")
class QueryCalibration(Message):
    """Asks for a sensor's Calibration."""

    token: int
    sensor: int


@_message(134, "<H")
class Store(Message):
    """Keeps the settings and calibrations across power cuts."""

    token: int


@_message(135, "<HB")
class Reset(Message):
    """Ends injection, forgets what the filters have learnt, and replaces the settings."""

    token: int
    kind: int


@_message(136, "<HI")
class Inject(Message):
    """From now on ignore the chips, and take samples and time from Sample and Advance. Settings stay."""

    token: int
    time_us: int


@_message(137, "<HI")
class Speed(Message):
    """Changes a bridge's serial speed, after the Ack. It goes back to 115,200 after two seconds with no frame from the host."""

    token: int
    baud: int
