#include "gyro_bias.hpp"

namespace kinesuit {
namespace {

// Most gyros start within a degree a second, and expecting more would let the wearer's movement pass for
// bias. One that proves worse on some axis is probably as bad on the others, and is doubted accordingly.
constexpr float kStartingBias = 0.6F * kDegree;  // rad/s, standard deviation
constexpr float kUsualBias = 1.3F * kDegree;     // rad/s
constexpr float kClearlyWorse = 1.5F;  // in the square, so that a settled value's jitter raises no doubt
constexpr float kDoubtOfWorse = 0.3F;  // the share of the squared excess that goes to each axis's variance

constexpr float kWidestDoubt = 2 * kDegree;         // rad/s, beyond which wandering adds none
constexpr float kLargestBias = 30 * kDegree;        // rad/s
constexpr float kWander = 0.004F * kDegree;         // rad/s in a second, as a random walk
constexpr float kWanderInTurns = 0.003F * kDegree;  // the same, for each rad/s of turning

}  // namespace

GyroBias::GyroBias() : xx_(square(kStartingBias)), yy_(xx_), zz_(xx_), worst_(square(kUsualBias)) {}

void GyroBias::conclude(const FusionInterval& interval) {
    value_ += change_;
    if (const float size = length(value_); size > kLargestBias) {
        value_ = value_ * (kLargestBias / size);
    }
    change_ = {};
    if (xx_ + yy_ + zz_ < 3 * square(kWidestDoubt)) {
        float growth = (square(kWander) + square(kWanderInTurns) * interval.turning) * interval.seconds;
        if (const float squared = dot(value_, value_); squared > kClearlyWorse * worst_) {
            growth += kDoubtOfWorse * (squared - worst_);
            worst_ = squared;
        }
        xx_ += growth;
        yy_ += growth;
        zz_ += growth;
    }
}

void GyroBias::observe(const Vector3& sensitivity, float error, float variance) {
    const Vector3 direction = covariance_times(sensitivity);
    const float weight = 1 / (std::abs(dot(sensitivity, direction)) + variance);
    change_ += direction * (weight * (error - dot(sensitivity, change_)));
    add_to_covariance(direction, -weight);
}

Vector3 GyroBias::covariance_times(const Vector3& v) const {
    return {dot({xx_, xy_, xz_}, v), dot({xy_, yy_, yz_}, v), dot({xz_, yz_, zz_}, v)};
}

void GyroBias::add_to_covariance(const Vector3& v, float weight) {
    const Vector3 weighted = v * weight;
    xx_ += weighted.x * v.x;
    yy_ += weighted.y * v.y;
    zz_ += weighted.z * v.z;
    xy_ += weighted.x * v.y;
    xz_ += weighted.x * v.z;
    yz_ += weighted.y * v.z;
}

}  // namespace kinesuit
