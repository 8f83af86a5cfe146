#include "core/sensor/checks.hpp"

#include <algorithm>
#include <cmath>

#include "core/fusion/interval.hpp"
#include "kinesuit_messages.h"

namespace kinesuit {
namespace {

constexpr float kLookSeconds = 0.0871F;  // no usual sample period divides it, so rounding decides nothing
constexpr float kTurning = 0.15F;        // rad/s: more than a gyro's bias

// A live chip's noise changes its reading. A coarse one may repeat at rest, but not in movement.
constexpr int kRepeatsMoving = 2, kRepeatsStill = 5, kIdleTurns = 8, kLivelyLooks = 2;
constexpr float kMoved = 1.5F;  // m/s²: gravity tipped by 9°
constexpr unsigned kGyroAxes = 7, kAccelAxes = 7U << 3U;

// Nobody falls for two seconds, or feels half as heavy again for so long without whirling.
constexpr float kLightest = 0.5F * kGravity, kHeaviest = 1.5F * kGravity;
constexpr float kWhirling = 2;  // rad/s
constexpr int kGravityLooks = 22;

// The earth's field keeps its strength and dip however the sensor turns. One that turns with it does not.
constexpr float kFieldTolerance = 0.12F;
constexpr float kFieldLearning = 0.005F;
constexpr int kUnfitDoubt = 9, kMostDoubt = 60, kDoubtAMisfit = 3, kWhirlingLooks = 11;

constexpr float kGapSeconds = 0.06F;
constexpr float kBridgedSeconds = 0.2F;  // the filter takes a reading to have held for so long
constexpr float kUnseenRate = 0.3F;      // rad/s
constexpr float kTurnThatMatters = 3 * kDegree;

unsigned same_axes(const Vector3& a, const Vector3& b) {
    return (a.x == b.x ? 1U : 0U) | (a.y == b.y ? 2U : 0U) | (a.z == b.z ? 4U : 0U);
}

}  // namespace

bool SignalChecks::look(float interval, const Vector3& gyro, const Vector3& accel,
                        const Quaternion& orientation) {
    until_look_ = static_cast<int>(kLookSeconds / std::max(interval, 0.001F));
    const float rate_squared = dot(gyro, gyro);
    const bool came_unstuck = watch_for_sticking(gyro, accel, rate_squared);
    const bool gravity_returned = watch_gravity(accel, rate_squared);
    if (!is_zero(field_) && stuck_ == 0) {
        watch_field(orientation, rate_squared);
    }
    return came_unstuck || gravity_returned;
}

uint16_t SignalChecks::faults() const {
    const int gravity = wrong_gravity_ && stuck_ == 0 ? KS_CONDITION_WRONG_GRAVITY : 0;
    return static_cast<uint16_t>(stuck_ | gravity | (field_unfit_ ? KS_CONDITION_FIELD_UNFIT : 0));
}

bool SignalChecks::watch_for_sticking(const Vector3& gyro, const Vector3& accel, float rate_squared) {
    const unsigned same = same_axes(gyro, gyro_) | same_axes(accel, accel_) << 3U;
    gyro_ = gyro;
    accel_ = accel;
    gyro_repeats_ = (same & kGyroAxes) == kGyroAxes ? std::min(gyro_repeats_ + 1, kRepeatsStill) : 0;
    accel_repeats_ = (same & kAccelAxes) == kAccelAxes ? std::min(accel_repeats_ + 1, kRepeatsStill) : 0;
    if (gyro_repeats_ == 0) {
        accel_as_gyro_stuck_ = accel;
    }
    idle_axes_ &= same;
    if (idle_axes_ == 0) {
        idle_axes_ = same;
        idle_turns_ = 0;
    } else if (rate_squared > square(2 * kTurning)) {
        idle_turns_ = std::min(idle_turns_ + 1, kIdleTurns);
    }
    if (same != 0 && !noiseless_) {
        name_what_is_stuck(gyro, accel, rate_squared);
    }
    if (stuck_ == 0) {
        return false;
    }
    lively_looks_ = (same & stuck_axes_) == 0 ? lively_looks_ + 1 : 0;
    if (lively_looks_ < kLivelyLooks) {
        return false;
    }
    stuck_ = 0;
    return true;
}

void SignalChecks::name_what_is_stuck(const Vector3& gyro, const Vector3& accel, float rate_squared) {
    const auto name = [this](uint16_t fault, unsigned axes) {
        stuck_ = fault;
        stuck_axes_ = axes;
    };
    const bool turning = rate_squared > square(kTurning);
    if (std::min(gyro_repeats_, accel_repeats_) >= kRepeatsMoving) {
        // No chip rests so perfectly: these samples were made up, and their repeats mean nothing.
        noiseless_ = rate_squared == 0 && std::abs(dot(accel, accel) / square(kGravity) - 1) < 0.1F;
        if (noiseless_) {
            stuck_ = 0;
        } else if (turning || is_zero(accel) || std::min(gyro_repeats_, accel_repeats_) >= kRepeatsStill) {
            name(KS_CONDITION_FROZEN, kGyroAxes | kAccelAxes);
        }
    } else if (gyro_repeats_ >= kRepeatsMoving) {
        const Vector3 moved = accel - accel_as_gyro_stuck_;
        if (turning || dot(moved, moved) > square(kMoved)) {
            name(KS_CONDITION_GYRO_DEAD, kGyroAxes);
        }
    } else if (accel_repeats_ >= kRepeatsMoving) {
        const Vector3 tipping = cross(gyro, accel);
        if (is_zero(accel) || dot(tipping, tipping) > square(kTurning * kGravity)) {
            name(KS_CONDITION_ACCEL_DEAD, kAccelAxes);
        }
    } else if (idle_turns_ >= kIdleTurns && (idle_axes_ & (idle_axes_ - 1)) == 0) {
        name((idle_axes_ & kGyroAxes) != 0 ? KS_CONDITION_GYRO_DEAD : KS_CONDITION_ACCEL_DEAD, idle_axes_);
    }
}

bool SignalChecks::watch_gravity(const Vector3& accel, float rate_squared) {
    const float weight = dot(accel, accel);
    const bool wrong =
        weight < square(kLightest) || (weight > square(kHeaviest) && rate_squared < square(kWhirling));
    gravity_doubt_ = std::clamp(gravity_doubt_ + (wrong ? 1 : -3), 0, kGravityLooks);
    const bool was_wrong = wrong_gravity_;
    wrong_gravity_ = gravity_doubt_ >= (was_wrong ? 1 : kGravityLooks);
    return was_wrong && !wrong_gravity_;
}

// Only turns teach anything, and in fast ones a magnetometer's lag would pass for a fault.
void SignalChecks::watch_field(const Quaternion& orientation, float rate_squared) {
    const Vector3 field = field_;
    const bool repeated = is_zero(field - last_field_);
    last_field_ = field;
    field_ = {};
    whirling_looks_ = rate_squared > square(kWhirling) ? kWhirlingLooks : std::max(whirling_looks_ - 1, 0);
    const bool first = usual_level_ == 0 && usual_rise_ == 0;
    if (!first && (rate_squared < square(kTurning) || rate_squared > square(kWhirling))) {
        return;
    }
    const Vector3 world = rotate(orientation, field);
    const float level = std::sqrt(square(world.x) + square(world.y));
    const float departure = square(level - usual_level_) + square(world.z - usual_rise_);
    const bool misfit =
        repeated || departure > square(kFieldTolerance) * (square(usual_level_) + square(usual_rise_));
    usual_level_ += (level - usual_level_) * (first ? 1 : kFieldLearning);
    usual_rise_ += (world.z - usual_rise_) * (first ? 1 : kFieldLearning);
    field_doubt_ = std::clamp(field_doubt_ + (misfit && !first ? kDoubtAMisfit : -1), 0, kMostDoubt);
    field_unfit_ = field_doubt_ >= (field_unfit_ ? 1 : kUnfitDoubt);
}

bool hides_a_turn(float interval, const Vector3& gyro_before, const Vector3& gyro) {
    if (interval <= kGapSeconds) {
        return false;
    }
    const float bridged = std::min(interval, kBridgedSeconds);
    const float unbridged_rate = kUnseenRate + std::max(length(gyro), length(gyro_before));
    return bridged * length(gyro - gyro_before) / 2 + (interval - bridged) * unbridged_rate >
           kTurnThatMatters;
}

}  // namespace kinesuit
