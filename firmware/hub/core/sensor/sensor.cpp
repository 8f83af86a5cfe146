#include "core/sensor/sensor.hpp"

#include <algorithm>
#include <cmath>

namespace kinesuit {
namespace {

constexpr float kClippedShare = 0.98F;
constexpr int32_t kLongestPredictionUs = 30'000;  // a period, a chip's filter and a round of the bus

// False for NaN and infinity too.
bool shorter_than(const Vector3& v, float limit) { return dot(v, v) < limit * limit; }

bool is_clipped(const Vector3& v, float range) {
    return std::max({std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)}) >= kClippedShare * range;
}

}  // namespace

void Sensor::restart_filters(const Settings& settings) {
    gyro_aided_ = settings.values[KS_SETTING_FILTER] == KS_FILTER_FUSION;
    use_field_ = settings.values[KS_SETTING_MAGNETOMETER] != 0;
    const uint32_t own_window = gyro_aided_ ? 1 : GyroFree::kAverageWindow;
    const uint32_t window = settings.values[KS_SETTING_AVERAGE_WINDOW];
    for (MovingAverage* average : {&gyro_average_, &accel_average_, &field_average_}) {
        average->restart(window != 0 ? window : own_window);
    }
    checks_ = SignalChecks{};
    fusion_ = Fusion{};
    gyro_free_ = GyroFree{};
    has_orientation_ = false;
}

bool Sensor::update(const Sample& raw, const Calibration& calibration) {
    const bool sound = shorter_than(raw.gyro, 500) && shorter_than(raw.accel, 2000);
    const float interval = sound ? vitals.note_sample(raw.time_us) : 0;
    if (interval == 0) {
        vitals.note_refused();
        return false;
    }
    const bool gyro_clipped = is_clipped(raw.gyro, kGyroRange);
    const bool accel_clipped = is_clipped(raw.accel, kAccelRange);
    const bool has_field = use_field_ && raw.has_field && shorter_than(raw.field, kLargestField) &&
                           dot(raw.field, raw.field) > 0;

    const Sample sample = calibrated(calibration, raw);
    if (has_field) {
        checks_.note_field(sample.field);
    }
    if (has_orientation_ && checks_.due() &&
        checks_.look(interval, sample.gyro, sample.accel, orientation())) {
        fusion_ = Fusion{};
    }
    vitals.note(checks_.faults(), true);
    vitals.note(KS_CONDITION_TURN_MISSED, has_orientation_ && hides_a_turn(interval, gyro_, sample.gyro));
    const bool trusts_field = has_field && !checks_.shuns_field();

    accel_ = sample.accel;
    gyro_ = gyro_average_.update(sample.gyro);
    const Vector3 accel = accel_average_.update(sample.accel);
    const Vector3 field = trusts_field ? field_average_.update(sample.field) : Vector3{};
    if (gyro_aided_) {
        if (gyro_clipped || accel_clipped) {
            fusion_.note_clipping();
        }
        fusion_.update(interval, gyro_, accel, trusts_field ? &field : nullptr);
    } else {
        gyro_free_.update(accel, trusts_field ? &field : nullptr);
    }
    has_orientation_ = true;
    vitals.note(KS_CONDITION_GYRO_CLIPPED, gyro_clipped);
    vitals.note(KS_CONDITION_ACCEL_CLIPPED, accel_clipped);
    vitals.note(KS_CONDITION_MAGNETOMETER, has_field);
    vitals.note(KS_CONDITION_FIELD_DISTURBED, trusts_field && fusion_.field_disturbed());
    return true;
}

Quaternion Sensor::orientation_at(uint32_t time_us) const {
    const int32_t ahead_us = elapsed_us(vitals.last_sample_us(), time_us);
    if (ahead_us == 0 || !gyro_aided_) {
        return orientation();
    }
    const auto limited_us =
        static_cast<float>(std::clamp(ahead_us, -kLongestPredictionUs, kLongestPredictionUs));
    const Vector3 half_turn = (gyro_ - fusion_.gyro_bias()) * (limited_us * 0.5e-6F);
    return normalised(orientation() * Quaternion{1, half_turn.x, half_turn.y, half_turn.z});
}

}  // namespace kinesuit
