#include "core/settings/settings.hpp"

namespace kinesuit {
namespace {

void assign(uint8_t (&segments)[KS_MAX_SENSORS], uint8_t sensor, uint32_t segment) {
    for (uint8_t& other : segments) {
        if (other == segment) {
            other = KS_SEGMENT_NONE;
        }
    }
    segments[sensor] = static_cast<uint8_t>(segment);
}

}  // namespace

Settings::Settings() {
    for (uint8_t setting = 1; setting <= KS_LAST_SETTING; setting++) {
        values[setting] = ks_limits_of(setting)->initial;
    }
    for (Calibration& calibration : calibrations) {
        calibration = kNoCalibration;
    }
}

uint8_t Settings::set(const ks_configure& change) {
    const ks_limits* limits = ks_limits_of(change.setting);
    if (limits == nullptr) {
        return KS_RESULT_UNSUPPORTED;
    }
    if (change.setting == KS_SETTING_SEGMENT && change.sensor >= KS_MAX_SENSORS) {
        return KS_RESULT_NO_SUCH_SENSOR;
    }
    if (change.value < limits->lowest || change.value > limits->highest) {
        return KS_RESULT_OUT_OF_RANGE;
    }
    if (change.setting == KS_SETTING_SEGMENT) {
        assign(segments, change.sensor, change.value);
    } else {
        values[change.setting] = change.value;
    }
    return KS_RESULT_OK;
}

uint8_t Settings::set(const Calibration& calibration) {
    if (calibration.sensor >= KS_MAX_SENSORS) {
        return KS_RESULT_NO_SUCH_SENSOR;
    }
    if (!is_plausible(calibration)) {
        return KS_RESULT_OUT_OF_RANGE;
    }
    calibrations[calibration.sensor] = calibration;
    return KS_RESULT_OK;
}

uint8_t Settings::get(uint8_t setting, uint8_t sensor, uint32_t& value) const {
    if (setting == KS_SETTING_SEGMENT) {
        if (sensor >= KS_MAX_SENSORS) {
            return KS_RESULT_NO_SUCH_SENSOR;
        }
        value = segments[sensor];
        return KS_RESULT_OK;
    }
    if (ks_limits_of(setting) == nullptr) {
        return KS_RESULT_UNSUPPORTED;
    }
    value = values[setting];
    return KS_RESULT_OK;
}

}  // namespace kinesuit
