// A level sensor rests for five seconds with a biased gyro, and then turns a quarter turn to the left.
#include <cmath>
#include <cstdio>

#include "fusion.hpp"

int main() {
    constexpr float kPeriod = 0.01F;         // s
    constexpr float kQuarterTurn = 1.5708F;  // rad
    constexpr float kBias = 0.01F;           // rad/s
    kinesuit::Fusion fusion;
    for (int sample = 0; sample < 600; ++sample) {
        const kinesuit::Vector3 gyro{0, 0, kBias + (sample < 500 ? 0 : kQuarterTurn)};
        const kinesuit::Vector3 accel{0, 0, 9.81F};
        fusion.update(kPeriod, gyro, accel, nullptr);  // or the address of a magnetometer's reading
    }
    const kinesuit::Quaternion q = fusion.orientation();
    const float degrees = 2 * std::atan2(q.z, q.w) * 90 / kQuarterTurn;
    std::printf("Turned %ld degrees, with a gyro bias of %ld mrad/s\n", std::lround(degrees),
                std::lround(1000 * fusion.gyro_bias().z));
}
