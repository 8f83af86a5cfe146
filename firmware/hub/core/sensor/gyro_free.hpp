// Orientation from gravity and the magnetic field alone, as in the yoga instructor paper.
#pragma once

#include <cmath>

#include "core/fusion/vector.hpp"

namespace kinesuit {

class GyroFree {
  public:
    static constexpr unsigned kAverageWindow = 20;

    // Corrects the last orientation, so that without a field the heading simply holds.
    void update(const Vector3& accel, const Vector3* field) {
        const Vector3 up = rotate(orientation_, accel);
        turn(length(up), {length(up) + up.z, up.y, -up.x, 0}, {0, 1, 0, 0});
        if (field != nullptr) {
            const Vector3 north = rotate(orientation_, *field);
            const float level = length({north.x, north.y, 0});
            turn(level, {level + north.y, 0, 0, north.x}, {0, 0, 0, 1});
        }
    }

    Quaternion orientation() const { return orientation_; }

  private:
    // `correction` is not yet of unit length, and vanishes when the direction is exactly opposite.
    void turn(float strength, const Quaternion& correction, const Quaternion& half_turn) {
        if (strength > 1e-3F) {
            orientation_ =
                normalised((correction.w > 1e-6F * strength ? correction : half_turn) * orientation_);
        }
    }

    Quaternion orientation_;
};

}  // namespace kinesuit
