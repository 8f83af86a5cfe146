// ST's LIS2MDL magnetometer.
#include "drivers/chip_types.hpp"

namespace kinesuit::chips {
namespace {

constexpr RegisterValue kSetup[] = {
    {0x62, 0x10},  // CFG_REG_C: whole readings
    {0x61, 0x02},  // CFG_REG_B: cancel the offset
    {0x60, 0x8C},  // CFG_REG_A: 100 Hz, corrected for temperature
};
constexpr uint8_t kStatus = 0x67 | 0x80;  // the top bit makes the address advance

bool decode(const uint8_t* bytes, const Vector3& scales, Vector3& field) {
    const Vector3 counts = little_endian_vector(bytes + 1);
    field = {counts.x * scales.x, -counts.y * scales.y, counts.z * scales.z};  // its axes are left-handed
    return (bytes[0] & 0x08) != 0;
}

constexpr MagnetometerType kTypes[] = {{0x1E, {0x4F, 0x40}, table(kSetup), kStatus, 7, 0.15F, decode}};

}  // namespace

Family lis2mdl() { return {{}, table(kTypes)}; }

}  // namespace kinesuit::chips
