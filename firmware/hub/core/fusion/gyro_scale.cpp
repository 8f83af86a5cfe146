#include "gyro_scale.hpp"

namespace kinesuit {
namespace {

// Quicker turns cancel their own error, so learning more often would cost time and gain nothing.
constexpr float kLessonSeconds = 0.6537F;

// The tilt's filter, taken as a damped spring.
constexpr float kStiffness = 0.2F;  // 1/s²
constexpr float kDamping = 0.5F;    // 1/s

constexpr float kLeastVariance = square(0.0005F);  // so that it never stops learning
constexpr float kLargestError = 0.05F;

}  // namespace

void GyroScale::Effect::advance(float seconds) {
    strayed = strayed * (1 - kDamping * seconds) + tipped * (kGravity * seconds);
    tipped = tipped - strayed * (kStiffness / kGravity * seconds);
}

Vector3 GyroScale::excess(const FusionInterval& interval) {
    // Twice the world's axes in the middle of the interval, and so half the turn.
    const Vector3 east = interval.east + last_east_;
    const Vector3 north = interval.north + last_north_;
    const Vector3 up = interval.up + last_up_;
    last_east_ = interval.east;
    last_north_ = interval.north;
    last_up_ = interval.up;
    const Vector3 turn = interval.rate * (interval.seconds / 2);

    Vector3 made_up;
    const auto add = [&](Axis& axis, float angle) {
        axis.east.tipped += north * angle;
        axis.north.tipped += east * -angle;
        made_up += axis.error * angle;
    };
    add(axes_[0], turn.x);
    add(axes_[1], turn.y);
    add(axes_[2], turn.z);
    return {dot(east, made_up), dot(north, made_up), dot(up, made_up)};
}

void GyroScale::observe(float seconds, const Stray& stray) {
    seconds_ += seconds;
    sum_.east += stray.east * seconds;
    sum_.north += stray.north * seconds;
    sum_.variance += stray.variance * seconds * seconds;
    if (seconds_ > kLessonSeconds) {
        learn();
        seconds_ = 0;
        sum_ = {};
    }
}

// A Kalman filter that keeps one variance for each of the gyro's axes, and no covariances.
void GyroScale::learn() {
    const float east = sum_.east / seconds_;
    const float north = sum_.north / seconds_;
    const auto doubt = [](const Axis& axis) {
        return axis.variance *
               (dot(axis.east.strayed, axis.east.strayed) + dot(axis.north.strayed, axis.north.strayed));
    };
    const float outlier = square(east) + square(north);  // a large displacement is the wearer's
    const float variance = sum_.variance / square(seconds_) + outlier +
                           (doubt(axes_[0]) + doubt(axes_[1]) + doubt(axes_[2])) / 2 + 1e-9F;
    for (Axis& axis : axes_) {
        const float gain = axis.variance / variance;
        const Vector3 error =
            axis.error + axis.east.strayed * (gain * east) + axis.north.strayed * (gain * north);
        if (dot(error, error) < square(kLargestError)) {
            axis.error = error;
        }
        axis.variance = std::max(axis.variance * (1 - doubt(axis) / variance / 3), kLeastVariance);
        axis.east.advance(seconds_);
        axis.north.advance(seconds_);
    }
}

}  // namespace kinesuit
