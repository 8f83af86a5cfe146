// ST's LSM6DSV and LSM6DSR.
#include "drivers/chip_types.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

constexpr SetupStep kDsvSetup[] = {
    {0x10, 0x00, 0},   // CTRL1: accelerometer off, as a reset needs
    {0x11, 0x00, 0},   // CTRL2: gyro off
    {0x12, 0x01, 10},  // CTRL3: reset
    {0x12, 0x44, 0},   // CTRL3: whole readings, addresses advance
    {0x15, 0x04, 0},   // CTRL6: 2000°/s
    {0x17, 0x03, 0},   // CTRL8: 16 g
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
bool decode(const uint8_t* bytes, Vector3& gyro, Vector3& accel) {
    const uint8_t* gyro_word = bytes[0] >> 3 == 1 ? bytes : bytes + 7;
    const uint8_t* accel_word = gyro_word == bytes ? bytes + 7 : bytes;
    gyro = little_endian_vector(gyro_word + 1);
    accel = little_endian_vector(accel_word + 1);
    return gyro_word[0] >> 3 == 1 && accel_word[0] >> 3 == 2;
}

// clang-format off
constexpr ImuType kTypes[] = {
    {KS_CHIP_LSM6DSV, 0x6A, {0x0F, 0x70}, table(kDsvSetup), table(kDsvStart), {0x17, 0x03},
     {0x1B, 1, samples_in<0x01FF>, 0x78, 14, 100, decode}, {8333, 4167, 2083},
     kRadians * 0.07F, kStandardGravity * 0.000488F},
    {KS_CHIP_LSM6DSR, 0x6A, {0x0F, 0x6B}, table(kDsrSetup), table(kDsrStart), {0x18, 0xE2},
     {0x3A, 1, samples_in<0x03FF>, 0x78, 14, 120, decode}, {9600, 4800, 2400},
     kRadians * 0.07F, kStandardGravity * 0.000488F},
};
// clang-format on

}  // namespace

Family lsm6() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
