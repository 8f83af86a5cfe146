// The three detectors of Ping's "Real-Time Jump Detection using IMU Sensors for VR Snake Game".
#pragma once

#include "flight.hpp"

namespace kinesuit::jump {

constexpr float kFreeFallSquared = (0.5F * kGravity) * (0.5F * kGravity);
constexpr float kSpikeSquared = (1.8F * kGravity) * (1.8F * kGravity);

// A jump is a dip below 0.5 g. It knows no landing and no height.
class FreeFallDetector {
  public:
    Seen update(Flight& flight, float seconds, const Vector3& accel) {
        const bool was_falling = falling_;
        falling_ = dot(accel, accel) < kFreeFallSquared;
        flight.since_takeoff += seconds;
        if (was_falling || !falling_ || flight.since_takeoff < kHoldOff) {
            return {};
        }
        flight.since_takeoff = 0;
        return {true, false};
    }

  private:
    // Odd values keep sums of round sample periods from tying with a limit, where precision would decide.
    static constexpr float kHoldOff = 0.4997F;  // s

    bool falling_ = true;
};

// A jump is two spikes over 1.8 g, far enough apart; fused, it needs a dip below 0.5 g between them.
class FlightTimeDetector {
  public:
    Seen update(Flight& flight, float seconds, const Vector3& accel, bool fused) {
        const float squared = dot(accel, accel);
        flight.since_takeoff += seconds;
        fell_ = fell_ || squared < kFreeFallSquared;
        const bool was_spiking = spiking_;
        spiking_ = squared > kSpikeSquared;
        if (was_spiking || !spiking_) {
            return {};
        }
        flight.duration = flight.since_takeoff;
        const bool in_time = timing_ && flight.duration < kTimeout;
        if (in_time && flight.height() > kLowestJump && (fell_ || !fused)) {
            timing_ = false;
            return {true, true};
        }
        flight.since_takeoff = 0;
        timing_ = true;
        fell_ = false;
        return {};
    }

  private:
    static constexpr float kTimeout = 0.9997F;  // s, a jump of 1.2 m
    static constexpr float kLowestJump = 0.1F;  // m

    bool spiking_ = true;
    bool timing_ = false;
    bool fell_ = false;
};

}  // namespace kinesuit::jump
