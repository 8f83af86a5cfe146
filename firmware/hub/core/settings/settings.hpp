// What the host can set. The limits and defaults are the protocol's.
#pragma once

#include <cstdint>

#include "core/settings/calibration.hpp"
#include "kinesuit_messages.h"

namespace kinesuit {

struct Settings {
    uint32_t values[KS_LAST_SETTING + 1] = {};  // by KS_SETTING_ number; each sensor has its own segment
    uint8_t segments[KS_MAX_SENSORS] = {};
    Calibration calibrations[KS_MAX_SENSORS];

    Settings();

    // Each returns a KS_RESULT_ value, and changes nothing unless that is OK.
    uint8_t set(const ks_configure& change);
    uint8_t set(const Calibration& calibration);
    uint8_t get(uint8_t setting, uint8_t sensor, uint32_t& value) const;
};

}  // namespace kinesuit
