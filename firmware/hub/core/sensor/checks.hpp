// Whether one sensor's signal could come from a sound chip. It looks at about eleven samples a second.
#pragma once

#include <cstdint>

#include "core/fusion/vector.hpp"

namespace kinesuit {

class SignalChecks {
  public:
    // Called for each sample. True if it is one to look at.
    bool due() { return --until_look_ <= 0; }
    void note_field(const Vector3& field) { field_ = field; }

    // True if a fault has just ended, so that what the filter learnt from it must be forgotten.
    bool look(float interval, const Vector3& gyro, const Vector3& accel, const Quaternion& orientation);

    // The KS_CONDITION_ flags that hold now.
    uint16_t faults() const;

    // In whirling, the gyro is at its worst and a fixed offset in the field averages out.
    bool shuns_field() const { return field_unfit_ && whirling_looks_ == 0; }

  private:
    bool watch_for_sticking(const Vector3& gyro, const Vector3& accel, float rate_squared);
    void name_what_is_stuck(const Vector3& gyro, const Vector3& accel, float rate_squared);
    bool watch_gravity(const Vector3& accel, float rate_squared);
    void watch_field(const Quaternion& orientation, float rate_squared);

    int until_look_ = 0;

    Vector3 gyro_{1000, 1000, 1000}, accel_;  // at the last look; at first, what no gyro reads
    Vector3 accel_as_gyro_stuck_;
    int gyro_repeats_ = 0, accel_repeats_ = 0;
    unsigned idle_axes_ =
        0;  // a bit for each of the six that has not changed in `idle_turns_` looks at turns
    int idle_turns_ = 0;
    uint16_t stuck_ = 0;
    unsigned stuck_axes_ = 0;
    int lively_looks_ = 0;
    bool noiseless_ = false;

    int gravity_doubt_ = 0;
    bool wrong_gravity_ = false;

    Vector3 field_, last_field_;              // zero when there is none
    float usual_level_ = 0, usual_rise_ = 0;  // µT
    int field_doubt_ = 0, whirling_looks_ = 0;
    bool field_unfit_ = false;
};

// Whether so long a wait for a sample, between these two readings, may have hidden a turn that matters.
bool hides_a_turn(float interval, const Vector3& gyro_before, const Vector3& gyro);

}  // namespace kinesuit
