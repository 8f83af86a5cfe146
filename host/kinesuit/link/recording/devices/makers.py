"""What each maker's software writes. Headings are patterns for keys, less any unit in brackets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

GRAVITY = 9.80665


class Quantity(Enum):
    GYRO = auto()
    RAW_GYRO = auto()
    """With its bias left in."""
    TURN_STEP = auto()
    """The vector part of the quaternion by which it turned since the sample before."""
    ACCEL = auto()
    RAW_ACCEL = auto()
    SPEED_STEP = auto()
    LINEAR = auto()
    """Acceleration from which the device has taken gravity."""
    GRAVITY = auto()
    FIELD = auto()
    # The device's own orientation serves only to find the rate of a file that gives none.
    QUATERNION = auto()
    MATRIX = auto()
    EULER = auto()


class Signs(Enum):
    """Apple's accelerometers read the opposite of everyone else's. This is how to tell which a file has."""

    USUAL = auto()
    IN_METADATA = auto()
    BY_OPENING_POSE = auto()


Q = Quantity

_TURNING = {"rad/s": 1.0, **dict.fromkeys(("deg/s", "deg/sec", "°/s", "dps"), math.pi / 180)}
_PUSHING = {"g": GRAVITY, **dict.fromkeys(("m/s^2", "m/s2", "m/(s^2)", "m/(sec^2)"), 1.0)}
# Fusion needs only a rough strength, so a unit that stands for the Earth's field is taken as a usual one.
_FIELD = {"ut": 1.0, "μt": 1.0, "t": 1e6, **dict.fromkeys(("a.u.", "local_flux", "local"), 45.0)}
UNITS: dict[Quantity, dict[str, float]] = {
    **{quantity: {"1": 1.0} for quantity in Quantity},
    **dict.fromkeys((Q.GYRO, Q.RAW_GYRO), _TURNING),
    **dict.fromkeys((Q.ACCEL, Q.RAW_ACCEL, Q.LINEAR, Q.GRAVITY), _PUSHING),
    Q.FIELD: _FIELD,
}
SECONDS = {"s": 1.0, "ms": 1e-3, "msecs": 1e-3, "100us": 1e-4, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
COUNTS = "counts"
"""The unit of a clock that counts samples."""

FILE_WORDS = {
    "ignored": r"watch(accel|gyro|magnet)[a-z]*|magnetometer_?uncalibrated|high_?g_?accel[a-z]*",
    "raw_gyro": r"gyroscope_?uncalibrated",
    "raw_accel": r"accelerometer_?uncalibrated",
    "total": r"total_?acceleration|acceleration_\(?with_g[a-z]*\)?",
    "linear": r"linear(_?acc[a-z]*)?|earth(_?acceleration)?$|acceleration_\(?without_g[a-z]*\)?",
    "gravity": r"gravity",
    "wrist": r"wrist_?motion",
    "gyro": r"(?<![a-z])gyr[a-z]*",
    "accel": r"(?<![a-z])acc(el[a-z]*)?(?![a-z])",
    "field": r"(?<![a-z])mag(net[a-z]*(_field)?)?(?![a-z])",
}
"""What a file's name says that it holds. The last such word in it counts."""


@dataclass(frozen=True)
class Channel:
    """A column for each axis. A file's first channel for a quantity is the one that is read."""

    quantity: Quantity
    heading: str
    """With {} for the axis, and a group for the device's name if it has one."""
    unit: str = ""
    """As its maker documents it. The file's own comes first, and with neither the columns are not read."""
    file: str = ""
    """The one of FILE_WORDS that the file's name must have."""
    axes: Sequence[str] = "xyz"
    apple_unit: str = ""


@dataclass(frozen=True)
class TimeColumn:
    heading: str
    unit: str = ""
    wraps: Sequence[int] = ()
    """The counts at which it may start again."""


@dataclass(frozen=True)
class Maker:
    clocks: Sequence[TimeColumn]
    """The best first."""
    channels: Sequence[Channel]
    mark: str = ""
    """What only this maker writes above the header."""
    tag: str = ""
    """Finds the sensor's name there."""
    rate: str = ""
    """Finds its samples a second there."""
    rates: Sequence[int] = ()
    """Those that it can be set to."""
    signs: Signs = Signs.USUAL
    holds: bool = False
    """A row is written when any one sensor reports, and repeats the others' last readings."""
    aside: bool = False
    """It comes along with another sensor's export, and is read only where there is no other."""


def _named_by_file(heading: str) -> tuple[Channel, ...]:
    """Three files with the same headings."""
    return (
        Channel(Q.LINEAR, heading, file="linear"),
        Channel(Q.GRAVITY, heading, file="gravity"),
        Channel(Q.ACCEL, heading),
    )


XSENS = Maker(
    clocks=(
        TimeColumn("sample_?time_?fine", "100us", wraps=(864_000_000, 2**32)),
        TimeColumn("(packet|sample)?_?counter", COUNTS, wraps=(2**16, 2**32)),
    ),
    channels=(
        Channel(Q.GYRO, "gyr_{}", "rad/s"),
        Channel(Q.ACCEL, "acc_{}", "m/s2"),
        Channel(Q.FIELD, "mag_{}", "a.u."),
        Channel(Q.TURN_STEP, "oriinc_q{}", "1", axes="123"),
        Channel(Q.TURN_STEP, "oriinc_{}", "1"),
        Channel(Q.SPEED_STEP, "velinc_{}", "1"),
        Channel(Q.LINEAR, "freeacc_{}", "m/s2"),
        Channel(Q.LINEAR, "freeacc_{}", "m/s2", axes="enu"),
        Channel(Q.QUATERNION, "quat_q{}", "1", axes="0123"),
        Channel(Q.QUATERNION, "quat_{}", "1", axes="wxyz"),
        Channel(
            Q.MATRIX, "mat{}", "1", axes=[rf"\[{row}\]\[{column}\]" for row in "123" for column in "123"]
        ),
        Channel(Q.EULER, "{}", "1", axes=("roll", "pitch", "yaw")),
    ),
    mark=r'^"?//',
    rate=r"(?:update|sample) rate:\W*(\d+(?:[.,]\d+)?) *hz",
    rates=(10, 20, 25, 30, 40, 50, 60, 75, 80, 100, 120, 150, 200, 256, 400, 512),
)

MOVELLA_DOT = Maker(
    clocks=(TimeColumn("sample_?time_?fine", "us", wraps=(2**32,)),),
    channels=(
        Channel(Q.GYRO, "gyr_{}", "deg/s"),
        Channel(Q.ACCEL, "acc_{}", "m/s2"),
        Channel(Q.FIELD, "mag_{}", "a.u."),
        Channel(Q.TURN_STEP, "dq_{}", "1"),
        Channel(Q.SPEED_STEP, r"dv\[{}\]", "1", axes="123"),
        Channel(Q.SPEED_STEP, "dv_{}", "1"),
        Channel(Q.LINEAR, "freeacc_{}", "m/s2"),
    ),
    mark="device ?tag",
    tag="device ?tag:(.*)",
)

X_IO_AND_PHYPHOX = Maker(  # The x-IMU3, the NGIMU and phyphox give every column's unit.
    clocks=(TimeColumn("timestamp|time|t"), TimeColumn(".*time.*|zeit|temps|tiempo|tempo|tijd")),
    channels=(
        Channel(Q.GYRO, "(?:gyr[a-z]*_?|rotation_(?:rate_)?|angular_velocity_)?{}"),
        Channel(Q.LINEAR, "lin(?:ear)?_?acc[a-z]*_?{}"),
        Channel(Q.GRAVITY, "gravity_{}"),
        Channel(Q.ACCEL, "accelerometer_{}"),
        *_named_by_file("(?:acc(?:el(?:eration)?)?_?|acceleration_with_g_)?{}"),
        Channel(Q.FIELD, "(?:mag[a-z]*_?|magnetic_field_)?{}"),
    ),
)

METAWEAR = Maker(  # Its magnetometer is saved with no calibration, and so is not read.
    clocks=(TimeColumn("epoch?", "ms"), TimeColumn("elapsed", "s")),
    channels=(Channel(Q.GYRO, "{}_axis"), *_named_by_file("{}_axis")),
)

_SHIMMER = "(?:(?P<device>.+?)_)??"
SHIMMER = Maker(
    clocks=(
        TimeColumn(_SHIMMER + "timestampsync_(?:[a-z]+_)?cal", "ms"),
        TimeColumn(_SHIMMER + "(?<!system_)time_?stamp(?:_[a-z]+){0,2}(?<!uncal)(?<!raw)", "ms"),
        TimeColumn(_SHIMMER + "system_timestamp(?:_plot)?(?:_cal)?", "ms"),
    ),
    channels=(
        # Consensys ends a heading with _CAL. Shimmer Capture has rows for that and the unit below it.
        Channel(Q.GYRO, _SHIMMER + "gyro_{}_cal", "deg/s"),
        Channel(Q.GYRO, "gyro(?:scope)?_{}"),
        Channel(Q.ACCEL, _SHIMMER + "accel_ln_{}_cal", "m/s2"),
        Channel(Q.ACCEL, _SHIMMER + "accel_(?:wr_)?{}_cal", "m/s2"),
        Channel(Q.ACCEL, "(?:accel_ln|low_noise_accelerometer)_{}"),
        Channel(Q.ACCEL, "(?:accel_wr|(?:wide_range_)?accelerometer)_{}"),
        Channel(Q.FIELD, _SHIMMER + "mag_{}_cal", "local_flux"),
        Channel(Q.FIELD, "mag(?:netometer)?_{}"),
    ),
)

_LOGGER_CLOCKS = (TimeColumn("time", "ns"), TimeColumn("seconds_elapsed", "s"))
SENSOR_LOGGER = Maker(
    clocks=_LOGGER_CLOCKS,
    channels=(
        Channel(Q.GYRO, "{}", "rad/s", file="gyro"),
        Channel(Q.RAW_GYRO, "{}", "rad/s", file="raw_gyro"),
        Channel(Q.ACCEL, "{}", "m/s2", file="total"),
        Channel(Q.RAW_ACCEL, "{}", "m/s2", file="raw_accel", apple_unit="g"),
        Channel(Q.LINEAR, "{}", "m/s2", file="accel", apple_unit="m/s2"),
        Channel(Q.GRAVITY, "{}", "m/s2", file="gravity", apple_unit="m/s2"),
        Channel(Q.FIELD, "{}", "ut", file="field"),
    ),
    signs=Signs.IN_METADATA,
)

SENSOR_LOGGER_WATCH = Maker(
    clocks=_LOGGER_CLOCKS,
    channels=(
        Channel(Q.GYRO, "rotationrate{}", "rad/s", file="wrist"),
        Channel(Q.LINEAR, "acceleration{}", "m/s2", file="wrist", apple_unit="g"),
        Channel(Q.GRAVITY, "gravity{}", "m/s2", file="wrist", apple_unit="g"),
    ),
    signs=Signs.IN_METADATA,
    aside=True,
)

PHYSICS_TOOLBOX = Maker(
    clocks=(TimeColumn("time", "s"),),
    channels=(
        Channel(Q.GYRO, "w{}", "rad/s"),
        Channel(Q.ACCEL, "gf{}", "g"),
        Channel(Q.LINEAR, "a{}", "m/s2"),
        Channel(Q.FIELD, "b{}", "ut"),
    ),
    signs=Signs.BY_OPENING_POSE,
    holds=True,
)

MAKERS = (
    XSENS,
    MOVELLA_DOT,
    X_IO_AND_PHYPHOX,
    METAWEAR,
    SHIMMER,
    SENSOR_LOGGER,
    SENSOR_LOGGER_WATCH,
    PHYSICS_TOOLBOX,
)
