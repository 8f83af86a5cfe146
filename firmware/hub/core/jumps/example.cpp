// An upright sensor on the pelvis feels one jump.
#include <cmath>
#include <cstdio>

#include "jumps.hpp"

namespace {

// What the accelerometer reads along its upward axis, in m/s².
float felt(uint32_t ms) {
    if (ms < 2000 || ms >= 2900) {
        return 9.81F;  // standing
    }
    return ms >= 2250 && ms < 2650 ? 0 : 17.66F;  // weightless between the push and the landing
}

}  // namespace

int main() {
    kinesuit::WearerJumps jumps;
    const kinesuit::jump::Quaternion upright{1, 0, 0, 0};  // from your orientation filter
    for (uint32_t ms = 0; ms < 4000; ms += 10) {
        const kinesuit::JumpNews news =
            jumps.update(kinesuit::JumpPlace::kPelvis, ms * 1000, {0, 0, felt(ms)}, upright);
        if (news.took_off) {
            std::printf("Take-off announced at %u ms\n", static_cast<unsigned>(ms));
        }
        if (news.landed) {
            std::printf("Landed from %ld cm\n", std::lround(100 * news.height));
        }
    }
}
