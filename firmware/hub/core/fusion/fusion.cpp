#include "fusion.hpp"

namespace kinesuit {
namespace {

// The seconds between corrections, and between the field readings that they use. Shorter ones would cost
// the node time and gain little. No usual sample period divides them, so rounding decides nothing.
constexpr float kInterval = 0.1871F;
constexpr float kRestingInterval = 0.3742F;
constexpr float kFieldSpacing = 0.0371F;
constexpr float kSteadyFieldSpacing = 0.0157F;

constexpr float kSustainedSeconds = 1;  // turns that reverse sooner cancel their own scale error

constexpr float kSmallTurn = 0.9999F;  // the w of 1.6°: a smaller correction upsets nothing
constexpr float kDipLeverage = 3;  // a steep field turns a wrong tilt into this many times the wrong heading

constexpr float kGapSeconds = 0.06F;  // a longer wait for a sample has hidden some movement
constexpr float kLongestStep = 0.2F;  // s for which one reading is taken to have held
constexpr float kUnseenRate = 0.5F;   // rad/s during a gap
constexpr float kUnseenAccel = 3;     // m/s² during a gap

}  // namespace

void Fusion::update(float seconds_since_last, const Vector3& gyro, const Vector3& accel,
                    const Vector3* field) {
    if (field != nullptr && is_zero(*field)) {
        field = nullptr;
    }
    const float seconds =
        seconds_since_last > kGapSeconds ? allow_for_gap(seconds_since_last, gyro) : seconds_since_last;
    if (clipping_) {
        allow_for_clipping(seconds, gyro, accel);
    }

    const Vector3 turn = (gyro - bias_.value()) * seconds;
    const float angle = length(turn) + 1e-20F;
    const float cosine = std::cos(angle / 2);
    const Vector3 axis = turn * (std::sin(angle / 2) / angle);
    const Quaternion before = orientation_;
    orientation_ = before * Quaternion{cosine, axis.x, axis.y, axis.z};
    if (!levelled_ || (field != nullptr && !found_north_)) {
        align(accel, field);
        return;
    }

    // The readings belong to the middle of the step. The sum of its two ends points there, and its squared
    // length is 2 + 2 × cosine.
    const Vector3 middle{before.x + orientation_.x, before.y + orientation_.y, before.z + orientation_.z};
    const float middle_w = before.w + orientation_.w;
    const Vector3 scaled = middle * (1 / (1.000001F + cosine));
    const auto to_world = [&](const Vector3& v) {
        const Vector3 twice = cross(scaled, v);
        return v + twice * middle_w + cross(middle, twice);
    };
    sums_.seconds += seconds;
    sums_.turn += turn;
    sums_.velocity += to_world(accel) * seconds;
    if (field != nullptr && sums_.seconds > sums_.field_due) {
        sums_.field += to_world(*field);
        sums_.field_count += 1;
        sums_.field_due = sums_.seconds + (rest_.steady() ? kSteadyFieldSpacing : kFieldSpacing);
    }
    if (sums_.seconds > (rest_.at_rest() ? kRestingInterval : kInterval)) {
        correct();
    }
}

// The first readings of gravity and of the field are taken at their word.
void Fusion::align(const Vector3& accel, const Vector3* field) {
    if (!levelled_) {
        levelled_ = !is_zero(accel);
        orientation_ = levelled_ ? levelling(accel) : Quaternion{};
    }
    if (levelled_ && field != nullptr) {
        const Vector3 north = rotate(orientation_, *field);
        const Quaternion turn = about_vertical(std::atan2(north.x, north.y));
        orientation_ = turn * orientation_;
        tilt_ = Tilt{};
        found_north_ = true;
    }
    sums_ = {};
}

// Returns how long the reading is taken to have held.
float Fusion::allow_for_gap(float seconds, const Vector3& gyro) {
    const float unseen = seconds - kGapSeconds;
    sums_.missed_angle += unseen * (kUnseenRate + length(gyro) / 2);
    sums_.missed_speed += unseen * kUnseenAccel;
    return std::min(seconds, kLongestStep);
}

// Either sensor may have missed as much again as it read. It can only be the gyro if that has never been
// seen to read more, which spares the tilt from doubt at every hard landing.
void Fusion::allow_for_clipping(float seconds, const Vector3& gyro, const Vector3& accel) {
    clipping_ = false;
    const float fastest = std::max({std::abs(gyro.x), std::abs(gyro.y), std::abs(gyro.z)});
    gyro_range_ = std::max(gyro_range_, fastest);
    if (fastest > 0.9F * gyro_range_) {
        sums_.missed_angle += fastest * seconds;
    }
    sums_.missed_speed += length(accel) * seconds;
}

FusionInterval Fusion::summarise() {
    const auto [w, x, y, z] = orientation_;
    FusionInterval interval;
    interval.seconds = sums_.seconds;
    interval.east = {1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)};
    interval.up = {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)};
    interval.north = cross(interval.up, interval.east);
    interval.rate = sums_.turn * (1 / sums_.seconds);
    interval.accel = sums_.velocity * (1 / sums_.seconds);
    sustained_rate_ += (interval.rate - sustained_rate_) * (sums_.seconds / kSustainedSeconds);
    interval.turning = dot(sustained_rate_, sustained_rate_);
    return interval;
}

void Fusion::correct() {
    const FusionInterval interval = summarise();
    if (sums_.missed_angle > 0 || sums_.missed_speed > 0) {
        const float angle = std::min(sums_.missed_angle, 3.0F);
        tilt_.doubt(angle, std::min(sums_.missed_speed, 3.0F));
        heading_.doubt(angle);
    }
    const bool lost = tilt_.lost();
    rest_.watch(interval, bias_.value());
    const Vector3 excess = scale_.excess(interval) * 0.5F;
    scale_.observe(interval.seconds, tilt_.observe(interval, rest_.steady(), bias_));

    float heading = 0;
    if (sums_.field_count > 0) {
        const Vector3 field =
            compass_.read(interval, sums_.field * (1 / sums_.field_count), rest_.steady() || lost);
        rest_.learn_bias(interval, compass_.disturbed() ? nullptr : &field, bias_);
        heading = heading_.correction(interval, field, compass_.disturbance(), rest_.steady(), bias_);
    } else {
        rest_.learn_bias(interval, nullptr, bias_);
    }

    const Quaternion level = tilt_.correction(bias_.change());
    const Quaternion turn = about_vertical(heading) * level;
    if (turn.w < kSmallTurn) {
        tilt_.follow(turn);
        heading_.doubt(kDipLeverage * 2 * std::sqrt(square(level.x) + square(level.y)));
    }
    bias_.conclude(interval);
    // Both turns are small, or else the excess hardly matters, so they can be added.
    orientation_ = normalised(Quaternion{turn.w, turn.x - excess.x, turn.y - excess.y, turn.z - excess.z} *
                              orientation_);
    sums_ = {};
}

}  // namespace kinesuit
