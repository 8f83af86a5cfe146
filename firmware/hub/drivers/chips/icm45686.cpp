// TDK's ICM-45686.
#include "drivers/chip_types.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

constexpr SetupStep kSetup[] = {
    {0x7F, 0x02, 2},   // REG_MISC2: reset
    {0x1B, 0x19, 0},   // ACCEL_CONFIG0: 16 g
    {0x1C, 0x19, 0},   // GYRO_CONFIG0: 2000°/s
    {0x10, 0x0F, 90},  // PWR_MGMT0: both on, low noise
};
// Stream mode would cost a sample of delay, since its FIFO must never be read empty (TDK's AN-000364).
constexpr StartStep kStart[] = {
    {0x21, {0x06, 0x06, 0x06}},  // FIFO_CONFIG3: off
    {0x1D, {0x07, 0x07, 0x07}},  // FIFO_CONFIG0: bypass
    {0x1B, {0x19, 0x18, 0x17}},  // ACCEL_CONFIG0
    {0x1C, {0x19, 0x18, 0x17}},  // GYRO_CONFIG0
    {0x1D, {0x87, 0x87, 0x87}},  // FIFO_CONFIG0: stop when full, 2 kB
    {0x21, {0x07, 0x07, 0x07}},  // FIFO_CONFIG3: on, with both sensors
};

int32_t samples_in(const uint8_t* count) { return count[1] << 8 | count[0]; }

bool decode(const uint8_t* bytes, Vector3& gyro, Vector3& accel) {
    accel = little_endian_vector(bytes + 1);
    gyro = little_endian_vector(bytes + 7);
    // The header names both sensors, and -32768 stands for no reading.
    return (bytes[0] & 0xF0) == 0x60 && gyro.x != -32768 && accel.x != -32768;
}

constexpr ImuType kTypes[] = {{
    KS_CHIP_ICM45686,
    0x68,          // address
    {0x72, 0xE9},  // identity
    table(kSetup),
    table(kStart),
    {0x10, 0x0F},                                  // witness
    {0x12, 2, samples_in, 0x14, 16, 120, decode},  // only the second count can be trusted (AN-000364)
    {10'000, 5000, 2500},                          // periods
    kRadians * 2000 / 32768,
    kStandardGravity / 2048,
}};

}  // namespace

Family icm45686() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
