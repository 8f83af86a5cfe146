#include "compass.hpp"

namespace kinesuit {
namespace {

constexpr float kLongestLag = 0.1F;   // s
constexpr float kLagWander = 1e-4F;   // s in a second, as a random walk
constexpr float kFieldNoise = 3;      // µT between intervals
constexpr float kOutlierWeight = 10;  // a change that no lag explains is a disturbance, and teaches little

constexpr float kTolerance = 0.075F;         // of the field's strength
constexpr float kDisturbanceMemory = 0.25F;  // s
constexpr float kFieldMemory = 20;           // s

}  // namespace

Vector3 Compass::read(const FusionInterval& interval, const Vector3& field, bool wary) {
    const Vector3 prompt = wary ? field : without_lag(interval, field);
    compare(interval.seconds, prompt, wary);
    return prompt;
}

// A late reading is carried round with the sensor, by lag × sweep. The true field hardly changes between
// intervals, so the lag is the slope of the reading's change against the sweep's.
Vector3 Compass::without_lag(const FusionInterval& interval, const Vector3& field) {
    const Vector3 sweep = cross(interval.to_world(interval.rate), field);
    if (known_seconds_ > 0) {
        const Vector3 change = sweep - last_sweep_;
        const Vector3 error = field - last_field_ - change * lag_;
        const float noise = square(kFieldNoise) + kOutlierWeight * dot(error, error);
        const float gain = lag_variance_ / (lag_variance_ * dot(change, change) + noise);
        if (const float lag = lag_ + gain * dot(error, change); std::abs(lag) < kLongestLag) {
            lag_ = lag;
        }
        lag_variance_ = gain * noise + square(kLagWander) * interval.seconds;
    }
    last_field_ = field;
    last_sweep_ = sweep;
    return field - sweep * lag_;
}

void Compass::compare(float seconds, const Vector3& field, bool wary) {
    const float level = std::sqrt(square(field.x) + square(field.y));
    if (known_seconds_ == 0) {
        level_ = level;
        vertical_ = field.z;
    }

    const float usual = square(level_) + square(vertical_) + 1e-6F;
    const float departure = (square(level - level_) + square(field.z - vertical_)) / usual;
    // A wild reading counts for no more than the field's own strength.
    disturbance_ = std::max(std::min(departure, 1.0F) / square(kTolerance),
                            disturbance_ * kDisturbanceMemory / (kDisturbanceMemory + seconds));

    // A sensor that lies still beside a magnet, or has lost its tilt, learns nothing about the room.
    if (!(wary && disturbed())) {
        if (known_seconds_ < kFieldMemory) {
            known_seconds_ += seconds;
        }
        const float weight = seconds / known_seconds_ / std::sqrt(std::max(departure, 1.0F));
        level_ += (level - level_) * weight;
        vertical_ += (field.z - vertical_) * weight;
    }
}

}  // namespace kinesuit
