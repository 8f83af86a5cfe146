// What the detectors take. They have their own types so that this folder needs no other.
#pragma once

#include <cmath>

namespace kinesuit::jump {

constexpr float kGravity = 9.81F;  // m/s²

struct Vector3 {
    float x = 0, y = 0, z = 0;
};

// From the sensor's axes to any whose Z is up.
struct Quaternion {
    float w = 1, x = 0, y = 0, z = 0;
};

constexpr float dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline float length(const Vector3& v) { return std::sqrt(dot(v, v)); }

inline float distance(const Vector3& from, const Vector3& to) {
    return length({to.x - from.x, to.y - from.y, to.z - from.z});
}

}  // namespace kinesuit::jump
