// What one sensor's detector knows of its latest jump.
#pragma once

#include "vector.hpp"

namespace kinesuit::jump {

// Times are seconds before the newest sample, so no detector meets the clock's wrap.
struct Flight {
    float since_takeoff = 100;
    float duration = 0;  // s, once landed

    float height() const { return kGravity * duration * duration / 8; }  // m
};

// What a detector saw in one sample.
struct Seen {
    bool took_off = false;
    bool landed = false;
};

}  // namespace kinesuit::jump
