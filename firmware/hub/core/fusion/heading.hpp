// A Kalman filter that turns the orientation towards magnetic north. It never touches the tilt.
#pragma once

#include "gyro_bias.hpp"

namespace kinesuit {

// The turn about the vertical by `angle` rad, anticlockwise from above.
Quaternion about_vertical(float angle);

class Heading {
  public:
    // The gyro may have missed a turn of `angle` rad.
    void doubt(float angle) { variance_ = std::min(variance_ + square(angle), kUnknown); }

    // Returns the angle about the vertical, in rad, that corrects the heading and undoes what the old bias
    // did to it. `field` is in the world's axes. This must be the interval's last word on the bias.
    float correction(const FusionInterval& interval, const Vector3& field, float disturbance, bool steady,
                     GyroBias& bias);

  private:
    static constexpr float kUnknown = 10;  // rad²

    float variance_ = kUnknown;
    Vector3 sensitivity_;  // what 1 rad/s of unknown bias on each gyro axis has done to the heading
};

}  // namespace kinesuit
