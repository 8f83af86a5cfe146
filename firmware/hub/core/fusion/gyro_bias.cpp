#include "gyro_bias.hpp"

namespace kinesuit {
namespace {

constexpr float kStartingBias = 2 * kDegree;        // rad/s, standard deviation
constexpr float kLargestBias = 30 * kDegree;        // rad/s
constexpr float kWander = 0.003F * kDegree;         // rad/s in a second, as a random walk
constexpr float kWanderInTurns = 0.005F * kDegree;  // the same, for each rad/s of turning

}  // namespace

GyroBias::GyroBias() : xx_(square(kStartingBias)), yy_(xx_), zz_(xx_) {}

void GyroBias::conclude(const FusionInterval& interval) {
    value_ += change_;
    if (const float size = length(value_); size > kLargestBias) {
        value_ = value_ * (kLargestBias / size);
    }
    change_ = {};
    if (xx_ + yy_ + zz_ < 3 * square(kStartingBias)) {
        const float growth = (square(kWander) + square(kWanderInTurns) * interval.turning) * interval.seconds;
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
