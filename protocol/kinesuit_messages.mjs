// Generated from protocol/messages.toml by tools/generate.py. Do not edit.

export const VERSION = 1;
export const FIRMWARE_REVISION = 2;
export const MAX_FRAME_SIZE = 250;
export const MAX_SENSORS = 16;
export const MAX_AVERAGE_WINDOW = 100;
export const FIRST_COMMAND = 128;

/** Where a sensor is worn. */
export const Segment = {"none": 0, "pelvis": 1, "trunk": 2, "head": 3, "left_upper_arm": 4, "left_forearm": 5, "left_hand": 6, "right_upper_arm": 7, "right_forearm": 8, "right_hand": 9, "left_thigh": 10, "left_shank": 11, "left_foot": 12, "right_thigh": 13, "right_shank": 14, "right_foot": 15};

/** What the firmware runs on. */
export const Board = {"unknown": 0, "native": 1, "emulated_m7": 2, "teensy40": 3, "teensy41": 4, "desktop_micropython": 5, "desktop_cpython": 6, "esp32": 7, "esp32s3": 8, "pico2w": 9};

/** Where a sensor's samples come from. */
export const Chip = {"unknown": 0, "injected": 1, "icm45686": 2, "lsm6dsv": 3, "lsm6dsr": 4, "mpu6050": 5, "mpu6500": 6, "mpu9250": 7, "mpu9255": 8, "icm45605": 9, "icm42688": 10, "lsm6dso": 11, "lsm6dsv32x": 12, "mpu_clone": 13};

/** Flags, ORed together: what a device can do. */
export const Capability = {"orientations": 1, "jumps": 2, "raw_samples": 4, "injection": 8, "storage": 16, "chips": 32, "bridge": 64};

/** Flags, ORed together: a sensor's state. From `gyro_clipped` to `field_unfit`, they are set if they held at any time since its previous Health. */
export const Condition = {"present": 1, "magnetometer": 2, "at_rest": 4, "calibrating": 8, "gyro_clipped": 16, "accel_clipped": 32, "field_disturbed": 64, "bad_samples": 128, "frozen": 256, "gyro_dead": 512, "accel_dead": 1024, "wrong_gravity": 2048, "turn_missed": 4096, "field_unfit": 8192};

/** How orientation is worked out. */
export const Filter = {"fusion": 0, "gyro_free": 1};

/** How jumps are found. */
export const Detector = {"push": 0, "free_fall": 1, "flight_time": 2, "fused": 3};

/** How a command ended. */
export const Result = {"ok": 0, "unsupported": 1, "out_of_range": 2, "no_such_sensor": 3, "storage_failed": 4, "moved": 5};

/** What Reset goes back to: the stored settings, the defaults (leaving storage alone), or power-on. */
export const ResetKind = {"stored": 0, "defaults": 1, "reboot": 2};

/** What Configure sets and Query reads. */
export const Setting = {"filter": 1, "detector": 2, "average_window": 3, "raw": 4, "magnetometer": 5, "rate": 6, "segment": 7};

/** By id. A field is its name, its type and how many there are. */
export const MESSAGES = {
  1: {"type": "Orientations", "size": 2, "fields": [["sensors", "u16", 1]], "tail": true},
  2: {"type": "Health", "size": 9, "fields": [["sensor", "u8", 1], ["segment", "u8", 1], ["chip", "u8", 1], ["condition", "u16", 1], ["rate_hz", "u16", 1], ["lost_samples", "u16", 1]], "tail": false},
  3: {"type": "Takeoff", "size": 9, "fields": [["sensor", "u8", 1], ["takeoff_us", "u32", 1], ["detected_us", "u32", 1]], "tail": false},
  4: {"type": "Landing", "size": 13, "fields": [["sensor", "u8", 1], ["takeoff_us", "u32", 1], ["landing_us", "u32", 1], ["height_m", "f32", 1]], "tail": false},
  5: {"type": "Identity", "size": 11, "fields": [["device", "u32", 1], ["board", "u8", 1], ["revision", "u16", 1], ["capabilities", "u16", 1], ["max_sensors", "u8", 1], ["injecting", "u8", 1]], "tail": false},
  6: {"type": "Counters", "size": 12, "fields": [["bad_frames", "u32", 1], ["dropped_frames", "u32", 1], ["bus_faults", "u32", 1]], "tail": false},
  7: {"type": "Restarted", "size": 0, "fields": [], "tail": false},
  8: {"type": "Ack", "size": 7, "fields": [["token", "u16", 1], ["result", "u8", 1], ["value", "u32", 1]], "tail": false},
  9: {"type": "Calibrated", "size": 2, "fields": [["sensor", "u8", 1], ["result", "u8", 1]], "tail": false},
  16: {"type": "Status", "size": 6, "fields": [["battery_mv", "u16", 1], ["battery_mah", "u16", 1], ["lowered_rate_hz", "u16", 1]], "tail": false},
  20: {"type": "UnknownChip", "size": 4, "fields": [["sensor", "u8", 1], ["address", "u8", 1], ["id_register", "u8", 1], ["chip_id", "u8", 1]], "tail": false},
  64: {"type": "Sample", "size": 42, "fields": [["sensor", "u8", 1], ["has_field", "u8", 1], ["time_us", "u32", 1], ["gyro", "f32", 3], ["accel", "f32", 3], ["field", "f32", 3]], "tail": false},
  65: {"type": "Advance", "size": 4, "fields": [["time_us", "u32", 1]], "tail": false},
  66: {"type": "Relay", "size": 0, "fields": [], "tail": true},
  128: {"type": "Hello", "size": 2, "fields": [["token", "u16", 1]], "tail": false},
  129: {"type": "Configure", "size": 8, "fields": [["token", "u16", 1], ["setting", "u8", 1], ["sensor", "u8", 1], ["value", "u32", 1]], "tail": false},
  130: {"type": "Query", "size": 4, "fields": [["token", "u16", 1], ["setting", "u8", 1], ["sensor", "u8", 1]], "tail": false},
  131: {"type": "Calibrate", "size": 4, "fields": [["token", "u16", 1], ["sensors", "u16", 1]], "tail": false},
  132: {"type": "Calibration", "size": 87, "fields": [["token", "u16", 1], ["sensor", "u8", 1], ["gyro_bias", "f32", 3], ["accel_offset", "f32", 3], ["accel_scale", "f32", 3], ["field_offset", "f32", 3], ["field_matrix", "f32", 9]], "tail": false},
  133: {"type": "QueryCalibration", "size": 3, "fields": [["token", "u16", 1], ["sensor", "u8", 1]], "tail": false},
  134: {"type": "Store", "size": 2, "fields": [["token", "u16", 1]], "tail": false},
  135: {"type": "Reset", "size": 3, "fields": [["token", "u16", 1], ["kind", "u8", 1]], "tail": false},
  136: {"type": "Inject", "size": 6, "fields": [["token", "u16", 1], ["time_us", "u32", 1]], "tail": false},
  137: {"type": "Speed", "size": 6, "fields": [["token", "u16", 1], ["baud", "u32", 1]], "tail": false},
};
