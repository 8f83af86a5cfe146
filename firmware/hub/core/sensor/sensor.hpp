// One sensor's path from raw sample to orientation: check, calibrate, average, filter.
#pragma once

#include <cstdint>

#include "core/fusion/fusion.hpp"
#include "core/sample.hpp"
#include "core/sensor/average.hpp"
#include "core/sensor/checks.hpp"
#include "core/sensor/gyro_free.hpp"
#include "core/sensor/vitals.hpp"
#include "core/settings/calibration.hpp"
#include "core/settings/settings.hpp"

namespace kinesuit {

constexpr float kLargestField = 5000;  // µT: beyond any of our magnetometers

class Sensor {
  public:
    Vitals vitals;

    // Forgets what the filters have learnt. Needed whenever a setting that they depend on changes.
    void restart_filters(const Settings& settings);

    // False if the sample was refused.
    bool update(const Sample& raw, const Calibration& calibration);

    bool has_orientation() const { return has_orientation_; }
    const Vector3& accel() const { return accel_; }
    Quaternion orientation() const { return gyro_aided_ ? fusion_.orientation() : gyro_free_.orientation(); }

    // Carried on by the gyro, so that free-running sensors can share one report time.
    Quaternion orientation_at(uint32_t time_us) const;

    bool at_rest() const { return gyro_aided_ && fusion_.at_rest(); }

  private:
    MovingAverage gyro_average_;
    MovingAverage accel_average_;
    MovingAverage field_average_;
    SignalChecks checks_;
    Fusion fusion_;
    GyroFree gyro_free_;
    Vector3 gyro_;
    Vector3 accel_;
    bool gyro_aided_ = true;
    bool use_field_ = true;
    bool has_orientation_ = false;
};

}  // namespace kinesuit
