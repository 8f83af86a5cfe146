// All that differs between chips, as tables. Each file in chips/ fills them in for one family.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/sample.hpp"
#include "drivers/wiring.hpp"

namespace kinesuit {

// Sample rates of about 100, 200 and 400 Hz.
constexpr size_t kSpeeds = 3;

constexpr float kRadians = 0.017453293F;  // in a degree
constexpr float kStandardGravity = 9.80665F;

template <typename Row>
struct Table {
    const Row* rows;
    size_t size;

    const Row* begin() const { return rows; }
    const Row* end() const { return rows + size; }
};

template <typename Row, size_t kSize>
constexpr Table<Row> table(const Row (&rows)[kSize], size_t size = kSize) {
    return {rows, size};
}

struct RegisterValue {
    uint8_t target_register;
    uint8_t value;
};

struct SetupStep {
    uint8_t target_register;
    uint8_t value;
    uint8_t wait_ms;
};

// In place of a register.
constexpr uint8_t kReadTrim = 0xFF;  // the trim of the IMU's own magnetometer is now ready to be read
constexpr uint8_t kAdjust = 0xFE;    // call the type's `adjust`

struct StartStep {
    uint8_t target_register;
    uint8_t values[kSpeeds];
};

constexpr size_t kLargestFieldReading = 16;  // bytes

// It measures at 100 Hz or more. One inside an IMU is read through that, and has no address, identity or
// setup.
struct MagnetometerType {
    uint8_t address;
    RegisterValue identity;
    Table<RegisterValue> setup;  // from any state to measuring
    uint8_t data_register;
    uint8_t reading_size;  // bytes
    float scale;           // µT a count

    // Gives µT in the IMU's axes, from `scales` along the chip's own. False if there is no new, sound
    // reading.
    bool (*decode)(const uint8_t* bytes, const Vector3& scales, Vector3& field);

    // Looked for through an IMU's relay, and not on the port. How it is turned depends on the breakout, so
    // `decode` gives its own axes, and it is read only once its calibration has the turn.
    bool behind_imu = false;
};

// An IMU's own I2C master. Each call is false if the IMU did not answer.
class Relay {
  public:
    // These two only begin. The transfer has been made 20 ms later, and `stop` comes before the next.
    virtual bool write(Wiring& wiring, Place imu, uint8_t address, RegisterValue change) const = 0;
    virtual bool read(Wiring& wiring, Place imu, uint8_t address, uint8_t first_register,
                      uint8_t size) const = 0;
    virtual bool stop(Wiring& /*wiring*/, Place /*imu*/) const { return true; }

    // Makes the read again, within the time that counting and reading the FIFO take.
    virtual bool repeat(Wiring& /*wiring*/, Place /*imu*/) const { return true; }

    // Leaves `bytes` alone if nothing answered the relay.
    virtual bool collect(Wiring& wiring, Place imu, uint8_t* bytes, size_t size) const = 0;

    // Undoes what a call that was cut short may have left.
    virtual bool recover(Wiring& /*wiring*/, Place /*imu*/) const { return true; }

  protected:
    ~Relay() = default;
};

enum class Decoded : uint8_t {
    kSample,
    kBlank,     // the chip had no reading for this moment
    kOutOfStep  // the bytes are no sample at all
};

struct Fifo {
    uint8_t count_register;
    uint8_t count_reads;  // the last one is believed
    int32_t (*samples_in)(const uint8_t* count);
    uint8_t data_register;
    uint8_t sample_size;  // bytes
    uint8_t capacity;     // samples; with this many waiting, some may have been lost

    // Gives counts.
    Decoded (*decode)(const uint8_t* bytes, Vector3& gyro, Vector3& accel);
};

struct ImuType {
    uint8_t chip;     // a KS_CHIP_ value
    uint8_t address;  // with the address pin low
    RegisterValue identity;
    Table<SetupStep> setup;  // from any state to measuring
    Table<StartStep> start;  // sets the speed and starts the FIFO empty
    RegisterValue witness;   // one that the setup changes, and a power cut changes back
    Fifo fifo;
    uint16_t periods_us[kSpeeds];
    uint16_t delays_us[kSpeeds];                     // of the gyro's low-pass filter
    float gyro_scale;                                // rad/s a count
    float accel_scale;                               // m/s² a count
    const MagnetometerType* magnetometer = nullptr;  // its own, if the setup has a kReadTrim
    const Relay* relay = nullptr;

    // What no list of writes can do. Gives the type to carry on as, whose setup must have the same steps up
    // to here, or null to have the chip probed afresh.
    const ImuType* (*adjust)(const ImuType& type, Wiring& wiring, Place place) = nullptr;
};

// What one file in chips/ drives.
struct Family {
    Table<ImuType> imus{};
    Table<MagnetometerType> magnetometers{};
};

// In the order in which to probe for them.
Table<Family (*)()> families();

constexpr float signed_count(uint8_t high, uint8_t low) { return static_cast<int16_t>(high << 8 | low); }

constexpr Vector3 big_endian_vector(const uint8_t* bytes) {
    return {signed_count(bytes[0], bytes[1]), signed_count(bytes[2], bytes[3]),
            signed_count(bytes[4], bytes[5])};
}

constexpr Vector3 little_endian_vector(const uint8_t* bytes) {
    return {signed_count(bytes[1], bytes[0]), signed_count(bytes[3], bytes[2]),
            signed_count(bytes[5], bytes[4])};
}

}  // namespace kinesuit
