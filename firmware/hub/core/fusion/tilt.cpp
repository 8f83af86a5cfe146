#include "tilt.hpp"

namespace kinesuit {
namespace {

// The gyro's drift, in rad after a second, as a random walk.
constexpr float kDrift = 0.07F * kDegree;
constexpr float kDriftInTurns = 0.15F * kDegree;  // for each rad/s of turning

// The wearer's own displacement, in m when averaged over a second.
constexpr float kSteadyReach = 0.005F;
constexpr float kMovingReach = 0.12F;
constexpr float kReachInShaking = 0.012F;  // for each m/s² of shaking
constexpr float kShakingMemory = 1;        // s
constexpr float kFadeSeconds = 1;          // so that walking away is no great displacement

// A displacement beyond a limb's reach shows a wearer who sets off, stops or turns a corner. Their velocity
// then wanders, and takes the blame that would have gone to the tilt.
constexpr float kLimbReach = 0.45F;     // m
constexpr float kMostRoaming = 0.5F;    // m²
constexpr float kRoamingMemory = 3;     // s
constexpr float kRoamingWander = 0.1F;  // (m/s)² a second, for each m²

// What the displacement teaches about the gyro is discounted while the first tilt settles, and for scale
// also in shaking, when the accelerometer's own errors look the same.
constexpr float kSettlingSeconds = 3;
constexpr float kScaleDoubtInShaking = 0.07F;  // m for each m/s²

constexpr float kImpossibleSpeed = 15;    // m/s
constexpr float kOutlierSeconds = 0.02F;  // how long a large displacement counts as one piece of evidence

}  // namespace

Quaternion levelling(const Vector3& direction) {
    const Quaternion turn{length(direction) + direction.z, direction.y, -direction.x, 0};
    if (turn.w <= 1e-6F * std::abs(direction.z) + 1e-9F) {
        return {0, 1, 0, 0};  // upside down: any level axis will do
    }
    return normalised(turn);
}

Vector3 Tilt::Errors::advance(float seconds, const Gains& gains) {
    velocity += gravity * seconds;
    const Vector3 reached = displacement * (1 - seconds / kFadeSeconds) + velocity * seconds;
    gravity = gravity - reached * gains.gravity;
    velocity = velocity - reached * gains.velocity;
    displacement = reached * gains.kept;
    return reached;
}

Tilt::Gains Tilt::Covariance::advance(float seconds, float drift, float noise) {
    const float faded = 1 - seconds / kFadeSeconds;
    gg += drift * seconds;
    vv += (2 * gv + gg * seconds) * seconds;
    gv += gg * seconds;
    vd = (vd + gd * seconds) * faded;
    dd = dd * faded * faded + (2 * vd + vv * seconds) * seconds;
    vd += vv * seconds;
    gd = gd * faded + gv * seconds;

    const float weight = 1 / (std::abs(dd) + noise);
    const Gains gains{gd * weight, vd * weight, noise * weight};
    gg = std::abs(gg - gains.gravity * gd);
    gv -= gains.gravity * vd;
    vv = std::abs(vv - gains.velocity * vd);
    gd *= gains.kept;
    vd *= gains.kept;
    dd *= gains.kept;
    return gains;
}

void Tilt::doubt(float angle, float speed) {
    covariance_.gg += square(kGravity * angle);
    covariance_.vv += square(speed);
}

Stray Tilt::observe(const FusionInterval& interval, bool steady, GyroBias& bias) {
    if (is_zero(interval.accel)) {
        return {};  // even a falling accelerometer reads some noise
    }
    const float seconds = interval.seconds;
    errors_.velocity += (interval.accel - Vector3{0, 0, gravity_}) * seconds;
    if (dot(errors_.velocity, errors_.velocity) > square(kImpossibleSpeed)) {
        *this = Tilt{};
        return {};
    }
    const Vector3 jolt = interval.accel - last_accel_;
    last_accel_ = interval.accel;
    age_ += seconds;
    shaking_ += (dot(jolt, jolt) - shaking_) * seconds / std::min(age_, kShakingMemory);
    if (!steady) {
        covariance_.vv += kRoamingWander * roaming_ * seconds;
    }

    const float drift = square(kGravity) * (square(kDrift) + square(kDriftInTurns) * interval.turning);
    const float noise =
        (square(steady ? kSteadyReach : kMovingReach) + square(kReachInShaking) * shaking_) / seconds;
    const Gains gains = covariance_.advance(seconds, drift, noise);
    const Vector3 reached = errors_.advance(seconds, gains);
    const float beyond = (square(reached.x) + square(reached.y)) * square(gains.kept) - square(kLimbReach);
    roaming_ = std::max(roaming_ * (1 - seconds / kRoamingMemory), std::min(beyond, kMostRoaming));

    // Drift about north leans gravity to the east, and drift about east leans it to the south.
    east_.gravity += interval.north * (kGravity * seconds);
    north_.gravity += interval.east * (-kGravity * seconds);
    const float variance = noise / gains.kept * (steady ? 1 : 1 + square(kSettlingSeconds / age_));
    const float outlier = kOutlierSeconds / seconds;
    bias.observe(east_.advance(seconds, gains), reached.x, variance + square(reached.x) * outlier);
    bias.observe(north_.advance(seconds, gains), reached.y, variance + square(reached.y) * outlier);
    return {reached.x, reached.y, variance + (square(kScaleDoubtInShaking) * shaking_ + roaming_) / seconds};
}

Quaternion Tilt::correction(const Vector3& bias_change) {
    const auto effect = [&](const Vector3& east, const Vector3& north) {
        return Vector3{dot(east, bias_change), dot(north, bias_change), 0};
    };
    const Vector3 gravity = Vector3{0, 0, gravity_} - errors_.gravity + effect(east_.gravity, north_.gravity);
    errors_ = {{},
               errors_.velocity - effect(east_.velocity, north_.velocity),
               errors_.displacement - effect(east_.displacement, north_.displacement)};
    gravity_ = length(gravity);
    return levelling(gravity);
}

void Tilt::follow(const Quaternion& turn) {
    errors_.velocity = rotate(turn, errors_.velocity);
    errors_.displacement = rotate(turn, errors_.displacement);
}

}  // namespace kinesuit
