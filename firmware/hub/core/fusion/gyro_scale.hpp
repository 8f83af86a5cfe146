// Learns the gyro's errors of scale and of alignment, which are most of its drift in brisk movement.
//
// Each would tip the orientation in its own pattern as the sensor turns. Those patterns are matched with the
// displacement that the tilt's filter could not account for.
#pragma once

#include <array>

#include "interval.hpp"

namespace kinesuit {

// How far the sensor seems to have strayed in an interval.
struct Stray {
    float east = 0, north = 0;  // m
    float variance = 0;         // m², of each
};

class GyroScale {
  public:
    // The turn that the gyro made up in this interval, in rad in the world's axes.
    Vector3 excess(const FusionInterval& interval);

    void observe(float seconds, const Stray& stray);

  private:
    // What an error of 1 towards each of the sensor's axes would have done along one of the world's.
    struct Effect {
        Vector3 tipped;   // rad
        Vector3 strayed;  // m

        void advance(float seconds);
    };

    struct Axis {
        Vector3 error;                    // what the gyro reads in excess, for each rad about this axis
        float variance = square(0.003F);  // of each of those three
        Effect east, north;
    };

    void learn();

    std::array<Axis, 3> axes_;
    Vector3 last_east_, last_north_, last_up_;
    float seconds_ = 0;  // since the last lesson
    Stray sum_;          // over those seconds
};

}  // namespace kinesuit
