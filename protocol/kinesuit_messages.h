/* Generated from protocol/messages.toml by tools/generate.py. Do not edit. */
/* clang-format off */
#ifndef KINESUIT_MESSAGES_H
#define KINESUIT_MESSAGES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KS_VERSION 1U
#define KS_FIRMWARE_REVISION 2U
#define KS_MAX_FRAME_SIZE 250U
#define KS_MAX_SENSORS 16U
#define KS_MAX_AVERAGE_WINDOW 100U
#define KS_FIRST_COMMAND 128U

/* Where a sensor is worn. */
#define KS_SEGMENT_NONE 0U
#define KS_SEGMENT_PELVIS 1U
#define KS_SEGMENT_TRUNK 2U
#define KS_SEGMENT_HEAD 3U
#define KS_SEGMENT_LEFT_UPPER_ARM 4U
#define KS_SEGMENT_LEFT_FOREARM 5U
#define KS_SEGMENT_LEFT_HAND 6U
#define KS_SEGMENT_RIGHT_UPPER_ARM 7U
#define KS_SEGMENT_RIGHT_FOREARM 8U
#define KS_SEGMENT_RIGHT_HAND 9U
#define KS_SEGMENT_LEFT_THIGH 10U
#define KS_SEGMENT_LEFT_SHANK 11U
#define KS_SEGMENT_LEFT_FOOT 12U
#define KS_SEGMENT_RIGHT_THIGH 13U
#define KS_SEGMENT_RIGHT_SHANK 14U
#define KS_SEGMENT_RIGHT_FOOT 15U

/* What the firmware runs on. */
#define KS_BOARD_UNKNOWN 0U
#define KS_BOARD_NATIVE 1U
#define KS_BOARD_EMULATED_M7 2U
#define KS_BOARD_TEENSY40 3U
#define KS_BOARD_TEENSY41 4U
#define KS_BOARD_DESKTOP_MICROPYTHON 5U
#define KS_BOARD_DESKTOP_CPYTHON 6U
#define KS_BOARD_ESP32 7U
#define KS_BOARD_ESP32S3 8U
#define KS_BOARD_PICO2W 9U

/* Where a sensor's samples come from. */
#define KS_CHIP_UNKNOWN 0U
#define KS_CHIP_INJECTED 1U
#define KS_CHIP_ICM45686 2U
#define KS_CHIP_LSM6DSV 3U
#define KS_CHIP_LSM6DSR 4U
#define KS_CHIP_MPU6050 5U
#define KS_CHIP_MPU6500 6U
#define KS_CHIP_MPU9250 7U
#define KS_CHIP_MPU9255 8U
#define KS_CHIP_ICM45605 9U
#define KS_CHIP_ICM42688 10U
#define KS_CHIP_LSM6DSO 11U
#define KS_CHIP_LSM6DSV32X 12U
#define KS_CHIP_MPU_CLONE 13U

/* Flags, ORed together: what a device can do. */
#define KS_CAPABILITY_ORIENTATIONS 1U
#define KS_CAPABILITY_JUMPS 2U
#define KS_CAPABILITY_RAW_SAMPLES 4U
#define KS_CAPABILITY_INJECTION 8U
#define KS_CAPABILITY_STORAGE 16U
#define KS_CAPABILITY_CHIPS 32U
#define KS_CAPABILITY_BRIDGE 64U

/* Flags, ORed together: a sensor's state. From `gyro_clipped` to `field_unfit`, they are set if they held at any time since its previous Health. */
#define KS_CONDITION_PRESENT 1U
#define KS_CONDITION_MAGNETOMETER 2U
#define KS_CONDITION_AT_REST 4U
#define KS_CONDITION_CALIBRATING 8U
#define KS_CONDITION_GYRO_CLIPPED 16U
#define KS_CONDITION_ACCEL_CLIPPED 32U
#define KS_CONDITION_FIELD_DISTURBED 64U
#define KS_CONDITION_BAD_SAMPLES 128U
#define KS_CONDITION_FROZEN 256U
#define KS_CONDITION_GYRO_DEAD 512U
#define KS_CONDITION_ACCEL_DEAD 1024U
#define KS_CONDITION_WRONG_GRAVITY 2048U
#define KS_CONDITION_TURN_MISSED 4096U
#define KS_CONDITION_FIELD_UNFIT 8192U

/* How orientation is worked out. */
#define KS_FILTER_FUSION 0U
#define KS_FILTER_GYRO_FREE 1U

/* How jumps are found. */
#define KS_DETECTOR_PUSH 0U
#define KS_DETECTOR_FREE_FALL 1U
#define KS_DETECTOR_FLIGHT_TIME 2U
#define KS_DETECTOR_FUSED 3U

/* How a command ended. */
#define KS_RESULT_OK 0U
#define KS_RESULT_UNSUPPORTED 1U
#define KS_RESULT_OUT_OF_RANGE 2U
#define KS_RESULT_NO_SUCH_SENSOR 3U
#define KS_RESULT_STORAGE_FAILED 4U
#define KS_RESULT_MOVED 5U

/* What Reset goes back to: the stored settings, the defaults (leaving storage alone), or power-on. */
#define KS_RESET_KIND_STORED 0U
#define KS_RESET_KIND_DEFAULTS 1U
#define KS_RESET_KIND_REBOOT 2U

/* What Configure sets and Query reads. */
#define KS_SETTING_FILTER 1U
#define KS_SETTING_DETECTOR 2U
#define KS_SETTING_AVERAGE_WINDOW 3U
#define KS_SETTING_RAW 4U
#define KS_SETTING_MAGNETOMETER 5U
#define KS_SETTING_RATE 6U
#define KS_SETTING_SEGMENT 7U

#define KS_LAST_SETTING 7U

typedef struct {
    uint32_t lowest;
    uint32_t highest;
    uint32_t initial; /* the default */
    uint8_t stored;   /* 1 if Store keeps it */
} ks_limits;

/* Null if there is no such setting. */
static inline const ks_limits* ks_limits_of(uint8_t setting) {
    static const ks_limits limits[KS_LAST_SETTING] = {
        {0U, 1U, 0U, 1U}, /* filter */
        {0U, 3U, 0U, 1U}, /* detector */
        {0U, 100U, 0U, 1U}, /* average_window */
        {0U, 2U, 0U, 0U}, /* raw */
        {0U, 1U, 1U, 1U}, /* magnetometer */
        {25U, 1000U, 100U, 1U}, /* rate */
        {0U, 15U, 0U, 1U}, /* segment */
    };
    return setting >= 1 && setting <= KS_LAST_SETTING ? &limits[setting - 1] : NULL; /* NOLINT: this is C */
}

/* Reads little-endian values. Past the end it reads zeros, which is how fields added later default. */
typedef struct {
    const uint8_t* bytes;
    size_t left;
} ks_reader;

/* Appends to a buffer that the caller has made sure is big enough. */
typedef struct {
    uint8_t* bytes;
    size_t size;
} ks_writer;

static inline uint8_t ks_get_u8(ks_reader* in) {
    if (in->left == 0) {
        return 0;
    }
    in->left--;
    return *in->bytes++;
}

static inline uint16_t ks_get_u16(ks_reader* in) {
    const uint16_t low = ks_get_u8(in);
    return (uint16_t)(low | (uint32_t)ks_get_u8(in) << 8);
}

static inline uint32_t ks_get_u32(ks_reader* in) {
    const uint32_t low = ks_get_u16(in);
    return low | (uint32_t)ks_get_u16(in) << 16;
}

static inline float ks_get_f32(ks_reader* in) {
    const uint32_t bits = ks_get_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline void ks_put_u8(ks_writer* out, uint8_t value) { out->bytes[out->size++] = value; }

static inline void ks_put_u16(ks_writer* out, uint16_t value) {
    ks_put_u8(out, (uint8_t)value);
    ks_put_u8(out, (uint8_t)(value >> 8));
}

static inline void ks_put_u32(ks_writer* out, uint32_t value) {
    ks_put_u16(out, (uint16_t)value);
    ks_put_u16(out, (uint16_t)(value >> 16));
}

static inline void ks_put_f32(ks_writer* out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    ks_put_u32(out, bits);
}

/* The orientation of each sensor that has a new sample, at the frame's time. Then: five bytes for each set bit, lowest sensor first. */
#define KS_ORIENTATIONS 1U
#define KS_ORIENTATIONS_SIZE 2U

typedef struct {
    uint16_t sensors; /* Bit n is set if sensor n is included */
} ks_orientations;

static inline ks_orientations ks_get_orientations(ks_reader* in) {
    ks_orientations message;
    message.sensors = ks_get_u16(in);
    return message;
}

static inline void ks_put_orientations(ks_writer* out, const ks_orientations* message, size_t tail_size) {
    ks_put_u8(out, KS_ORIENTATIONS);
    ks_put_u8(out, (uint8_t)(KS_ORIENTATIONS_SIZE + tail_size));
    ks_put_u16(out, message->sensors);
}

/* One sensor's state. */
#define KS_HEALTH 2U
#define KS_HEALTH_SIZE 9U

typedef struct {
    uint8_t sensor; /* 0 to 15 */
    uint8_t segment; /* Segment */
    uint8_t chip; /* Chip */
    uint16_t condition; /* Condition */
    uint16_t rate_hz; /* Measured samples a second */
    uint16_t lost_samples; /* Samples lost or refused since the restart; wraps */
} ks_health;

static inline ks_health ks_get_health(ks_reader* in) {
    ks_health message;
    message.sensor = ks_get_u8(in);
    message.segment = ks_get_u8(in);
    message.chip = ks_get_u8(in);
    message.condition = ks_get_u16(in);
    message.rate_hz = ks_get_u16(in);
    message.lost_samples = ks_get_u16(in);
    return message;
}

static inline void ks_put_health(ks_writer* out, const ks_health* message) {
    ks_put_u8(out, KS_HEALTH);
    ks_put_u8(out, KS_HEALTH_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u8(out, message->segment);
    ks_put_u8(out, message->chip);
    ks_put_u16(out, message->condition);
    ks_put_u16(out, message->rate_hz);
    ks_put_u16(out, message->lost_samples);
}

/* The wearer has jumped. Sent once a jump, as early as the detector allows. */
#define KS_TAKEOFF 3U
#define KS_TAKEOFF_SIZE 9U

typedef struct {
    uint8_t sensor; /* The sensor that showed it */
    uint32_t takeoff_us; /* When the feet left the floor */
    uint32_t detected_us; /* The newest sample that the detector had */
} ks_takeoff;

static inline ks_takeoff ks_get_takeoff(ks_reader* in) {
    ks_takeoff message;
    message.sensor = ks_get_u8(in);
    message.takeoff_us = ks_get_u32(in);
    message.detected_us = ks_get_u32(in);
    return message;
}

static inline void ks_put_takeoff(ks_writer* out, const ks_takeoff* message) {
    ks_put_u8(out, KS_TAKEOFF);
    ks_put_u8(out, KS_TAKEOFF_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u32(out, message->takeoff_us);
    ks_put_u32(out, message->detected_us);
}

/* The latest jump has ended. Not sent if no landing is seen. */
#define KS_LANDING 4U
#define KS_LANDING_SIZE 13U

typedef struct {
    uint8_t sensor; /* The sensor that showed it */
    uint32_t takeoff_us; /* The take-off, as now known */
    uint32_t landing_us;
    float height_m; /* Negative if unknown */
} ks_landing;

static inline ks_landing ks_get_landing(ks_reader* in) {
    ks_landing message;
    message.sensor = ks_get_u8(in);
    message.takeoff_us = ks_get_u32(in);
    message.landing_us = ks_get_u32(in);
    message.height_m = ks_get_f32(in);
    return message;
}

static inline void ks_put_landing(ks_writer* out, const ks_landing* message) {
    ks_put_u8(out, KS_LANDING);
    ks_put_u8(out, KS_LANDING_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u32(out, message->takeoff_us);
    ks_put_u32(out, message->landing_us);
    ks_put_f32(out, message->height_m);
}

/* What the device is. Sent at boot and in answer to Hello. */
#define KS_IDENTITY 5U
#define KS_IDENTITY_SIZE 11U

typedef struct {
    uint32_t device; /* Serial number; 0 if the board has none */
    uint8_t board; /* Board */
    uint16_t revision; /* The firmware's revision */
    uint16_t capabilities; /* Capability */
    uint8_t max_sensors;
    uint8_t injecting; /* 1 between Inject and Reset */
} ks_identity;

static inline ks_identity ks_get_identity(ks_reader* in) {
    ks_identity message;
    message.device = ks_get_u32(in);
    message.board = ks_get_u8(in);
    message.revision = ks_get_u16(in);
    message.capabilities = ks_get_u16(in);
    message.max_sensors = ks_get_u8(in);
    message.injecting = ks_get_u8(in);
    return message;
}

static inline void ks_put_identity(ks_writer* out, const ks_identity* message) {
    ks_put_u8(out, KS_IDENTITY);
    ks_put_u8(out, KS_IDENTITY_SIZE);
    ks_put_u32(out, message->device);
    ks_put_u8(out, message->board);
    ks_put_u16(out, message->revision);
    ks_put_u16(out, message->capabilities);
    ks_put_u8(out, message->max_sensors);
    ks_put_u8(out, message->injecting);
}

/* Faults since boot. Sent in answer to Hello. */
#define KS_COUNTERS 6U
#define KS_COUNTERS_SIZE 12U

typedef struct {
    uint32_t bad_frames; /* Damaged frames received */
    uint32_t dropped_frames; /* Frames not sent because the host was not reading */
    uint32_t bus_faults; /* Times that a sensor bus had to be cleared */
} ks_counters;

static inline ks_counters ks_get_counters(ks_reader* in) {
    ks_counters message;
    message.bad_frames = ks_get_u32(in);
    message.dropped_frames = ks_get_u32(in);
    message.bus_faults = ks_get_u32(in);
    return message;
}

static inline void ks_put_counters(ks_writer* out, const ks_counters* message) {
    ks_put_u8(out, KS_COUNTERS);
    ks_put_u8(out, KS_COUNTERS_SIZE);
    ks_put_u32(out, message->bad_frames);
    ks_put_u32(out, message->dropped_frames);
    ks_put_u32(out, message->bus_faults);
}

/* The clock and every sensor start afresh with this frame: after boot, Inject and Reset. */
#define KS_RESTARTED 7U
#define KS_RESTARTED_SIZE 0U

static inline void ks_put_restarted(ks_writer* out) {
    ks_put_u8(out, KS_RESTARTED);
    ks_put_u8(out, KS_RESTARTED_SIZE);
}

/* The answer to a command, after any other messages that the command causes. */
#define KS_ACK 8U
#define KS_ACK_SIZE 7U

typedef struct {
    uint16_t token; /* The command's */
    uint8_t result; /* Result */
    uint32_t value; /* Query's answer; otherwise 0 */
} ks_ack;

static inline ks_ack ks_get_ack(ks_reader* in) {
    ks_ack message;
    message.token = ks_get_u16(in);
    message.result = ks_get_u8(in);
    message.value = ks_get_u32(in);
    return message;
}

static inline void ks_put_ack(ks_writer* out, const ks_ack* message) {
    ks_put_u8(out, KS_ACK);
    ks_put_u8(out, KS_ACK_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->result);
    ks_put_u32(out, message->value);
}

/* One sensor has finished a Calibrate. */
#define KS_CALIBRATED 9U
#define KS_CALIBRATED_SIZE 2U

typedef struct {
    uint8_t sensor;
    uint8_t result; /* Result */
} ks_calibrated;

static inline ks_calibrated ks_get_calibrated(ks_reader* in) {
    ks_calibrated message;
    message.sensor = ks_get_u8(in);
    message.result = ks_get_u8(in);
    return message;
}

static inline void ks_put_calibrated(ks_writer* out, const ks_calibrated* message) {
    ks_put_u8(out, KS_CALIBRATED);
    ks_put_u8(out, KS_CALIBRATED_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u8(out, message->result);
}

/* A node's battery and load. Sent once a second while a field is not 0, and once more when all are. */
#define KS_STATUS 16U
#define KS_STATUS_SIZE 6U

typedef struct {
    uint16_t battery_mv; /* Across its one lithium cell; 0 if that is not measured */
    uint16_t battery_mah; /* The cell's capacity; 0 if not known */
    uint16_t lowered_rate_hz; /* The reports a second that it has fallen back to; 0 while it keeps up */
} ks_status;

static inline ks_status ks_get_status(ks_reader* in) {
    ks_status message;
    message.battery_mv = ks_get_u16(in);
    message.battery_mah = ks_get_u16(in);
    message.lowered_rate_hz = ks_get_u16(in);
    return message;
}

static inline void ks_put_status(ks_writer* out, const ks_status* message) {
    ks_put_u8(out, KS_STATUS);
    ks_put_u8(out, KS_STATUS_SIZE);
    ks_put_u16(out, message->battery_mv);
    ks_put_u16(out, message->battery_mah);
    ks_put_u16(out, message->lowered_rate_hz);
}

/* Something answers at an IMU's address, and no driver knows it. Sent once in 16 reports, and once more when it has gone. */
#define KS_UNKNOWN_CHIP 20U
#define KS_UNKNOWN_CHIP_SIZE 4U

typedef struct {
    uint8_t sensor; /* The number that it would have */
    uint8_t address; /* On I2C; 0 once it has gone */
    uint8_t id_register; /* The first of the makers' id registers that does not read 0 */
    uint8_t chip_id; /* What that reads */
} ks_unknown_chip;

static inline ks_unknown_chip ks_get_unknown_chip(ks_reader* in) {
    ks_unknown_chip message;
    message.sensor = ks_get_u8(in);
    message.address = ks_get_u8(in);
    message.id_register = ks_get_u8(in);
    message.chip_id = ks_get_u8(in);
    return message;
}

static inline void ks_put_unknown_chip(ks_writer* out, const ks_unknown_chip* message) {
    ks_put_u8(out, KS_UNKNOWN_CHIP);
    ks_put_u8(out, KS_UNKNOWN_CHIP_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u8(out, message->address);
    ks_put_u8(out, message->id_register);
    ks_put_u8(out, message->chip_id);
}

/* One uncalibrated reading in the sensor's own axes. A device sends these while `raw` is on, and takes them after Inject. */
#define KS_SAMPLE 64U
#define KS_SAMPLE_SIZE 42U

typedef struct {
    uint8_t sensor;
    uint8_t has_field; /* 1 if `field` holds a reading */
    uint32_t time_us; /* When it was measured */
    float gyro[3]; /* rad/s */
    float accel[3]; /* m/s², gravity included */
    float field[3]; /* µT */
} ks_sample;

static inline ks_sample ks_get_sample(ks_reader* in) {
    ks_sample message;
    message.sensor = ks_get_u8(in);
    message.has_field = ks_get_u8(in);
    message.time_us = ks_get_u32(in);
    for (int i = 0; i < 3; i++) { message.gyro[i] = ks_get_f32(in); }
    for (int i = 0; i < 3; i++) { message.accel[i] = ks_get_f32(in); }
    for (int i = 0; i < 3; i++) { message.field[i] = ks_get_f32(in); }
    return message;
}

static inline void ks_put_sample(ks_writer* out, const ks_sample* message) {
    ks_put_u8(out, KS_SAMPLE);
    ks_put_u8(out, KS_SAMPLE_SIZE);
    ks_put_u8(out, message->sensor);
    ks_put_u8(out, message->has_field);
    ks_put_u32(out, message->time_us);
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->gyro[i]); }
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->accel[i]); }
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->field[i]); }
}

/* After Inject: move the device's clock to this time and report the samples given so far. */
#define KS_ADVANCE 65U
#define KS_ADVANCE_SIZE 4U

typedef struct {
    uint32_t time_us;
} ks_advance;

static inline ks_advance ks_get_advance(ks_reader* in) {
    ks_advance message;
    message.time_us = ks_get_u32(in);
    return message;
}

static inline void ks_put_advance(ks_writer* out, const ks_advance* message) {
    ks_put_u8(out, KS_ADVANCE);
    ks_put_u8(out, KS_ADVANCE_SIZE);
    ks_put_u32(out, message->time_us);
}

/* Between a host and a bridge, either way: one radio datagram, as radio.md lays it out. Then: the node's six-byte mac address, then the datagram. */
#define KS_RELAY 66U
#define KS_RELAY_SIZE 0U

static inline void ks_put_relay(ks_writer* out, size_t tail_size) {
    ks_put_u8(out, KS_RELAY);
    ks_put_u8(out, (uint8_t)(KS_RELAY_SIZE + tail_size));
}

/* Asks for Identity, Counters and each known sensor's Health. */
#define KS_HELLO 128U
#define KS_HELLO_SIZE 2U

typedef struct {
    uint16_t token;
} ks_hello;

static inline ks_hello ks_get_hello(ks_reader* in) {
    ks_hello message;
    message.token = ks_get_u16(in);
    return message;
}

static inline void ks_put_hello(ks_writer* out, const ks_hello* message) {
    ks_put_u8(out, KS_HELLO);
    ks_put_u8(out, KS_HELLO_SIZE);
    ks_put_u16(out, message->token);
}

/* Changes a setting until the next Reset or power cut. */
#define KS_CONFIGURE 129U
#define KS_CONFIGURE_SIZE 8U

typedef struct {
    uint16_t token;
    uint8_t setting; /* Setting */
    uint8_t sensor; /* For `segment`; otherwise 0 */
    uint32_t value;
} ks_configure;

static inline ks_configure ks_get_configure(ks_reader* in) {
    ks_configure message;
    message.token = ks_get_u16(in);
    message.setting = ks_get_u8(in);
    message.sensor = ks_get_u8(in);
    message.value = ks_get_u32(in);
    return message;
}

static inline void ks_put_configure(ks_writer* out, const ks_configure* message) {
    ks_put_u8(out, KS_CONFIGURE);
    ks_put_u8(out, KS_CONFIGURE_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->setting);
    ks_put_u8(out, message->sensor);
    ks_put_u32(out, message->value);
}

/* Reads a setting into the Ack's value. */
#define KS_QUERY 130U
#define KS_QUERY_SIZE 4U

typedef struct {
    uint16_t token;
    uint8_t setting; /* Setting */
    uint8_t sensor; /* For `segment`; otherwise 0 */
} ks_query;

static inline ks_query ks_get_query(ks_reader* in) {
    ks_query message;
    message.token = ks_get_u16(in);
    message.setting = ks_get_u8(in);
    message.sensor = ks_get_u8(in);
    return message;
}

static inline void ks_put_query(ks_writer* out, const ks_query* message) {
    ks_put_u8(out, KS_QUERY);
    ks_put_u8(out, KS_QUERY_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->setting);
    ks_put_u8(out, message->sensor);
}

/* Measures gyro bias over two still seconds. Acknowledged at once; each sensor then sends Calibrated. */
#define KS_CALIBRATE 131U
#define KS_CALIBRATE_SIZE 4U

typedef struct {
    uint16_t token;
    uint16_t sensors; /* Bit n selects sensor n; absent ones are passed over */
} ks_calibrate;

static inline ks_calibrate ks_get_calibrate(ks_reader* in) {
    ks_calibrate message;
    message.token = ks_get_u16(in);
    message.sensors = ks_get_u16(in);
    return message;
}

static inline void ks_put_calibrate(ks_writer* out, const ks_calibrate* message) {
    ks_put_u8(out, KS_CALIBRATE);
    ks_put_u8(out, KS_CALIBRATE_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u16(out, message->sensors);
}

/* Sets a sensor's calibration. A device also sends it in answer to QueryCalibration. */
#define KS_CALIBRATION 132U
#define KS_CALIBRATION_SIZE 87U

typedef struct {
    uint16_t token;
    uint8_t sensor;
    float gyro_bias[3]; /* rad/s, subtracted */
    float accel_offset[3]; /* m/s², subtracted */
    float accel_scale[3]; /* Multiplied next; 0.5 to 2 */
    float field_offset[3]; /* µT, subtracted (hard iron) */
    float field_matrix[9]; /* Multiplied next, row by row (soft iron, and how the chip is turned); each row's largest entry is 0.1 to 10 in size */
} ks_calibration;

static inline ks_calibration ks_get_calibration(ks_reader* in) {
    ks_calibration message;
    message.token = ks_get_u16(in);
    message.sensor = ks_get_u8(in);
    for (int i = 0; i < 3; i++) { message.gyro_bias[i] = ks_get_f32(in); }
    for (int i = 0; i < 3; i++) { message.accel_offset[i] = ks_get_f32(in); }
    for (int i = 0; i < 3; i++) { message.accel_scale[i] = ks_get_f32(in); }
    for (int i = 0; i < 3; i++) { message.field_offset[i] = ks_get_f32(in); }
    for (int i = 0; i < 9; i++) { message.field_matrix[i] = ks_get_f32(in); }
    return message;
}

static inline void ks_put_calibration(ks_writer* out, const ks_calibration* message) {
    ks_put_u8(out, KS_CALIBRATION);
    ks_put_u8(out, KS_CALIBRATION_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->sensor);
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->gyro_bias[i]); }
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->accel_offset[i]); }
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->accel_scale[i]); }
    for (int i = 0; i < 3; i++) { ks_put_f32(out, message->field_offset[i]); }
    for (int i = 0; i < 9; i++) { ks_put_f32(out, message->field_matrix[i]); }
}

/* Asks for a sensor's Calibration. */
#define KS_QUERY_CALIBRATION 133U
#define KS_QUERY_CALIBRATION_SIZE 3U

typedef struct {
    uint16_t token;
    uint8_t sensor;
} ks_query_calibration;

static inline ks_query_calibration ks_get_query_calibration(ks_reader* in) {
    ks_query_calibration message;
    message.token = ks_get_u16(in);
    message.sensor = ks_get_u8(in);
    return message;
}

static inline void ks_put_query_calibration(ks_writer* out, const ks_query_calibration* message) {
    ks_put_u8(out, KS_QUERY_CALIBRATION);
    ks_put_u8(out, KS_QUERY_CALIBRATION_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->sensor);
}

/* Keeps the settings and calibrations across power cuts. */
#define KS_STORE 134U
#define KS_STORE_SIZE 2U

typedef struct {
    uint16_t token;
} ks_store;

static inline ks_store ks_get_store(ks_reader* in) {
    ks_store message;
    message.token = ks_get_u16(in);
    return message;
}

static inline void ks_put_store(ks_writer* out, const ks_store* message) {
    ks_put_u8(out, KS_STORE);
    ks_put_u8(out, KS_STORE_SIZE);
    ks_put_u16(out, message->token);
}

/* Ends injection, forgets what the filters have learnt, and replaces the settings. */
#define KS_RESET 135U
#define KS_RESET_SIZE 3U

typedef struct {
    uint16_t token;
    uint8_t kind; /* ResetKind */
} ks_reset;

static inline ks_reset ks_get_reset(ks_reader* in) {
    ks_reset message;
    message.token = ks_get_u16(in);
    message.kind = ks_get_u8(in);
    return message;
}

static inline void ks_put_reset(ks_writer* out, const ks_reset* message) {
    ks_put_u8(out, KS_RESET);
    ks_put_u8(out, KS_RESET_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u8(out, message->kind);
}

/* From now on ignore the chips, and take samples and time from Sample and Advance. Settings stay. */
#define KS_INJECT 136U
#define KS_INJECT_SIZE 6U

typedef struct {
    uint16_t token;
    uint32_t time_us; /* Where the clock starts */
} ks_inject;

static inline ks_inject ks_get_inject(ks_reader* in) {
    ks_inject message;
    message.token = ks_get_u16(in);
    message.time_us = ks_get_u32(in);
    return message;
}

static inline void ks_put_inject(ks_writer* out, const ks_inject* message) {
    ks_put_u8(out, KS_INJECT);
    ks_put_u8(out, KS_INJECT_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u32(out, message->time_us);
}

/* Changes a bridge's serial speed, after the Ack. It goes back to 115,200 after two seconds with no frame from the host. */
#define KS_SPEED 137U
#define KS_SPEED_SIZE 6U

typedef struct {
    uint16_t token;
    uint32_t baud; /* 115,200 to 921,600 */
} ks_speed;

static inline ks_speed ks_get_speed(ks_reader* in) {
    ks_speed message;
    message.token = ks_get_u16(in);
    message.baud = ks_get_u32(in);
    return message;
}

static inline void ks_put_speed(ks_writer* out, const ks_speed* message) {
    ks_put_u8(out, KS_SPEED);
    ks_put_u8(out, KS_SPEED_SIZE);
    ks_put_u16(out, message->token);
    ks_put_u32(out, message->baud);
}

#endif
