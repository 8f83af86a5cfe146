// One row of samples.bin.
#pragma once

#include "core/fusion/vector.hpp"

struct Row {
    float seconds;
    kinesuit::Vector3 gyro, accel, field;  // a field of NaN is absent
    float clipped;
};
