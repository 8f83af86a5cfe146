#include "heading.hpp"

namespace kinesuit {
namespace {

// The gyro's drift, in rad after a second, as a random walk.
constexpr float kDrift = 0.05F * kDegree;
constexpr float kDriftInTurns = 0.14F * kDegree;  // for each rad/s of turning

// The error of an undisturbed compass, in rad when averaged over a second.
// Movement takes it through the room's uneven field, and turns its own errors of calibration.
constexpr float kSteadyCompassError = 2 * kDegree;
constexpr float kMovingCompassError = 3 * kDegree;

// Those errors last, and so look like a bias: they count this many times less as evidence of one.
constexpr float kBiasDiscount = 4;

// A wrong bias tips the field, and so misleads the compass as far as this many seconds of it would.
constexpr float kMisledSeconds = 5;

constexpr float kOutlierSeconds = 0.2F;  // how long a large error counts as one piece of evidence of bias

}  // namespace

Quaternion about_vertical(float angle) { return {std::cos(angle / 2), 0, 0, std::sin(angle / 2)}; }

float Heading::correction(const FusionInterval& interval, const Vector3& field, float disturbance,
                          bool steady, GyroBias& bias) {
    const float seconds = interval.seconds;
    variance_ += (square(kDrift) + square(kDriftInTurns) * interval.turning) * seconds;
    variance_ += square(kMisledSeconds) * dot(bias.change(), bias.change());
    sensitivity_ += interval.up * seconds;

    const float error = -std::atan2(field.x, field.y);
    const float noise =
        square(steady ? kSteadyCompassError : kMovingCompassError) * (1 + square(disturbance)) / seconds;
    const float variance = variance_ + noise;
    bias.observe(sensitivity_, error, kBiasDiscount * variance + square(error) * kOutlierSeconds / seconds);

    const float gain = variance_ / variance;
    variance_ = gain * noise;
    sensitivity_ = sensitivity_ * (1 - gain);
    return -gain * error - dot(sensitivity_, bias.change());
}

}  // namespace kinesuit
