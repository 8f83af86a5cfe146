// Which launches are jumps: those too fast for a step, a stair or getting up from a chair.
//
// Each of those shows itself: it shakes the wearer, carries them along, or leaves them higher than they
// stood.
#pragma once

#include <algorithm>

#include "launch.hpp"

namespace kinesuit::jump {

// Fitted by Kinesuit's tools/fit_jumps.py.
constexpr float kCalmSpeed = 0.25F;  // m/s
constexpr float kTravelCost = 0.6F;  // m/s for each m/s of travel
constexpr float kClimbCost = 5;      // m/s for each m of climb beyond tiptoe

constexpr float kJostleCost = 0.22F;  // m/s for each m/s² of jostle; more would lose hops and turns
constexpr float kTiptoe = 0.07F;      // m, above standing, from which a jump leaves the floor

constexpr float kShortestCycle = 0.3F;  // s from one take-off to the next
constexpr float kNever = 1000;          // m/s

constexpr float kSlowestJump = 0.65F;  // m/s
constexpr float kCertainJump = 2.0F;   // m/s
constexpr float kReboundSpeed = 0.8F;  // m/s, more than the bob after a landing
constexpr float kReboundSeconds = 0.8F;
constexpr float kSeriesSeconds = 2;           // Someone who has just jumped is still swaying from it.
constexpr float kSeriesCost = 0.45F;          // m/s, the most that unrest costs until then
constexpr float kRunningCost = 0.6F;          // m/s
constexpr float kReboundRunningCost = 0.45F;  // m/s
constexpr float kRunningStride = 0.40F;       // s
constexpr float kHoppingStride = 0.55F;       // s
constexpr float kSteppingCost = 0.25F;        // m/s
constexpr float kSteppingStride = 0.65F;      // s
constexpr float kPausedStride = 0.85F;        // s
constexpr float kBriskUnload = 0.062F;        // s; springing up from a chair unloads the legs more slowly
constexpr float kLingerCost = 20;             // m/s for each second beyond that
constexpr float kShortestRise = 0.04F;        // m, and m for each m/s: an impact gains its speed in less
constexpr float kNodRadius = 0.25F;           // m, more than from the neck to any sensor on the head

// The upward speed, in m/s, at which this launch is a jump.
inline float speed_needed(const Launch& launch, float since_jump) {
    const bool sustained = launch.rise >= kShortestRise * std::max(launch.speed, 1.0F);
    const bool nod = launch.rise < kNodRadius * launch.tilt;
    if (since_jump < kShortestCycle || nod || !sustained) {
        return kNever;
    }
    const float running =
        std::clamp((kHoppingStride - launch.stride) / (kHoppingStride - kRunningStride), 0.0F, 1.0F);
    const float linger = kLingerCost * std::max(launch.unload - kBriskUnload, 0.0F);
    if (since_jump < std::min(kReboundSeconds, launch.stride + kShortestCycle / 2)) {
        // The last bounce was a jump: the jostle is its landing's, and a quick stride is likely a hop.
        return kReboundSpeed + kReboundRunningCost * running * running + linger;
    }
    const float stepping =
        std::clamp((kPausedStride - launch.stride) / (kPausedStride - kSteppingStride), 0.0F, 1.0F);
    float unrest = kJostleCost * launch.jostle + kTravelCost * launch.travel +
                   kClimbCost * std::max(launch.climb - kTiptoe, 0.0F);
    if (since_jump < kSeriesSeconds) {
        unrest = std::min(unrest, kSeriesCost);
    }
    const float needed = kCalmSpeed + unrest + kSteppingCost * stepping + kRunningCost * running + linger;
    return std::clamp(needed, kSlowestJump, kCertainJump);
}

}  // namespace kinesuit::jump
