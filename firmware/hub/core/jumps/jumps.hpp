// One wearer's jumps, from whichever sensors are on the pelvis, trunk and head.
#pragma once

#include <array>
#include <cstdint>

#include "paper.hpp"
#include "push.hpp"
#include "vector.hpp"

namespace kinesuit {

enum class JumpMethod : uint8_t { kPush = 0, kFreeFall = 1, kFlightTime = 2, kFused = 3 };
enum class JumpPlace : uint8_t { kPelvis = 0, kTrunk = 1, kHead = 2 };

struct JumpNews {
    bool took_off = false;
    bool landed = false;
    uint32_t takeoff_us = 0;
    uint32_t landing_us = 0;
    float height = -1;  // metres, negative if unknown
};

// The first sensor to see a take-off announces it, and the first of those that saw it to land ends it.
class WearerJumps {
  public:
    explicit WearerJumps(JumpMethod method = JumpMethod::kPush) : method_(method) {}

    // Takes a sample: m/s² with gravity, calibrated and unaveraged, in the sensor's axes.
    JumpNews update(JumpPlace place, uint32_t time_us, const jump::Vector3& accel,
                    const jump::Quaternion& orientation);

  private:
    struct Sensor {
        jump::Flight flight;
        jump::PushDetector push;
        jump::FreeFallDetector free_fall;
        jump::FlightTimeDetector flight_time;
        uint32_t time_us = 0;
        bool started = false;
        bool in_jump = false;  // Its flight is the wearer's latest jump.
    };

    jump::Seen detect(Sensor& sensor, float seconds, const jump::Vector3& accel,
                      const jump::Quaternion& orientation) const;
    JumpNews agree(Sensor& sensor, jump::Seen seen);
    void begin(uint32_t takeoff_us);

    std::array<Sensor, 3> sensors_{};
    uint32_t takeoff_us_ = 0;
    int32_t claimed_us_ = 0;  // Until this long after that take-off, another belongs to the same jump.
    bool landed_ = false;
    JumpMethod method_;
};

}  // namespace kinesuit
