#include "drivers/sensor_array.hpp"

namespace kinesuit {
namespace {

// The buses are used one at a time, and carry this many sensors at 100 Hz with time left to report.
constexpr size_t kMostLoad = 12;

// Polls keep step with a chip of the same rate, and so cannot tell where in the period its samples fall.
// Glances come one to two gaps apart. Steps of the golden ratio spread them over the period.
constexpr uint32_t kGlanceGapUs = 10'000;
constexpr uint32_t kGlanceStepUs = 6181;

Place place_of(uint8_t sensor, const ImuType& type) {
    return {static_cast<uint8_t>(sensor / 2), static_cast<uint8_t>(type.address + sensor % 2)};
}

}  // namespace

void SensorArray::poll(uint32_t report_rate_hz, SampleSink& sink) {
    wiring_.begin_round();
    const size_t speed = speed_for(report_rate_hz);
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        std::optional<Imu>& imu = imus_[sensor];
        if (imu && !imu->poll(speed, sink)) {
            imu.reset();
        }
        if (imu) {
            between_polls(board_.now_us());  // a full bus has no other time
        }
        if (sensor == next_probe_) {
            probe(sensor, sink);
        }
    }
    next_probe_ = static_cast<uint8_t>((next_probe_ + 1) % KS_MAX_SENSORS);
}

void SensorArray::between_polls(uint32_t now_us) {
    if (now_us - glanced_us_ < kGlanceGapUs + glance_delay_us_) {
        return;
    }
    glanced_us_ = now_us;
    glance_delay_us_ = (glance_delay_us_ + kGlanceStepUs) % kGlanceGapUs;
    for (size_t tries = 0; tries < KS_MAX_SENSORS; tries++) {
        glanced_sensor_ = (glanced_sensor_ + 1) % KS_MAX_SENSORS;
        std::optional<Imu>& imu = imus_[glanced_sensor_];
        if (imu && imu->glance()) {
            return;
        }
    }
}

void SensorArray::restart() {
    for (std::optional<Imu>& imu : imus_) {
        if (imu) {
            imu->restart();
        }
    }
}

// Sensors that have left still count, so that a loose plug does not keep changing the others' speed.
size_t SensorArray::speed_for(uint32_t report_rate_hz) const {
    size_t speed = 0;
    while (speed + 1 < kSpeeds && report_rate_hz > (100U << speed) &&
           ever_found_.count() << (speed + 1) <= kMostLoad) {
        speed++;
    }
    return speed;
}

void SensorArray::probe(uint8_t sensor, SampleSink& sink) {
    std::optional<Imu>& imu = imus_[sensor];
    if (imu) {
        if (sensor % 2 == 0) {
            imu->probe_for_magnetometer();
        }
        return;
    }
    UnknownChip unknown;
    if (const ImuType* type = identify(sensor, unknown)) {
        unknown = {};
        imu.emplace(board_, wiring_, *type, place_of(sensor, *type), sensor);
        ever_found_[sensor] = true;
    } else if (unknown.address != 0 && !complete(unknown, sensor)) {
        unknown = {};
    }
    if (unknown.address != 0 || unknown_[sensor]) {
        sink.on_unknown_chip(sensor, unknown);
    }
    unknown_[sensor] = unknown.address != 0;
}

// Bosch and others keep their id in register 0. False if the chip is not really on this port.
bool SensorArray::complete(UnknownChip& unknown, uint8_t sensor) {
    const Place place{static_cast<uint8_t>(sensor / 2), unknown.address};
    if (unknown.id == 0) {
        unknown.id_register = 0;
        if (!wiring_.read(place, 0, &unknown.id, 1)) {
            return false;
        }
    }
    return !wiring_.is_echo(place, unknown.id_register);
}

// An ICM may ignore its first transfer after power-up (TDK's AN-000364). The next round finds it.
const ImuType* SensorArray::identify(uint8_t sensor, UnknownChip& unknown) {
    const ImuType* asked = nullptr;
    int answer = -1;  // while negative, nothing more is asked at that address
    for (const auto family : families()) {
        for (const ImuType& type : family().imus) {
            const Place place = place_of(sensor, type);
            const uint8_t id_register = type.identity.target_register;
            if (asked == nullptr || asked->address != type.address ||
                (answer >= 0 && asked->identity.target_register != id_register)) {
                asked = &type;
                answer = wiring_.read_byte(place, id_register);
                if (answer >= 0 && unknown.id == 0) {
                    unknown = {place.address, id_register, static_cast<uint8_t>(answer)};
                }
            }
            if (answer == type.identity.value) {
                if (!wiring_.is_echo(place, id_register)) {
                    return &type;
                }
                answer = -1;
                unknown = {};
            }
        }
    }
    return nullptr;
}

}  // namespace kinesuit
