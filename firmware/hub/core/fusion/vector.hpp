// Single-precision vectors and quaternions.
#pragma once

#include <cmath>

namespace kinesuit {

constexpr float kGravity = 9.81F;  // m/s²

struct Vector3 {
    float x = 0, y = 0, z = 0;
};

// From the sensor's axes to east-north-up.
struct Quaternion {
    float w = 1, x = 0, y = 0, z = 0;
};

constexpr Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vector3 operator*(const Vector3& v, float scale) { return {v.x * scale, v.y * scale, v.z * scale}; }
constexpr Vector3& operator+=(Vector3& a, const Vector3& b) { return a = a + b; }

constexpr float dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

constexpr Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline float length(const Vector3& v) { return std::sqrt(dot(v, v)); }

constexpr bool is_zero(const Vector3& v) { return v.x == 0 && v.y == 0 && v.z == 0; }

constexpr Quaternion operator*(const Quaternion& a, const Quaternion& b) {
    return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

inline Quaternion normalised(const Quaternion& q) {
    const float scale = 1 / std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
    return {q.w * scale, q.x * scale, q.y * scale, q.z * scale};
}

constexpr Vector3 rotate(const Quaternion& q, const Vector3& v) {
    const Vector3 axis{q.x, q.y, q.z};
    const Vector3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

}  // namespace kinesuit
