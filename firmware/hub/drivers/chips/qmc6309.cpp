// QST's QMC6309 magnetometer, which breakouts wire behind their IMU.
#include <algorithm>
#include <cmath>

#include "drivers/chip_types.hpp"

namespace kinesuit::chips {
namespace {

constexpr RegisterValue kSetup[] = {
    {0x0B, 0x80},  // CONTROL_2: reset
    {0x0B, 0x00},  // which does not end by itself
    {0x0B, 0x48},  // CONTROL_2: 200 Hz, 800 µT
    {0x0A, 0x21},  // CONTROL_1: measure, with eightfold oversampling
};

// Its status is out of one read's reach. Nothing but zeros is no reading, and nor is the end of the range.
bool decode(const uint8_t* bytes, const Vector3& scales, Vector3& field) {
    const Vector3 counts = little_endian_vector(bytes);
    field = counts * scales.x;
    const float largest = std::max({std::fabs(counts.x), std::fabs(counts.y), std::fabs(counts.z)});
    return largest > 0 && largest < 32000;
}

constexpr MagnetometerType kTypes[] = {{0x7C, {0x00, 0x90}, table(kSetup), 0x01, 6, 0.025F, decode, true}};

}  // namespace

Family qmc6309() { return {{}, table(kTypes)}; }

}  // namespace kinesuit::chips
