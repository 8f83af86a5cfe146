// TDK's ICM-42688-P and ICM-42688-V.
#include "drivers/chips/tdk_frames.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

constexpr SetupStep kSetup[] = {
    {0x11, 0x01, 2},   // DEVICE_CONFIG: reset
    {0x4C, 0x40, 0},   // INTF_CONFIG0: little-endian, and count whole frames
    {0x4D, 0x51, 0},   // INTF_CONFIG1: keep one range, since changing it stalls the gyro
    {0x52, 0x00, 0},   // GYRO_ACCEL_CONFIG0: filter at half the rate
    {0x5F, 0x07, 0},   // FIFO_CONFIG1: both sensors
    {0x4E, 0x0F, 90},  // PWR_MGMT0: both on, low noise
};
constexpr StartStep kStart[] = {
    {0x16, {0x00, 0x00, 0x00}},  // FIFO_CONFIG: bypass
    {0x4F, {0x08, 0x07, 0x0F}},  // GYRO_CONFIG0: 2000°/s
    {0x50, {0x08, 0x07, 0x0F}},  // ACCEL_CONFIG0: 16 g
    {0x4B, {0x02, 0x02, 0x02}},  // SIGNAL_PATH_RESET: empty the FIFO
    {0x16, {0x40, 0x40, 0x40}},  // FIFO_CONFIG: stream
};

constexpr ImuType variant(uint8_t id) {
    return {KS_CHIP_ICM42688,
            0x68,        // address
            {0x75, id},  // identity
            table(kSetup),
            table(kStart),
            {0x4E, 0x0F},  // witness
            {0x2E, 1, tdk::samples_in, 0x30, 16, 120, tdk::decode},
            {10'000, 5000, 2000},  // periods
            {4500, 2250, 900},     // delays
            kRadians * 2000 / 32768,
            kStandardGravity / 2048};
}

constexpr ImuType kTypes[] = {variant(0x47), variant(0xDB)};

}  // namespace

Family icm42688() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
