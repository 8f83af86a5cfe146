// Learns the magnetometer's lag and the local field, and tells how far each reading departs from it.
#pragma once

#include "interval.hpp"

namespace kinesuit {

class Compass {
  public:
    // Takes the interval's mean field in the world's axes, in µT, and returns it without the lag.
    // `wary` says that the sensor is steady or its tilt is lost, so that it can learn little.
    Vector3 read(const FusionInterval& interval, const Vector3& field, bool wary);

    // The square of the field's recent departure in strength and dip, over what is tolerated.
    float disturbance() const { return disturbance_; }
    bool disturbed() const { return disturbance_ > 2; }

  private:
    Vector3 without_lag(const FusionInterval& interval, const Vector3& field);
    void compare(float seconds, const Vector3& field, bool wary);

    Vector3 last_field_, last_sweep_;
    float lag_ = 0;                       // s behind the gyro
    float lag_variance_ = square(0.02F);  // s²
    float level_ = 0, vertical_ = 0;      // µT, the usual field
    float known_seconds_ = 0;
    float disturbance_ = 0;
};

}  // namespace kinesuit
