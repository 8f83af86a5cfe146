// ST's LSM6DSV, LSM6DSV32X, LSM6DSR and LSM6DSO.
#include "drivers/chip_types.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

constexpr SetupStep kDsvSetup[] = {
    {0x01, 0x40, 0},   // FUNC_CFG_ACCESS: the sensor hub's registers
    {0x14, 0x00, 0},   // MASTER_CONFIG: off, so that the reset cuts no transfer short
    {0x01, 0x00, 1},   // the usual registers
    {0x10, 0x00, 0},   // CTRL1: accelerometer off, as a reset needs
    {0x11, 0x00, 0},   // CTRL2: gyro off
    {0x12, 0x01, 10},  // CTRL3: reset
    {0x12, 0x44, 0},   // CTRL3: whole readings, addresses advance
    {0x15, 0x04, 0},   // CTRL6: 2000°/s
    {kAdjust, 0, 0},   // CTRL8: 16 g
    {0x03, 0x40, 0},   // IF_CFG: pull the sensor hub's lines up
    {0x10, 0x06, 0},   // CTRL1: on
    {0x11, 0x06, 90},  // CTRL2: on
};
constexpr StartStep kDsvStart[] = {
    {0x0A, {0x00, 0x00, 0x00}},  // FIFO_CTRL4: bypass
    {0x10, {0x06, 0x07, 0x08}},  // CTRL1
    {0x11, {0x06, 0x07, 0x08}},  // CTRL2
    {0x09, {0x66, 0x77, 0x88}},  // FIFO_CTRL3: keep every reading
    {0x0A, {0x06, 0x06, 0x06}},  // FIFO_CTRL4: stream
};

constexpr SetupStep kDsrSetup[] = {
    {0x01, 0x40, 0},    // FUNC_CFG_ACCESS: the sensor hub's registers
    {0x14, 0x00, 0},    // MASTER_CONFIG: off, so that the reset cuts no transfer short
    {0x01, 0x00, 1},    // the usual registers
    {0x12, 0x01, 10},   // CTRL3_C: reset
    {0x12, 0x44, 0},    // CTRL3_C: whole readings, addresses advance
    {0x18, 0xE2, 0},    // CTRL9_XL: no I3C
    {0x10, 0x44, 0},    // CTRL1_XL: on, 16 g
    {0x11, 0x4C, 120},  // CTRL2_G: on, 2000°/s
};
constexpr StartStep kDsrStart[] = {
    {0x0A, {0x00, 0x00, 0x00}},  // FIFO_CTRL4: bypass
    {0x10, {0x44, 0x54, 0x64}},  // CTRL1_XL
    {0x11, {0x4C, 0x5C, 0x6C}},  // CTRL2_G
    {0x09, {0x44, 0x55, 0x66}},  // FIFO_CTRL3: keep every reading
    {0x0A, {0x06, 0x06, 0x06}},  // FIFO_CTRL4: stream
};

template <int kCountMask>
int32_t samples_in(const uint8_t* count) {
    return ((count[1] << 8 | count[0]) & kCountMask) / 2;
}

// Two words in either order, tagged 1 for the gyro and 2 for the accelerometer.
Decoded decode(const uint8_t* bytes, Vector3& gyro, Vector3& accel) {
    const uint8_t* gyro_word = bytes[0] >> 3 == 1 ? bytes : bytes + 7;
    const uint8_t* accel_word = gyro_word == bytes ? bytes + 7 : bytes;
    gyro = little_endian_vector(gyro_word + 1);
    accel = little_endian_vector(accel_word + 1);
    return gyro_word[0] >> 3 == 1 && accel_word[0] >> 3 == 2 ? Decoded::kSample : Decoded::kOutOfStep;
}

// The sensor hub, whose registers take the others' place while FUNC_CFG_ACCESS says so.
class SensorHub final : public Relay {
  public:
    constexpr SensorHub(uint8_t pull_ups, uint8_t rate) : pull_ups_(pull_ups), rate_(rate) {}

    bool write(Wiring& wiring, Place imu, uint8_t address, RegisterValue change) const override {
        return enter(wiring, imu) && wiring.write(imu, {0x21, change.value}) &&  // DATAWRITE_SLV0
               begin(wiring, imu, static_cast<uint8_t>(address << 1), change.target_register, 0);
    }

    bool read(Wiring& wiring, Place imu, uint8_t address, uint8_t first_register,
              uint8_t size) const override {
        return enter(wiring, imu) &&
               begin(wiring, imu, static_cast<uint8_t>(address << 1 | 1), first_register, size);
    }

    bool stop(Wiring& wiring, Place imu) const override {
        return enter(wiring, imu) && wiring.write(imu, {0x14, pull_ups_}) && recover(wiring, imu);
    }

    bool collect(Wiring& wiring, Place imu, uint8_t* bytes, size_t size) const override {
        const int status = enter(wiring, imu) ? wiring.read_byte(imu, 0x22) : -1;  // STATUS_MASTER
        const bool refused = (status & 0x08) != 0;
        return status >= 0 && (refused || wiring.read(imu, 0x02, bytes, size)) && recover(wiring, imu);
    }

    bool recover(Wiring& wiring, Place imu) const override { return wiring.write(imu, {0x01, 0x00}); }

  private:
    static bool enter(Wiring& wiring, Place imu) { return wiring.write(imu, {0x01, 0x40}); }

    bool begin(Wiring& wiring, Place imu, uint8_t target, uint8_t target_register, uint8_t size) const {
        return wiring.write(imu,
                            {0x15, target, target_register, static_cast<uint8_t>(rate_ | size)}) &&  // SLV0
               wiring.write(imu, {0x14, static_cast<uint8_t>(pull_ups_ | 0x44)}) &&  // on, and write once
               recover(wiring, imu);
    }

    uint8_t pull_ups_;  // in MASTER_CONFIG
    uint8_t rate_;      // in SLV0_CONFIG
};

constexpr SensorHub kDsvHub{0x00, 0x80};
constexpr SensorHub kDsrHub{0x08, 0x00};

const ImuType* set_dsv_range(const ImuType& type, Wiring& wiring, Place imu);

// clang-format off
constexpr ImuType dsv(uint8_t chip, uint8_t range) {
    return {chip, 0x6A, {0x0F, 0x70}, table(kDsvSetup), table(kDsvStart), {0x17, range},
            {0x1B, 1, samples_in<0x01FF>, 0x78, 14, 100, decode}, {8333, 4167, 2083}, {4700, 2350, 1170},
            kRadians * 0.07F, kStandardGravity * 0.000488F, nullptr, &kDsvHub, set_dsv_range};
}

constexpr ImuType dsr(uint8_t chip, uint8_t id) {
    return {chip, 0x6A, {0x0F, id}, table(kDsrSetup), table(kDsrStart), {0x18, 0xE2},
            {0x3A, 1, samples_in<0x03FF>, 0x78, 14, 120, decode}, {9600, 4800, 2400}, {6750, 3380, 1690},
            kRadians * 0.07F, kStandardGravity * 0.000488F, nullptr, &kDsrHub};
}
// clang-format on

// A board that restarts may leave one among its sensor hub's registers, where it shows no id.
constexpr SetupStep kLeaveHub[] = {{0x01, 0x00, 0}, {kAdjust, 0, 0}};

constexpr ImuType left_in_hub() {
    ImuType type = dsr(KS_CHIP_UNKNOWN, 0);
    type.identity = {0x01, 0x40};
    type.setup = table(kLeaveHub);
    type.adjust = [](const ImuType&, Wiring&, Place) -> const ImuType* { return nullptr; };
    return type;
}

constexpr ImuType kDsv32x = dsv(KS_CHIP_LSM6DSV32X, 0x06);
constexpr ImuType kTypes[] = {dsv(KS_CHIP_LSM6DSV, 0x03), dsr(KS_CHIP_LSM6DSR, 0x6B),
                              dsr(KS_CHIP_LSM6DSO, 0x6C), left_in_hub()};

// The 32X has the same id and other codes for its ranges. A reset sets bit 2 of its CTRL8 alone.
const ImuType* set_dsv_range(const ImuType& type, Wiring& wiring, Place imu) {
    const int control = wiring.read_byte(imu, 0x17);
    const ImuType& found = (control & 0x04) != 0 ? kDsv32x : type;
    return control >= 0 && wiring.write(imu, {0x17, found.witness.value}) ? &found : nullptr;
}

}  // namespace

Family lsm6() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
