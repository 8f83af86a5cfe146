"""Generated from protocol/messages.toml by tools/generate.py. Do not edit."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from struct import Struct
from typing import ClassVar, Self

VERSION = 1
FIRMWARE_REVISION = 1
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
    """Flags, ORed together: a sensor's state. The last four are set if they held at any time since its previous Health."""

    PRESENT = 1
    MAGNETOMETER = 2
    AT_REST = 4
    CALIBRATING = 8
    GYRO_CLIPPED = 16
    ACCEL_CLIPPED = 32
    FIELD_DISTURBED = 64
    BAD_SAMPLES = 128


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
    Setting.RAW: Limits(0, 1, 0),
    Setting.MAGNETOMETER: Limits(0, 1, 1),
    Setting.RATE: Limits(25, 1000, 100),
    Setting.SEGMENT: Limits(0, 15, 0, Segment),
}


BY_ID: "dict[int, type[Message]]" = {}


@dataclass(frozen=True, slots=True)
class Message:
    """One with a vector or a tail has its own `pack` and `unpack`."""

    ID: ClassVar[int]
    LAYOUT: ClassVar[Struct]

    def __init_subclass__(cls) -> None:
        BY_ID[cls.ID] = cls

    def pack(self) -> bytes:
        """The payload, without its type and length."""
        names: tuple[str, ...] = self.__match_args__
        return self.LAYOUT.pack(*[getattr(self, name) for name in names])

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        """Missing fields read as zero, and extra bytes are skipped."""
        return cls(*cls.LAYOUT.unpack_from(payload.ljust(cls.LAYOUT.size, b"\0")))


@dataclass(frozen=True, slots=True)
class Orientations(Message):
    """The orientation of each sensor that has a new sample, at the frame's time."""

    ID = 1
    LAYOUT = Struct("<H")
    sensors: int
    tail: bytes

    def pack(self) -> bytes:
        return self.LAYOUT.pack(self.sensors) + self.tail

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        values = cls.LAYOUT.unpack_from(payload.ljust(2, b"\0"))
        return cls(values[0], payload[2:])


@dataclass(frozen=True, slots=True)
class Health(Message):
    """One sensor's state."""

    ID = 2
    LAYOUT = Struct("<BBBHHH")
    sensor: int
    segment: int
    chip: int
    condition: int
    rate_hz: int
    lost_samples: int


@dataclass(frozen=True, slots=True)
class Takeoff(Message):
    """The wearer has jumped. Sent once a jump, as early as the detector allows."""

    ID = 3
    LAYOUT = Struct("<BII")
    sensor: int
    takeoff_us: int
    detected_us: int


@dataclass(frozen=True, slots=True)
class Landing(Message):
    """The latest jump has ended. Not sent if no landing is seen."""

    ID = 4
    LAYOUT = Struct("<BIIf")
    sensor: int
    takeoff_us: int
    landing_us: int
    height_m: float


@dataclass(frozen=True, slots=True)
class Identity(Message):
    """What the device is. Sent at boot and in answer to Hello."""

    ID = 5
    LAYOUT = Struct("<IBHHBB")
    device: int
    board: int
    revision: int
    capabilities: int
    max_sensors: int
    injecting: int


@dataclass(frozen=True, slots=True)
class Counters(Message):
    """Faults since boot. Sent in answer to Hello."""

    ID = 6
    LAYOUT = Struct("<III")
    bad_frames: int
    dropped_frames: int
    bus_faults: int


@dataclass(frozen=True, slots=True)
class Restarted(Message):
    """The clock and every sensor start afresh with this frame: after boot, Inject and Reset."""

    ID = 7
    LAYOUT = Struct("<")


@dataclass(frozen=True, slots=True)
class Ack(Message):
    """The answer to a command, after any other messages that the command causes."""

    ID = 8
    LAYOUT = Struct("<HBI")
    token: int
    result: int
    value: int


@dataclass(frozen=True, slots=True)
class Calibrated(Message):
    """One sensor has finished a Calibrate."""

    ID = 9
    LAYOUT = Struct("<BB")
    sensor: int
    result: int


@dataclass(frozen=True, slots=True)
class Sample(Message):
    """One uncalibrated reading in the sensor's own axes. A device sends these while `raw` is on, and takes them after Inject."""

    ID = 64
    LAYOUT = Struct("<BBI3f3f3f")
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


@dataclass(frozen=True, slots=True)
class Advance(Message):
    """After Inject: move the device's clock to this time and report the samples given so far."""

    ID = 65
    LAYOUT = Struct("<I")
    time_us: int


@dataclass(frozen=True, slots=True)
class Relay(Message):
    """Between a host and a bridge, either way: one radio datagram, as radio.md lays it out."""

    ID = 66
    LAYOUT = Struct("<")
    tail: bytes

    def pack(self) -> bytes:
        return self.LAYOUT.pack() + self.tail

    @classmethod
    def unpack(cls, payload: bytes) -> Self:
        return cls(payload[0:])


@dataclass(frozen=True, slots=True)
class Hello(Message):
    """Asks for Identity, Counters and each known sensor's Health."""

    ID = 128
    LAYOUT = Struct("<H")
    token: int


@dataclass(frozen=True, slots=True)
class Configure(Message):
    """Changes a setting until the next Reset or power cut."""

    ID = 129
    LAYOUT = Struct("<HBBI")
    token: int
    setting: int
    sensor: int
    value: int


@dataclass(frozen=True, slots=True)
class Query(Message):
    """Reads a setting into the Ack's value."""

    ID = 130
    LAYOUT = Struct("<HBB")
    token: int
    setting: int
    sensor: int


@dataclass(frozen=True, slots=True)
class Calibrate(Message):
    """Measures gyro bias over two still seconds. Acknowledged at once; each sensor then sends Calibrated."""

    ID = 131
    LAYOUT = Struct("<HH")
    token: int
    sensors: int


@dataclass(frozen=True, slots=True)
class Calibration(Message):
    """Sets a sensor's calibration. A device also sends it in answer to QueryCalibration."""

    ID = 132
    LAYOUT = Struct("<HB3f3f3f3f9f")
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


@dataclass(frozen=True, slots=True)
class QueryCalibration(Message):
    """Asks for a sensor's Calibration."""

    ID = 133
    LAYOUT = Struct("<HB")
    token: int
    sensor: int


@dataclass(frozen=True, slots=True)
class Store(Message):
    """Keeps the settings and calibrations across power cuts."""

    ID = 134
    LAYOUT = Struct("<H")
    token: int


@dataclass(frozen=True, slots=True)
class Reset(Message):
    """Ends injection, forgets what the filters have learnt, and replaces the settings."""

    ID = 135
    LAYOUT = Struct("<HB")
    token: int
    kind: int


@dataclass(frozen=True, slots=True)
class Inject(Message):
    """From now on ignore the chips, and take samples and time from Sample and Advance. Settings stay."""

    ID = 136
    LAYOUT = Struct("<HI")
    token: int
    time_us: int


@dataclass(frozen=True, slots=True)
class Speed(Message):
    """Changes a bridge's serial speed, after the Ack. It goes back to 115,200 after two seconds with no frame from the host."""

    ID = 137
    LAYOUT = Struct("<HI")
    token: int
    baud: int
