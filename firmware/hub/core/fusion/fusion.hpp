// Orientation from a gyroscope, an accelerometer and, where there is one, a magnetometer.
//
// Each sample only integrates the gyro and sums the other sensors in the world's axes. Five times a second
// those sums correct the tilt, the heading and the gyro's bias and scale.
#pragma once

#include "compass.hpp"
#include "gyro_bias.hpp"
#include "gyro_scale.hpp"
#include "heading.hpp"
#include "rest.hpp"
#include "tilt.hpp"
#include "vector.hpp"

namespace kinesuit {

class Fusion {
  public:
    // In rad/s, m/s² and µT, all finite. `field` is null on samples that have none.
    void update(float seconds_since_last, const Vector3& gyro, const Vector3& accel, const Vector3* field);

    // The next sample's gyro or accelerometer is at the end of its range.
    void note_clipping() { clipping_ = true; }

    Quaternion orientation() const { return orientation_; }
    Vector3 gyro_bias() const { return bias_.value(); }  // rad/s
    bool at_rest() const { return rest_.at_rest(); }
    bool field_disturbed() const { return compass_.disturbed(); }

  private:
    // Since the last correction.
    struct Sums {
        float seconds = 0;
        Vector3 turn;      // rad in the sensor's axes
        Vector3 velocity;  // m/s in the world's axes, gravity included
        Vector3 field;     // µT in the world's axes
        float field_count = 0;
        float field_due = 0;                       // s into the interval
        float missed_angle = 0, missed_speed = 0;  // rad and m/s that gaps and clipping may have hidden
    };

    void align(const Vector3& accel, const Vector3* field);
    float allow_for_gap(float seconds, const Vector3& gyro);
    void allow_for_clipping(float seconds, const Vector3& gyro, const Vector3& accel);
    FusionInterval summarise();
    void correct();

    Quaternion orientation_;
    Sums sums_;
    Vector3 sustained_rate_;  // rad/s
    float gyro_range_ = 4;    // rad/s at least: the narrowest range that chips offer is 245°/s
    GyroBias bias_;
    GyroScale scale_;
    Tilt tilt_;
    Compass compass_;
    Heading heading_;
    Rest rest_;
    bool levelled_ = false, found_north_ = false, clipping_ = false;
};

static_assert(sizeof(Fusion) <= 768, "Sixteen sensors' filters must fit in 12 kB");

}  // namespace kinesuit
