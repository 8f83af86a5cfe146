// Notices rest, a standing person's sway included, and learns the gyro's bias about the vertical from it.
//
// Gravity reveals the bias about the level axes whether the sensor rests or turns, so it is the vertical that
// needs rest. A slow, steady turn about it looks like bias, unless the field or an earlier rest says not.
#pragma once

#include "gyro_bias.hpp"

namespace kinesuit {

class Rest {
  public:
    void watch(const FusionInterval& interval, const Vector3& bias);

    // `field` is the interval's mean in the world's axes, or null if there is none to trust.
    void learn_bias(const FusionInterval& interval, const Vector3* field, GyroBias& bias);

    // The readings have hardly changed of late: the sensor rests or turns slowly.
    bool steady() const { return steady_; }
    bool at_rest() const { return at_rest_; }

  private:
    void end_spell();
    void take_as_still(const FusionInterval& interval, bool field_agrees, GyroBias& bias);
    bool could_be_bias(float rate, float variance, const Vector3& bias) const;
    bool field_turns(const FusionInterval& interval, const Vector3& field);

    // All in the sensor's axes, and over the present steady spell.
    float seconds_ = 0, field_seconds_ = 0;
    float disputed_seconds_ = 0;  // for which the gyro has disagreed with the bias
    Vector3 gyro_, accel_, recent_field_, earlier_field_;
    float sway_ = 0;             // (rad/s)², the gyro's variance
    float accel_change_ = 0;     // (m/s²)², the latest departure from the mean
    float variance_before_ = 0;  // (rad/s)², of the bias about the vertical before this spell was believed
    bool has_moved_ = false, has_rested_ = false, steady_ = false, at_rest_ = false;
};

}  // namespace kinesuit
