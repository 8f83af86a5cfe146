// The default detector: announces a launch that the rule calls a jump, then times its flight.
#pragma once

#include <algorithm>
#include <cmath>

#include "flight.hpp"
#include "launch.hpp"
#include "rule.hpp"

namespace kinesuit::jump {

class PushDetector {
  public:
    Seen update(Flight& flight, float seconds, const Vector3& accel, const Quaternion& q) {
        const Vector3 up{2 * (q.x * q.z - q.w * q.y), 2 * (q.y * q.z + q.w * q.x),
                         1 - 2 * (q.x * q.x + q.y * q.y)};
        const float vertical = dot(accel, up);
        const Vector3 level{accel.x - up.x * vertical, accel.y - up.y * vertical, accel.z - up.z * vertical};
        float force = vertical_;
        vertical_ = vertical;
        if (airborne_ && force < kGravity && vertical >= kGravity) {
            note_contact(flight, seconds, (kGravity - force) / (vertical - force));
        }
        if (seconds > kGapSeconds) {
            finder_.allow_gap(seconds);
        }

        // Slow rates and gaps are crossed in short steps, so that a peak between two samples is seen.
        const int steps = 1 + static_cast<int>(seconds / kLongestStep);
        const float step = seconds / static_cast<float>(steps);
        const float change = (vertical - force) / static_cast<float>(steps);
        Seen seen;
        for (int i = 0; i < steps; ++i) {
            flight.since_takeoff += step;
            if (finder_.step(step, force + change / 2, level, up) && judge_launch(flight)) {
                seen = {true, false};
            } else if (airborne_ && has_landed(flight)) {
                seen.landed = true;
            }
            force += change;
        }
        return seen;
    }

  private:
    static constexpr float kLongestStep = 0.0123F;  // s
    static constexpr float kGapSeconds = 0.0613F;
    static constexpr float kLandingGain = 0.4F;   // m/s, more than a strap's wobble in flight
    static constexpr float kContactLag = 0.028F;  // s from the toes touching to the sensor feeling its weight
    static constexpr float kOverdue =
        0.35F;  // s past the usual flight, when the landing must have been missed
    static constexpr float kUsualFlight = 1.8F / kGravity;      // s for each m/s of peak speed
    static constexpr float kEarliestLanding = 1.1F / kGravity;  // likewise: just past the top

    bool judge_launch(Flight& flight) {
        const Launch& launch = finder_.launch();
        const bool jumped = launch.speed >= speed_needed(launch, flight.since_takeoff);
        // After a push in two parts, the flight begins with the second.
        const bool pushed_on = flight.since_takeoff < kShortestCycle && launch.speed > takeoff_speed_;
        if (jumped || (airborne_ && pushed_on)) {
            flight = {finder_.since_toe_off(), 0};
            takeoff_speed_ = lowest_speed_ = launch.speed;
            airborne_ = true;
        }
        return jumped;
    }

    // The force passed gravity at `fraction` of the way to the new sample.
    void note_contact(Flight& flight, float seconds, float fraction) {
        const float earliest = flight.since_takeoff - kContactLag;
        if (seconds > kGapSeconds) {
            // The contact fell in a gap, so give the take-off's speed an equal say.
            const float expected = (kUsualFlight * takeoff_speed_ - earliest) / seconds;
            fraction = (0.5F + std::clamp(expected, 0.0F, 1.0F)) / 2;
            lowest_speed_ = -kNever;  // The speed that it gained went unseen too.
        }
        flight.duration = earliest + fraction * seconds;
    }

    bool has_landed(const Flight& flight) {
        const float speed = finder_.speed();
        const float earliest = kEarliestLanding * takeoff_speed_;
        lowest_speed_ = flight.since_takeoff < earliest ? speed : std::min(lowest_speed_, speed);
        const bool landed = flight.duration > earliest && speed > lowest_speed_ + kLandingGain;
        airborne_ = !landed && flight.since_takeoff < kUsualFlight * takeoff_speed_ + kOverdue;
        return landed;
    }

    LaunchFinder finder_;
    float vertical_ = kGravity;
    float takeoff_speed_ = 0;
    float lowest_speed_ = 0;
    bool airborne_ = false;
};

}  // namespace kinesuit::jump
