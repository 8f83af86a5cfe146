#include "core/settings/calibration.hpp"

namespace kinesuit {
namespace {

constexpr int32_t kStillTimeUs = 2'000'000;
constexpr float kStillGyroSpread = 0.025F;  // rad/s RMS
constexpr float kStillAccelChange = 0.4F;   // m/s² RMS
constexpr float kLargestGyroBias = 0.6F;    // rad/s: an MPU-6050 may be 20°/s out on every axis

// False for NaN.
bool within(float value, float low, float high) { return value >= low && value <= high; }

}  // namespace

bool is_plausible(const Calibration& calibration) {
    bool plausible = length(to_vector(calibration.gyro_bias)) <= kLargestGyroBias &&
                     length(to_vector(calibration.accel_offset)) <= kGravity &&
                     length(to_vector(calibration.field_offset)) <= 1e4F;
    for (const float scale : calibration.accel_scale) {
        plausible = plausible && within(scale, 0.5F, 2);
    }
    for (size_t row = 0; row < 3; row++) {
        bool has_size = false;
        for (size_t column = 0; column < 3; column++) {
            const float entry = calibration.field_matrix[3 * row + column];
            plausible = plausible && within(entry, -10, 10);
            has_size = has_size || entry >= 0.1F || entry <= -0.1F;
        }
        plausible = plausible && has_size;
    }
    return plausible;
}

Sample calibrated(const Calibration& calibration, const Sample& raw) {
    const Vector3 accel = raw.accel - to_vector(calibration.accel_offset);
    const Vector3 scale = to_vector(calibration.accel_scale);
    const Vector3 field = raw.field - to_vector(calibration.field_offset);
    const float* rows = calibration.field_matrix;
    return {raw.time_us,
            raw.gyro - to_vector(calibration.gyro_bias),
            {accel.x * scale.x, accel.y * scale.y, accel.z * scale.z},
            {dot(to_vector(rows), field), dot(to_vector(rows + 3), field), dot(to_vector(rows + 6), field)},
            raw.has_field};
}

bool StillGyro::update(const Sample& raw) {
    if (count_ == 0) {
        first_ = raw;
    }
    const Vector3 gyro = raw.gyro - first_.gyro;
    const Vector3 accel = raw.accel - first_.accel;
    change_sum_ += gyro;
    gyro_squares_ += dot(gyro, gyro);
    accel_squares_ += dot(accel, accel);
    count_++;
    return elapsed_us(first_.time_us, raw.time_us) >= kStillTimeUs;
}

bool StillGyro::moved() const {
    const float gyro_variance = (gyro_squares_ - dot(change_sum_, change_sum_) / count_) / count_;
    return gyro_variance > kStillGyroSpread * kStillGyroSpread ||
           accel_squares_ / count_ > kStillAccelChange * kStillAccelChange ||
           length(mean()) > kLargestGyroBias;
}

}  // namespace kinesuit
