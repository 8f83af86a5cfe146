#include "jumps.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace kinesuit {
namespace {

constexpr int32_t kLongestGapUs = 250'000;  // After a longer one, a sensor starts afresh.
constexpr int32_t kSameJumpUs = 280'000;
constexpr int32_t kMemoryUs = 3'000'000;
constexpr float kLargestAccelSquared = 1e6F;  // 100 g, beyond any sensor's range

// Across the clock's wrap.
int32_t difference(uint32_t later_us, uint32_t earlier_us) {
    return static_cast<int32_t>(later_us - earlier_us);
}

uint32_t microseconds(float seconds) { return static_cast<uint32_t>(seconds * 1e6F); }

// A NaN fails these comparisons too.
bool usable(const jump::Vector3& accel, const jump::Quaternion& q) {
    return dot(accel, accel) < kLargestAccelSquared && std::abs(q.w + q.x + q.y + q.z) < 3;
}

}  // namespace

JumpNews WearerJumps::update(JumpPlace place, uint32_t time_us, const jump::Vector3& accel,
                             const jump::Quaternion& orientation) {
    if (!usable(accel, orientation)) {
        return {};
    }
    const int32_t since_takeoff_us = difference(time_us, takeoff_us_);
    if (since_takeoff_us > kMemoryUs || since_takeoff_us < -kMemoryUs) {
        claimed_us_ = 0;
    }
    Sensor& sensor = sensors_[static_cast<std::size_t>(place)];
    const int32_t elapsed_us = difference(time_us, sensor.time_us);
    if (!sensor.started || elapsed_us < 0 || elapsed_us > kLongestGapUs) {
        sensor = {};
        sensor.started = true;
        sensor.time_us = time_us;
        return {};
    }
    if (elapsed_us == 0) {
        return {};
    }
    sensor.time_us = time_us;
    const jump::Seen seen = detect(sensor, static_cast<float>(elapsed_us) * 1e-6F, accel, orientation);
    return seen.took_off || seen.landed ? agree(sensor, seen) : JumpNews{};
}

jump::Seen WearerJumps::detect(Sensor& sensor, float seconds, const jump::Vector3& accel,
                               const jump::Quaternion& orientation) const {
    if (method_ == JumpMethod::kPush) {
        return sensor.push.update(sensor.flight, seconds, accel, orientation);
    }
    if (method_ == JumpMethod::kFreeFall) {
        return sensor.free_fall.update(sensor.flight, seconds, accel);
    }
    return sensor.flight_time.update(sensor.flight, seconds, accel, method_ == JumpMethod::kFused);
}

JumpNews WearerJumps::agree(Sensor& sensor, jump::Seen seen) {
    JumpNews news;
    const uint32_t takeoff_us = sensor.time_us - microseconds(sensor.flight.since_takeoff);
    if (seen.took_off) {
        if (claimed_us_ == 0 || difference(takeoff_us, takeoff_us_) > claimed_us_) {
            begin(takeoff_us);
            news.took_off = true;
        }
        sensor.in_jump = true;
    }
    if (seen.landed && sensor.in_jump && !landed_) {
        landed_ = news.landed = true;
        news.landing_us = takeoff_us + microseconds(sensor.flight.duration);
        news.height = sensor.flight.height();
        claimed_us_ = std::max(claimed_us_, difference(news.landing_us, takeoff_us_));
    }
    news.takeoff_us = takeoff_us_;
    return news;
}

void WearerJumps::begin(uint32_t takeoff_us) {
    takeoff_us_ = takeoff_us;
    claimed_us_ = kSameJumpUs;
    landed_ = false;
    for (Sensor& sensor : sensors_) {
        sensor.in_jump = false;
    }
}

}  // namespace kinesuit
