#include "core/sensor/vitals.hpp"

#include <algorithm>
#include <cmath>

#include "core/sample.hpp"

namespace kinesuit {
namespace {

constexpr int32_t kAbsentAfterUs = 250'000;
constexpr float kAssumedInterval = 0.01F;  // seconds
constexpr float kIntervalSmoothing = 0.02F;

// Both must pass, which keeps Health's share of the wire small at low rates.
constexpr uint32_t kHealthPeriodUs = 1'000'000;
constexpr uint32_t kHealthPeriodReports = 100;

constexpr uint16_t kFaults = KS_CONDITION_GYRO_CLIPPED | KS_CONDITION_ACCEL_CLIPPED |
                             KS_CONDITION_FIELD_DISTURBED | KS_CONDITION_BAD_SAMPLES | KS_CONDITION_FROZEN |
                             KS_CONDITION_GYRO_DEAD | KS_CONDITION_ACCEL_DEAD | KS_CONDITION_WRONG_GRAVITY |
                             KS_CONDITION_TURN_MISSED | KS_CONDITION_FIELD_UNFIT;

}  // namespace

float Vitals::note_sample(uint32_t time_us) {
    const int32_t step_us = elapsed_us(last_sample_us_, time_us);
    // A long step back is a new clock. Refusing it would let one wild timestamp silence the sensor.
    const bool new_clock = !sampled_ || step_us < -kAbsentAfterUs;
    if (step_us <= 0 && !new_clock) {
        return 0;
    }
    const float interval = new_clock ? kAssumedInterval : static_cast<float>(step_us) * 1e-6F;
    if (!new_clock && step_us < kAbsentAfterUs) {
        mean_interval_ += (interval - mean_interval_) * (mean_interval_ == 0 ? 1 : kIntervalSmoothing);
    }
    last_sample_us_ = time_us;
    sampled_ = true;
    condition_ |= KS_CONDITION_PRESENT;
    return interval;
}

void Vitals::note_refused() {
    note_lost(1);
    condition_ |= KS_CONDITION_BAD_SAMPLES;
}

bool Vitals::advance(uint32_t now_us, uint8_t segment) {
    if (present() && elapsed_us(last_sample_us_, now_us) > kAbsentAfterUs) {
        condition_ &= kFaults;
        mean_interval_ = 0;
    }
    reports_since_told_++;
    const bool changed = segment != told_segment_ ||
                         ((condition_ ^ told_condition_) & KS_CONDITION_PRESENT) != 0 ||
                         (condition_ & ~told_condition_) != 0;
    return changed || (known(segment) && reports_since_told_ >= kHealthPeriodReports &&
                       now_us - told_us_ >= kHealthPeriodUs);
}

ks_health Vitals::take_health(uint32_t now_us, uint8_t sensor, uint8_t segment) {
    const float rate_hz = mean_interval_ > 0 ? std::min(1 / mean_interval_, 65535.0F) : 0;
    const ks_health health{
        sensor, segment, chip, condition_, static_cast<uint16_t>(std::lround(rate_hz)), lost_samples_};
    told_us_ = now_us;
    reports_since_told_ = 0;
    told_condition_ = condition_;
    told_segment_ = segment;
    condition_ &= static_cast<uint16_t>(~kFaults);
    return health;
}

}  // namespace kinesuit
