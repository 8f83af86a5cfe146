#include "rest.hpp"

namespace kinesuit {
namespace {

// A steady spell lasts while the readings stay this close to their means.
constexpr float kRateTolerance = 4 * kDegree;  // rad/s
constexpr float kAccelTolerance = 0.4F;        // m/s²
constexpr float kMemory = 1;                   // s
constexpr float kFastestRate = 12 * kDegree;   // rad/s

// How long a spell must last, in s, to count as rest, to vouch that the sensor is going nowhere, to overrule
// the bias from a less quiet spell, and to overrule one from any.
constexpr float kRestSeconds = 0.61F;
constexpr float kSteadySeconds = 1.5F;
constexpr float kRivalSeconds = 2;
constexpr float kCertainSeconds = 20;

constexpr float kGyroNoise = 0.05F * kDegree;  // rad/s
constexpr float kGuessError = 0.3F * kDegree;  // rad/s
constexpr float kSwaySeconds = 0.25F;          // how long a sway keeps its direction

// Once a rest has shown the bias, only warming changes it. A greater rate is a turn, unless it goes on for
// longer than anyone turns, or the gyro reads next to nothing and so it was that rest which was a turn.
constexpr float kWarming = 1.2F * kDegree;  // rad/s
constexpr float kLongestTurn = 400 * kDegree;
constexpr float kNextToNothing = 0.75F * kDegree;  // rad/s
constexpr float kRareDeviations = 12;              // standard deviations: a few gyros are far worse than most

// A tiring limb sinks too slowly for a gyro to tell from bias. But it tips as it turns, more steadily than it
// sways, and so long as it does a bias that is well known is kept.
constexpr float kSlowestCreep = 0.02F * kDegree;  // rad/s
constexpr float kFastestCreep = 0.5F * kDegree;   // rad/s
constexpr float kKnownBias = 0.05F * kDegree;     // rad/s

// The field shows a turn when its recent and earlier directions differ.
constexpr float kTurnAngle = 1 * kDegree;
constexpr float kFieldMemory = 4;  // s
constexpr float kRecentShare = 0.3F;
constexpr float kRetractSeconds = 6;  // a turn that shows this soon was there from the spell's start

}  // namespace

void Rest::watch(const FusionInterval& interval, const Vector3& bias) {
    if (dot(interval.rate, interval.rate) > square(kFastestRate)) {
        end_spell();
        return;
    }
    const Vector3 rate_change = interval.rate + bias - gyro_;
    const Vector3 accel_change = interval.to_sensor(interval.accel) - accel_;
    const float sway = dot(rate_change, rate_change);
    accel_change_ = dot(accel_change, accel_change);
    if (seconds_ > 0 && (sway > square(kRateTolerance) || accel_change_ > square(kAccelTolerance))) {
        end_spell();
    }
    if (seconds_ <= kCertainSeconds) {
        seconds_ += interval.seconds;
    }
    const float weight = interval.seconds / std::min(seconds_, kMemory);
    gyro_ += rate_change * weight;
    accel_ += accel_change * weight;
    sway_ = (sway_ + sway * weight) * (1 - weight);
    steady_ =
        seconds_ > (has_moved_ ? kSteadySeconds : interval.seconds);  // at power-on there is no time to lose
}

void Rest::end_spell() {
    seconds_ = field_seconds_ = disputed_seconds_ = variance_before_ = 0;
    steady_ = false;
    has_moved_ = true;
}

void Rest::learn_bias(const FusionInterval& interval, const Vector3* field, GyroBias& bias) {
    at_rest_ = false;
    if (seconds_ == 0) {
        return;
    }
    if (field != nullptr && field_turns(interval, *field)) {
        if (seconds_ < kRetractSeconds) {
            bias.doubt(interval.up * std::sqrt(variance_before_));
        }
        variance_before_ = 0;
    } else if (seconds_ > kRestSeconds) {
        take_as_still(interval, field != nullptr && field_seconds_ >= kFieldMemory, bias);
    }
}

void Rest::take_as_still(const FusionInterval& interval, bool field_agrees, GyroBias& bias) {
    const Vector3 rate = gyro_ - bias.value();
    const Vector3 world_rate = interval.to_world(rate);
    if (seconds_ - interval.seconds <= kRestSeconds) {
        if (!has_moved_) {
            bias.doubt(rate * 0.4F);  // Steady since power-on: even a large rate is likely to be bias.
        }
        // A first guess at the level axes, which gravity would take seconds to reach.
        const float tipping_shown = accel_change_ / square(kGravity * seconds_ / 2);
        const float uncertainty = square(kGuessError) + sway_ + tipping_shown;
        bias.observe(interval.east, world_rate.x, uncertainty);
        bias.observe(interval.north, world_rate.y, uncertainty);
    }

    const float noise = square(kGyroNoise) + sway_;
    const float variance = bias.variance_along(interval.up);
    const float tipping = square(world_rate.x) + square(world_rate.y);
    if (has_rested_ && variance < square(kKnownBias) && tipping > square(kSlowestCreep) + sway_ &&
        dot(rate, rate) < square(kFastestCreep)) {
        at_rest_ = true;
        return;
    }
    const float credible = 25 * variance + 9 * noise;
    const bool turning =
        square(world_rate.z) > (has_rested_ ? std::min(credible, square(kWarming)) : credible);
    if (turning || dot(rate, rate) > credible) {
        disputed_seconds_ += interval.seconds;
        const bool quieter = disputed_seconds_ > kRivalSeconds && 4 * noise < variance * disputed_seconds_;
        if (quieter || disputed_seconds_ > kCertainSeconds) {
            // Gravity settles any doubt about the level axes.
            const bool upright_too =
                field_agrees || could_be_bias(std::abs(world_rate.z), variance, bias.value());
            bias.doubt((upright_too ? rate : rate - interval.up * world_rate.z) * 0.5F);
            has_rested_ = has_rested_ && !upright_too;
        }
        if (turning) {
            return;
        }
    } else {
        disputed_seconds_ = 0;
        has_rested_ = has_rested_ || seconds_ > kRivalSeconds;
    }
    at_rest_ = tipping < square(kGuessError) + sway_;
    bias.observe(interval.up, world_rate.z, (noise + tipping) * kSwaySeconds / interval.seconds);
    variance_before_ = std::max(variance_before_, variance + dot(bias.change(), bias.change()));
}

// `rate` is about the vertical, and beyond the bias.
bool Rest::could_be_bias(float rate, float variance, const Vector3& bias) const {
    const float unknown = has_rested_ ? 0 : kRareDeviations * std::sqrt(variance) + length(bias);
    return rate < kWarming + unknown || rate * disputed_seconds_ > kLongestTurn ||
           length(gyro_) < kNextToNothing;
}

bool Rest::field_turns(const FusionInterval& interval, const Vector3& field) {
    const Vector3 reading = interval.to_sensor(field);
    if (field_seconds_ < kFieldMemory) {
        field_seconds_ += interval.seconds;
    }
    const float weight = interval.seconds / field_seconds_;
    recent_field_ += (reading - recent_field_) * std::min(weight / kRecentShare, 1.0F);
    earlier_field_ += (reading - earlier_field_) * weight;
    const float turn = dot(interval.up, cross(recent_field_, earlier_field_));
    return std::abs(turn) > kTurnAngle * (square(field.x) + square(field.y));
}

}  // namespace kinesuit
