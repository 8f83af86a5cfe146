// Follows a sensor's vertical speed and finds launches: pushes that end in upward speed, then free fall.
#pragma once

#include <algorithm>
#include <cmath>

#include "vector.hpp"

namespace kinesuit::jump {

// A push, measured at its peak speed.
struct Launch {
    float speed = 0;   // m/s upward
    float rise = 0;    // m, since the sensor began to rise
    float tilt = 0;    // rad, likewise
    float jostle = 0;  // m/s², recent mean horizontal acceleration
    float stride = 0;  // s since the previous bounce, jump or not
    float unload = 0;  // s from peak speed to free fall
    float travel = 0;  // m/s of horizontal speed lately gained
    float climb = 0;   // m above where the sensor has lately been
};

class LaunchFinder {
  public:
    // Takes specific force in m/s², upward and level, and the up direction. Vectors are in the sensor's axes.
    // True at a launch.
    bool step(float seconds, float vertical, const Vector3& level, const Vector3& up) {
        const float lift = vertical - gravity_;
        age_ += seconds;
        if (std::abs(lift) < kCalmLift) {
            gravity_ += lift * seconds / std::min(age_ + kFirstGravitySeconds, kGravitySeconds);
        } else if (age_ > kSettlingSeconds) {
            gravity_ += lift * seconds / kGravitySeconds;
        }
        jostle_ += (length(level) - jostle_) * seconds * (1 / kJostleSeconds);
        const float kept = 1 - seconds * (1 / kTravelSeconds);
        travel_ = {travel_.x * kept + level.x * seconds, travel_.y * kept + level.y * seconds,
                   travel_.z * kept + level.z * seconds};
        since_bounce_ += seconds;
        const float before = speed_;
        speed_ += (lift - before * (1 / kSpeedSeconds)) * seconds;
        mean_speed_ += (speed_ - mean_speed_) * seconds * (1 / kClimbSeconds);
        climb_ += (speed_ - mean_speed_ - climb_ * (1 / kClimbSeconds)) * seconds;

        if (!pushing_ || speed_ < start_speed_) {
            start_speed_ = speed_;
        }
        if (speed_ < kRisingSpeed || !pushing_) {
            rise_ = 0;
            first_up_ = up;
        } else {
            rise_ += speed_ * seconds;
        }
        if (speed_ >= (pushing_ ? launch_.speed : before)) {
            pushing_ = true;
            since_peak_ = 0;
            since_toe_off_ = -1;
            peak_up_ = up;
            launch_.speed = speed_;
            launch_.rise = rise_;
            launch_.jostle = jostle_;
            launch_.travel = length(travel_);
            launch_.climb = climb_;
            return false;
        }
        return pushing_ && unload(seconds, vertical, before);
    }

    // Free fall may have begun unseen, so give this push longer to show it.
    void allow_gap(float seconds) { unseen_seconds_ = seconds; }

    const Launch& launch() const { return launch_; }
    float speed() const { return speed_; }                  // m/s upward
    float since_toe_off() const { return since_toe_off_; }  // s; negative until the push has ended

  private:
    static constexpr float kGravitySeconds = 5;  // Learning gravity absorbs the accelerometer's offset.
    static constexpr float kFirstGravitySeconds = 0.5F;
    static constexpr float kCalmLift = 1.5F;  // m/s²
    // A sensor that starts in motion does not yet know which way is up.
    static constexpr float kSettlingSeconds = 1.0123F;
    // The wearer goes nowhere vertically, so speed may leak away with its drift.
    static constexpr float kSpeedSeconds = 1.5F;
    static constexpr float kJostleSeconds = 0.4F;
    static constexpr float kTravelSeconds = 0.7F;
    static constexpr float kClimbSeconds = 1;
    static constexpr float kRisingSpeed = 0.1F;  // m/s
    static constexpr float kBounceSpeed = 0.3F;  // m/s
    static constexpr float kBounceGain = 0.5F;   // m/s over the whole push
    static constexpr float kToeOffLoss =
        0.15F;  // m/s: the body is already slowing when the toes leave the floor.
    static constexpr float kFreeFall = 2.5F;          // m/s²
    static constexpr float kUnloadSeconds = 0.0923F;  // from peak speed to free fall, at most

    bool unload(float seconds, float vertical, float speed_before) {
        since_peak_ += seconds;
        const float below_toe_off = launch_.speed - kToeOffLoss - speed_;
        if (since_toe_off_ >= 0) {
            since_toe_off_ += seconds;
        } else if (below_toe_off > 0) {
            since_toe_off_ = seconds * below_toe_off / (speed_before - speed_);
        } else {
            return false;
        }
        launch_.unload = since_peak_ - unseen_seconds_;
        const bool prompt = launch_.unload <= kUnloadSeconds;
        if (prompt && vertical > kFreeFall) {
            return false;
        }
        pushing_ = false;
        unseen_seconds_ = 0;
        if (launch_.speed < kBounceSpeed || since_peak_ - since_toe_off_ > kUnloadSeconds) {
            return false;
        }
        launch_.stride = since_bounce_ - since_peak_;
        if (launch_.speed > start_speed_ + kBounceGain) {
            since_bounce_ = since_peak_;
        }
        launch_.tilt = distance(first_up_, peak_up_);
        return prompt;
    }

    Launch launch_;
    Vector3 first_up_;
    Vector3 peak_up_;
    float speed_ = 0;
    float since_toe_off_ = -1;
    float gravity_ = kGravity;
    float age_ = 0;
    float jostle_ = 0;
    Vector3 travel_;        // m/s in the sensor's axes
    float mean_speed_ = 0;  // m/s, which is mostly drift
    float climb_ = 0;
    float start_speed_ = 0;
    float rise_ = 0;
    float unseen_seconds_ = 0;
    float since_peak_ = 0;
    float since_bounce_ = 0;  // The wearer may be running already.
    bool pushing_ = false;
};

}  // namespace kinesuit::jump
