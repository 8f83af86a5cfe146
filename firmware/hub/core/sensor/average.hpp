// The mean of a vector's latest readings.
#pragma once

#include <cstddef>

#include "core/fusion/vector.hpp"
#include "kinesuit_messages.h"

namespace kinesuit {

class MovingAverage {
  public:
    void restart(size_t window) {
        window_ = window;
        count_ = next_ = 0;
        sum_ = lap_sum_ = {};
    }

    Vector3 update(const Vector3& reading) {
        if (window_ <= 1) {
            return reading;
        }
        if (count_ < window_) {
            count_++;
        } else {
            sum_ = sum_ - readings_[next_];
        }
        readings_[next_++] = reading;
        sum_ += reading;
        lap_sum_ += reading;
        if (next_ == window_) {
            // A sum that was only ever added to replaces the running one, so rounding cannot build up.
            sum_ = lap_sum_;
            lap_sum_ = {};
            next_ = 0;
        }
        return sum_ * (1 / static_cast<float>(count_));
    }

  private:
    Vector3 readings_[KS_MAX_AVERAGE_WINDOW];
    Vector3 sum_;
    Vector3 lap_sum_;
    size_t window_ = 1;
    size_t count_ = 0;
    size_t next_ = 0;
};

}  // namespace kinesuit
