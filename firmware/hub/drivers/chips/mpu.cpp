// InvenSense's MPU-6050, 6500, 9250 and 9255, the AK8963 inside the last two, and clones of the first.
#include "drivers/chip_types.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

// The AK8963 is reached through the MPU's own I2C master, once a sample, so that two do not clash on a port.
constexpr SetupStep kSetup[] = {
    {0x6A, 0x00, 10},   // USER_CTRL: master off, since a reset in mid-byte would hang the AK8963
    {0x6B, 0x80, 100},  // PWR_MGMT_1: reset
    {0x6B, 0x01, 0},    // PWR_MGMT_1: awake, on the gyro's clock
    {0x1B, 0x18, 0},    // GYRO_CONFIG: 2000°/s
    {0x1C, 0x18, 0},    // ACCEL_CONFIG: 16 g
    {0x1A, 0x03, 0},    // CONFIG: filtered, from 1 kHz
    {0x19, 0x09, 0},    // SMPLRT_DIV: 100 Hz
    {0x23, 0x78, 90},   // FIFO_EN: both sensors. The MPU-6050 stops here.
    {0x24, 0x0D, 0},    // I2C_MST_CTRL: 400 kHz
    {0x6A, 0x20, 0},    // USER_CTRL: master on
    {0x25, 0x0C, 0},    // I2C_SLV0_ADDR: write to the AK8963
    {0x26, 0x0A, 0},    // I2C_SLV0_REG: its CNTL1
    {0x63, 0x10, 0},    // I2C_SLV0_DO: power down
    {0x27, 0x81, 25},   // I2C_SLV0_CTRL: one byte
    {0x63, 0x1F, 25},   // open its fuse ROM
    {0x25, 0x8C, 0},    // read
    {0x26, 0x10, 0},    // from its ASAX
    {0x27, 0x83, 25},   // three bytes
    {kReadTrim, 0, 0},  //
    {0x27, 0x01, 0},    // pause
    {0x25, 0x0C, 0},    // write
    {0x26, 0x0A, 0},    // its CNTL1
    {0x63, 0x10, 0},    // power down
    {0x27, 0x81, 25},   // one byte
    {0x63, 0x16, 25},   // 16 bits at 100 Hz
    {0x25, 0x8C, 0},    // read
    {0x26, 0x03, 0},    // from its HXL
    {0x27, 0x87, 25},   // seven bytes: reading ST2 lets the next measurement in
};
constexpr StartStep kStart[] = {
    {0x6A, {0x20, 0x20, 0x20}},  // USER_CTRL: FIFO off
    {0x1A, {0x03, 0x02, 0x01}},  // CONFIG: filter at under half the rate
    {0x19, {0x09, 0x04, 0x01}},  // SMPLRT_DIV
    {0x6A, {0x24, 0x24, 0x24}},  // USER_CTRL: empty the FIFO
    {0x6A, {0x60, 0x60, 0x60}},  // USER_CTRL: FIFO on. The MPU-6050 stops here.
    {0x1D, {0x03, 0x02, 0x01}},  // ACCEL_CONFIG_2: filter likewise
};

int32_t samples_in(const uint8_t* count) { return ((count[0] << 8 | count[1]) & 0x1FFF) / 12; }

Decoded decode(const uint8_t* bytes, Vector3& gyro, Vector3& accel) {
    accel = big_endian_vector(bytes);
    gyro = big_endian_vector(bytes + 6);
    return Decoded::kSample;
}

bool decode_field(const uint8_t* bytes, const Vector3& scales, Vector3& field) {
    const Vector3 counts = little_endian_vector(bytes);
    field = {counts.y * scales.y, counts.x * scales.x, -counts.z * scales.z};
    return (bytes[6] & 0x18) == 0x10;  // ST2 must show 16 bits and no overflow
}

constexpr MagnetometerType kAk8963{0, {}, {}, 0x49, 7, 0.15F, decode_field};  // at EXT_SENS_DATA_00

constexpr ImuType variant(uint8_t chip, uint8_t id) {
    const bool oldest = chip == KS_CHIP_MPU6050 || chip == KS_CHIP_MPU_CLONE;
    const auto delay_us = [oldest](uint16_t older, uint16_t newer) { return oldest ? older : newer; };
    return {chip,
            0x68,
            {0x75, id},
            oldest ? table(kSetup, 8) : table(kSetup),
            oldest ? table(kStart, 5) : table(kStart),
            {0x1B, 0x18},
            {0x72, 1, samples_in, 0x74, 12, static_cast<uint8_t>(chip == KS_CHIP_MPU6050 ? 80 : 40), decode},
            {10'000, 5000, 2000},
            {delay_us(4800, 5900), delay_us(2800, 3900), delay_us(1900, 2900)},
            kRadians / 16.4F,
            kStandardGravity / 2048,
            &kAk8963};
}

constexpr ImuType kTypes[] = {
    variant(KS_CHIP_MPU6050, 0x68), variant(KS_CHIP_MPU6500, 0x70),   variant(KS_CHIP_MPU9250, 0x71),
    variant(KS_CHIP_MPU9255, 0x73), variant(KS_CHIP_MPU_CLONE, 0x72), variant(KS_CHIP_MPU_CLONE, 0x98),
};

}  // namespace

Family mpu() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
