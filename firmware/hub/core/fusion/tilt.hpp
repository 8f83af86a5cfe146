// Finds gravity from the fact that a wearer goes nowhere fast.
//
// Acceleration, turned into the world's axes and less gravity, sums to a velocity and that to a displacement,
// which fades. A wrong tilt makes the displacement run away. One Kalman filter of the three serves every
// axis. It is linear in the gravity vector, so it recovers from an error of any size.
#pragma once

#include "gyro_bias.hpp"
#include "gyro_scale.hpp"

namespace kinesuit {

// The shortest turn that brings `direction` upright.
Quaternion levelling(const Vector3& direction);

class Tilt {
  public:
    // The sensors may have missed a turn of `angle` rad and a change of `speed` m/s.
    void doubt(float angle, float speed);

    // The tilt may be wrong by degrees.
    bool lost() const { return covariance_.gg > square(3 * kDegree * kGravity); }

    Stray observe(const FusionInterval& interval, bool steady, GyroBias& bias);

    // The turn in the world's axes that corrects the tilt, and undoes what the old bias did to it.
    Quaternion correction(const Vector3& bias_change);

    // The orientation has been turned by `turn`, in the world's axes.
    void follow(const Quaternion& turn);

  private:
    struct Gains {
        float gravity, velocity;  // for each metre of displacement
        float kept;               // the share of the displacement that is put down to the wearer
    };

    // How far gravity, velocity and displacement are from where a still, level sensor would leave them.
    struct Errors {
        Vector3 gravity, velocity, displacement;

        // Returns the displacement as it was before the gains took their part.
        Vector3 advance(float seconds, const Gains& gains);
    };

    // Of gravity (g), velocity (v) and displacement (d), along any one axis.
    struct Covariance {
        // The wearer may be on the move already, at a walking pace.
        float gg = square(kGravity), gv = 0, gd = 0, vv = square(1.0F), vd = 0, dd = square(0.2F);

        Gains advance(float seconds, float drift, float noise);
    };

    float gravity_ = kGravity;  // m/s², as this accelerometer reads it
    Errors errors_;             // in the world's axes
    Errors east_, north_;       // along that axis, for 1 rad/s of unknown bias on each of the gyro's axes
    Covariance covariance_;
    Vector3 last_accel_{0, 0, kGravity};
    float shaking_ = 0;  // (m/s²)², the mean square change of acceleration between intervals
    float roaming_ = 0;  // m², by which the displacement has lately outrun a limb's reach
    float age_ = 0;      // s
};

}  // namespace kinesuit
