// A chip's fixed errors: taking them out of samples, and measuring the gyro's.
#pragma once

#include <cstdint>

#include "core/sample.hpp"
#include "kinesuit_messages.h"

namespace kinesuit {

// The wire's own struct, since that is also how it is stored.
using Calibration = ks_calibration;

constexpr Calibration kNoCalibration{
    0, 0, {0, 0, 0}, {0, 0, 0}, {1, 1, 1}, {0, 0, 0}, {1, 0, 0, 0, 1, 0, 0, 0, 1}};

bool is_plausible(const Calibration& calibration);
Sample calibrated(const Calibration& calibration, const Sample& raw);

// Averages the gyro for two seconds, and notices if the sensor moves meanwhile.
class StillGyro {
  public:
    // True once enough has been seen.
    bool update(const Sample& raw);
    bool moved() const;
    Vector3 mean() const { return first_.gyro + change_sum_ * (1 / count_); }

  private:
    Sample first_;
    Vector3 change_sum_;
    float gyro_squares_ = 0;
    float accel_squares_ = 0;
    float count_ = 0;
};

}  // namespace kinesuit
