// What the parts of the fusion filter share: a summary of the samples since the last correction.
#pragma once

#include <algorithm>

#include "vector.hpp"

namespace kinesuit {

constexpr float kDegree = 0.017453293F;  // rad

constexpr float square(float value) { return value * value; }

struct FusionInterval {
    float seconds = 0;
    Vector3 east, north, up;  // the world's axes in the sensor's, at the interval's end
    Vector3 rate;             // rad/s in the sensor's axes, without the bias
    Vector3 accel;            // m/s² in the world's axes
    float turning = 0;        // (rad/s)² of sustained rotation, from which the gyro's scale errors build up

    Vector3 to_world(const Vector3& v) const { return {dot(east, v), dot(north, v), dot(up, v)}; }
    Vector3 to_sensor(const Vector3& v) const { return east * v.x + north * v.y + up * v.z; }
};

}  // namespace kinesuit
