// A Kalman filter for the gyro's bias, to which tilt, heading and rest all contribute.
#pragma once

#include "interval.hpp"

namespace kinesuit {

class GyroBias {
  public:
    GyroBias();

    // `error` should be dot(sensitivity, the bias not yet removed), give or take `variance`.
    void observe(const Vector3& sensitivity, float error, float variance);

    // The estimate may be out by as much as `amount`, in rad/s.
    void doubt(const Vector3& amount) { add_to_covariance(amount, 1); }

    // Ends a correction: takes its change into the value, from which the bias goes on to wander.
    void conclude(const FusionInterval& interval);

    float variance_along(const Vector3& axis) const { return std::abs(dot(axis, covariance_times(axis))); }
    const Vector3& value() const { return value_; }    // rad/s
    const Vector3& change() const { return change_; }  // what this correction has found so far

  private:
    Vector3 covariance_times(const Vector3& v) const;
    void add_to_covariance(const Vector3& v, float weight);

    Vector3 value_, change_;
    float xx_, yy_, zz_, xy_ = 0, xz_ = 0, yz_ = 0;  // covariance, (rad/s)²
    float worst_;                                    // (rad/s)², the largest that the value has been
};

}  // namespace kinesuit
