"""One known movement, as each maker's program would export it."""

import numpy as np

G = 9.80665
N = np.arange(100)
T = N / 50
ANGLE = 0.2 + 0.6 * T + 0.1 * T**2
ZERO = 0 * T
GYRO = np.column_stack([0.6 + 0.2 * T, ZERO, ZERO])
DEGREES = np.degrees(GYRO)
GRAVITY = G * np.column_stack([ZERO, np.sin(ANGLE), np.cos(ANGLE)])
LINEAR = np.column_stack([0.3 + 0.1 * T, ZERO, ZERO])
ACCEL = GRAVITY + LINEAR
FIELD = np.column_stack([20 + T, ZERO + 5, ZERO - 40])
TURNS = np.column_stack([np.cos(GYRO[:, 0] / 100), np.sin(GYRO / 100)])
QUATERNION = np.column_stack([np.cos(ANGLE / 2), np.sin(ANGLE / 2), ZERO, ZERO])
MATRIX = np.column_stack(
    [ZERO + 1, ZERO, ZERO, ZERO, np.cos(ANGLE), np.sin(ANGLE), ZERO, -np.sin(ANGLE), np.cos(ANGLE)]
)
EPOCH = 1_700_000_000
BLANK = [""] * len(T)


def xyz(pattern, axes="XYZ"):
    return ",".join(pattern.format(axis) for axis in axes)


def table(header, *columns, title="", separator=",", point=".", every=1):
    def cells(part):
        return [part] if isinstance(part, str) else [f"{x:.15g}".replace(".", point) for x in np.ravel(part)]

    rows = [
        separator.join(cell for part in row for cell in cells(part)) for row in zip(*columns, strict=True)
    ]
    return title + "\n".join([header.replace(",", separator), *rows[::every]]) + "\n"


IMU = f"{xyz('Acc_{}')},{xyz('Gyr_{}')}"
X_IO = f"{xyz('Gyroscope {} (deg/s)')},{xyz('Accelerometer {} (g)')}"
TICKS = "PacketCounter,SampleTimeFine"
MT = "// General information:\n"
PHYPHOX_GYRO = table(f'"Time (s)",{xyz("Gyroscope {} (rad/s)", "xyz")}', T, GYRO)
TOOLBOX = f"time,{xyz('gF{}', 'xyz')},{xyz('w{}', 'xyz')}"
SHIMMER_UNITS = "m/(s^2),m/(s^2),m/(s^2),deg/s,deg/s,deg/s"
SHIMMER = f"{xyz('S_1A_Accel_WR_{}_CAL')},{xyz('S_1A_Gyro_{}_CAL')}"
DATES = [f"2024-02-29 10:15:{7 + t:07.4f}" for t in T]
LOGGER_TIMES = (EPOCH + T) * 1e9, T


def phyphox(values, heading="Acceleration {} (m/s^2)"):
    return table(f"Time (s),{xyz(heading, 'xyz')}", T, values, separator=";", point=",")


def logger(platform, standardised="false", **sensors):
    header = "time,seconds_elapsed,z,y,x"
    return {
        "Metadata.csv": f"version,device name,platform,standardisation\n3,A phone,{platform},{standardised}",
        "Annotation.csv": "",
        **{f"{name}.csv": table(header, *LOGGER_TIMES, values[:, ::-1]) for name, values in sensors.items()},
    }


def metawear(name="A", start=0, serial="C0FFEE123456"):
    stem, clock = f"{name}_2024-02-29T10.15.07.000_{serial}", (EPOCH + start + T) * 1000
    return {
        f"{stem}_Accelerometer_16.667Hz_1.5.csv": table(
            f"epoc (ms),{xyz('{}-axis (g)')}", clock, ACCEL / G, every=3
        ),
        f"{stem}_Gyroscope_50.000Hz_1.5.csv": table(f"epoch (ms),{xyz('{}-axis (deg/s)')}", clock, DEGREES),
    }


def dot(start=0, title="", rows=100):
    return table(
        f"{TICKS},{IMU}",
        *(part[:rows] for part in (N, (start + T * 1e6).round() % 2**32, ACCEL, DEGREES)),
        title=title,
    )


EXPORTS = {
    "xsens, counter wraps": table(
        f"{TICKS},{IMU}",
        (N + 65500) % 65536,
        BLANK,
        ACCEL,
        GYRO,
        title="// Update Rate: 50.0Hz\n",
        separator="\t",
    ),
    "xsens, no title, day wraps": table(f"{TICKS},{IMU}", N, (N * 200 - 999) % 864_000_000, ACCEL, GYRO),
    "xsens, no counter": table(IMU, ACCEL, GYRO, title="// Sample rate: 50,0Hz\n", separator=";", point=","),
    "xsens, increments": table(
        f"Counter,{xyz('VelInc_{}')},{xyz('OriInc_q{}', '0123')}",
        N,
        ACCEL / 50,
        TURNS,
        title="// Sample rate: 50Hz\n",
    ),
    "xsens, rate by quaternion": table(
        f"PacketCounter,{IMU},{xyz('Quat_q{}', '0123')}", N, ACCEL, GYRO, QUATERNION, title=MT
    ),
    "xsens, rate by angles": table(
        f"PacketCounter,{IMU},Roll,Pitch,Yaw", N, ACCEL, GYRO, np.degrees(ANGLE), ZERO, ZERO, title=MT
    ),
    "xsens, rate by matrix": table(
        f"PacketCounter,{IMU}," + ",".join(xyz(f"Mat[{{}}][{c}]", "123") for c in "123"),
        N,
        ACCEL,
        GYRO,
        MATRIX,
        title=MT,
    ),
    "xsens, rate by increments": table(
        f"PacketCounter,{IMU},{xyz('VelInc_{}')}", N, ACCEL, GYRO, ACCEL / 50, title=MT
    ),
    "dot, clock wraps": dot(2**32 - 500_000, "sep=,\nDeviceTag:,One\n\n"),
    "dot, no title": dot(5e6),
    "dot, increments": table(
        f"{TICKS},{xyz('dq_{}', 'WXYZ')},{xyz('dv[{}]', '123')}", N, T * 1e6, TURNS, ACCEL / 50
    ),
    "x-imu3": {
        "Inertial.csv": table(
            f"Timestamp (us),{X_IO}",
            9e8 + T * 1e6,
            DEGREES,
            ACCEL / G,
        ),
        "Magnetometer.csv": table(f"Timestamp (us),{xyz('{} (a.u.)')}", 9e8 + T * 1e6, FIELD / 45, every=3),
        "HighGAccelerometer.csv": table(f"Timestamp (us),{xyz('{} (g)')}", 9e8 + T * 1e6, ACCEL),
    },
    "ngimu": {
        "sensors.csv": table(
            f"Time (s),{X_IO},{xyz('Magnetometer {} (uT)')}",
            *(T, DEGREES, ACCEL / G, FIELD),
        ),
        "linear.csv": table(f"Time (s),{xyz('{} (g)')}", T, LINEAR / G),
        "earth.csv": table(f"Time (s),{xyz('{} (g)')}", T, LINEAR / G),
    },
    "metawear": metawear(),
    "shimmer": table(
        f"S_1A_Timestamp_Unix_CAL,{SHIMMER}\nms,{SHIMMER_UNITS}",
        (EPOCH + T) * 1000,
        ACCEL,
        DEGREES,
        title='"sep=\t"\n',
        separator="\t",
    ),
    "shimmer, dates": table(
        f"S_1A_TimestampSync_FormattedUnix_CAL,{SHIMMER}\nyyyy/mm/dd hh:mm:ss.000,{SHIMMER_UNITS}",
        *([date.replace("-", "/") for date in DATES], ACCEL, DEGREES),
    ),
    "shimmer capture": table(
        f"Timestamp,Timestamp,{xyz('Gyroscope {}')},"
        f"{xyz('Low Noise Accelerometer {}')},{xyz('Gyroscope {}')}\n"
        f"{'RAW,CAL,RAW,RAW,RAW' + ',CAL' * 6}\n,mSecs,,,{',m/(sec^2)*' * 3}{',deg/sec*' * 3}",
        *(N * 655, T * 1000, DEGREES * 65, ACCEL, DEGREES),
    ),
    "phyphox": {
        "Gyroscope.csv": PHYPHOX_GYRO,
        "Accelerometer.csv": phyphox(ACCEL),
        "Linear Accelerometer.csv": phyphox(LINEAR, "{} (m/s^2)"),
        "Magnetometer.csv": phyphox(FIELD, "Magnetic field {} (µT)"),
        "meta/device.csv": "property,value\n",
    },
    "phyphox, gravity apart": {
        "Gyroscope.csv": PHYPHOX_GYRO,
        "Gravity.csv": phyphox(GRAVITY),
        "Linear Acceleration.csv": phyphox(LINEAR, "Linear Acceleration {} (m/s^2)"),
    },
    "phyphox, side by side": table(
        f"Time (s),{xyz('Acceleration {} (m/s^2)')},Time (s),{xyz('Gyroscope {} (rad/s)')}",
        *(np.append(T[1:], 2), np.vstack([ACCEL[1:], ACCEL[-1]]), T, GYRO),
    ),
    "logger, ios": logger(
        "ios", Gyroscope=GYRO, GyroscopeUncalibrated=GYRO + 1, Accelerometer=-LINEAR, Gravity=-GRAVITY
    ),
    "logger, standardised": logger("ios", "true", Gyroscope=GYRO, Accelerometer=LINEAR, Gravity=GRAVITY),
    "logger, android": logger(
        "android", Gyroscope=GYRO, Accelerometer=LINEAR, TotalAcceleration=ACCEL, Magnetometer=FIELD
    ),
    "logger, uncalibrated": logger("ios", GyroscopeUncalibrated=GYRO, AccelerometerUncalibrated=-ACCEL / G),
    "logger, watch": {
        **logger("ios"),
        "WristMotion.csv": table(
            f"time,seconds_elapsed,{xyz('rotationRate{}')},{xyz('gravity{}')},{xyz('acceleration{}')}",
            *(*LOGGER_TIMES, GYRO, -GRAVITY / G, -LINEAR / G),
        ),
    },
    "toolbox": table(TOOLBOX, T, ACCEL / G, GYRO, title="\n", separator=";", point=",").replace("-", "−"),
    "toolbox, past noon": table(
        TOOLBOX, [f"{'12:59:59' if n < 50 else '01:00:00'}:{n % 50 * 20:03}" for n in N], ACCEL / G, GYRO
    ),
    "toolbox, iphone": table(TOOLBOX, DATES, -ACCEL / G, GYRO),
    "toolbox, dated android": table(TOOLBOX, DATES, ACCEL / G, GYRO),
}
WITH_FIELD = ("x-imu3", "ngimu", "phyphox", "logger, android")
