// The FIFO of TDK's ICMs: little-endian frames of 16 bytes, counted whole.
#pragma once

#include "drivers/chip_types.hpp"

namespace kinesuit::chips::tdk {

inline int32_t samples_in(const uint8_t* count) { return count[1] << 8 | count[0]; }

constexpr bool is_blank(const Vector3& counts) {
    return counts.x == -32768 || counts.y == -32768 || counts.z == -32768;
}

inline Decoded decode(const uint8_t* bytes, Vector3& gyro, Vector3& accel) {
    if ((bytes[0] & 0xF0) != 0x60) {  // the header names both sensors
        return Decoded::kOutOfStep;
    }
    accel = little_endian_vector(bytes + 1);
    gyro = little_endian_vector(bytes + 7);
    return is_blank(gyro) || is_blank(accel) ? Decoded::kBlank : Decoded::kSample;
}

}  // namespace kinesuit::chips::tdk
