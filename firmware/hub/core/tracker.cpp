#include "core/tracker.hpp"

#include <bitset>

namespace kinesuit {
namespace {

// Detectors and segments are cast from the wire's numbers.
static_assert(JumpMethod{KS_DETECTOR_PUSH} == JumpMethod::kPush &&
              JumpMethod{KS_DETECTOR_FREE_FALL} == JumpMethod::kFreeFall &&
              JumpMethod{KS_DETECTOR_FLIGHT_TIME} == JumpMethod::kFlightTime &&
              JumpMethod{KS_DETECTOR_FUSED} == JumpMethod::kFused);
static_assert(JumpPlace{KS_SEGMENT_HEAD - KS_SEGMENT_PELVIS} == JumpPlace::kHead);

// With `raw` at this, each sensor waits a turn for every one that is present. 115,200 baud then has room.
constexpr uint32_t kRawForSetup = 2;
constexpr uint32_t kRawTurnUs = 12'000;

constexpr uint16_t bit_of(uint8_t sensor) { return static_cast<uint16_t>(1U << sensor); }

}  // namespace

void Tracker::on_sample(uint8_t sensor, uint8_t chip, const Sample& sample) {
    Sensor& state = sensors_[sensor];
    state.vitals.chip = chip;
    if (state.update(sample, settings_.calibrations[sensor])) {
        send_raw(sensor, sample);
        watch_for_jumps(sensor, sample.time_us);
        continue_calibration(sensor, sample);
    }
    // A refused sample repeats the last orientation, so that a recording keeps one row a sample.
    if (state.vitals.present() && state.has_orientation()) {
        fresh_ |= bit_of(sensor);
    }
}

void Tracker::on_unknown_chip(uint8_t sensor, const UnknownChip& chip) {
    if (!outbox_.sheds_telemetry()) {
        const ks_unknown_chip message{sensor, chip.address, chip.id_register, chip.id};
        ks_put_unknown_chip(outbox_.room_for(KS_UNKNOWN_CHIP_SIZE), &message);
    }
}

bool Tracker::wants_unaligned_field(uint8_t sensor) const {
    const Vector3 hard_iron = to_vector(settings_.calibrations[sensor].field_offset);
    return settings_.values[KS_SETTING_RAW] == kRawForSetup || dot(hard_iron, hard_iron) > 0;
}

void Tracker::report(uint32_t now_us) {
    outbox_.set_time(now_us);
    const bool congested = outbox_.sheds_telemetry();
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        Vitals& vitals = sensors_[sensor].vitals;
        if (vitals.advance(now_us, settings_.segments[sensor]) && !congested) {
            send_health(sensor, now_us);
        }
        if ((calibrating_ & bit_of(sensor)) != 0 && !vitals.present()) {
            end_calibration(sensor, KS_RESULT_NO_SUCH_SENSOR);
        }
    }
    if (fresh_ != 0 && congested) {
        outbox_.drop_frame();
    } else if (fresh_ != 0) {
        send_orientations(now_us);
    }
    fresh_ = 0;
    outbox_.close_frame();
}

void Tracker::report_known_sensors(uint32_t now_us) {
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        if (sensors_[sensor].vitals.known(settings_.segments[sensor])) {
            send_health(sensor, now_us);
        }
    }
}

uint8_t Tracker::calibrate_gyros(uint16_t sensors) {
    uint8_t result = KS_RESULT_NO_SUCH_SENSOR;
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        if ((sensors & bit_of(sensor)) != 0 && sensors_[sensor].vitals.present()) {
            still_gyros_[sensor] = StillGyro{};
            calibrating_ |= bit_of(sensor);
            result = KS_RESULT_OK;
        }
    }
    return result;
}

void Tracker::restart() {
    for (Sensor& sensor : sensors_) {
        sensor.vitals = Vitals{};
    }
    calibrating_ = 0;
    restart_filters();
    restart_jumps();
}

void Tracker::restart_filters() {
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        restart_filters(sensor);
    }
}

void Tracker::restart_filters(uint8_t sensor) {
    sensors_[sensor].restart_filters(settings_);
    fresh_ &= static_cast<uint16_t>(~bit_of(sensor));
}

bool Tracker::raw_is_due(uint8_t sensor, uint32_t time_us) {
    if (settings_.values[KS_SETTING_RAW] != kRawForSetup) {
        return settings_.values[KS_SETTING_RAW] != 0;
    }
    uint32_t gap_us = 0;
    for (const Sensor& state : sensors_) {
        gap_us += state.vitals.present() ? kRawTurnUs : 0;
    }
    const bool due = time_us - raw_sent_us_[sensor] >= gap_us;
    raw_sent_us_[sensor] = due ? time_us : raw_sent_us_[sensor];
    return due;
}

void Tracker::send_raw(uint8_t sensor, const Sample& sample) {
    if (outbox_.sheds_telemetry() || !raw_is_due(sensor, sample.time_us)) {
        return;
    }
    const Vector3& gyro = sample.gyro;
    const Vector3& accel = sample.accel;
    const bool has_field = sample.has_field && length(sample.field) < kLargestField;  // false for NaN
    const Vector3 field = has_field ? sample.field : Vector3{};
    const ks_sample message{sensor,
                            static_cast<uint8_t>(has_field),
                            sample.time_us,
                            {gyro.x, gyro.y, gyro.z},
                            {accel.x, accel.y, accel.z},
                            {field.x, field.y, field.z}};
    ks_put_sample(outbox_.room_for(KS_SAMPLE_SIZE), &message);
}

void Tracker::send_health(uint8_t sensor, uint32_t now_us) {
    Sensor& state = sensors_[sensor];
    ks_health health = state.vitals.take_health(now_us, sensor, settings_.segments[sensor]);
    if (state.vitals.present() && state.at_rest()) {
        health.condition |= KS_CONDITION_AT_REST;
    }
    if ((calibrating_ & bit_of(sensor)) != 0) {
        health.condition |= KS_CONDITION_CALIBRATING;
    }
    ks_put_health(outbox_.room_for(KS_HEALTH_SIZE), &health);
}

void Tracker::send_orientations(uint32_t now_us) {
    const size_t size = std::bitset<KS_MAX_SENSORS>(fresh_).count() * KS_QUATERNION_SIZE;
    ks_writer* out = outbox_.room_for(KS_ORIENTATIONS_SIZE + size);
    const ks_orientations message{fresh_};
    ks_put_orientations(out, &message, size);
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        if ((fresh_ & bit_of(sensor)) != 0) {
            const Quaternion q = sensors_[sensor].orientation_at(now_us);
            const float components[] = {q.w, q.x, q.y, q.z};
            ks_put_quaternion(out, components);
        }
    }
}

void Tracker::watch_for_jumps(uint8_t sensor, uint32_t time_us) {
    const uint8_t segment = settings_.segments[sensor];
    if (segment < KS_SEGMENT_PELVIS || segment > KS_SEGMENT_HEAD) {
        return;
    }
    const auto place = static_cast<JumpPlace>(segment - KS_SEGMENT_PELVIS);
    const Vector3& accel = sensors_[sensor].accel();
    const Quaternion q = sensors_[sensor].orientation();
    const JumpNews news = jumps_.update(place, time_us, {accel.x, accel.y, accel.z}, {q.w, q.x, q.y, q.z});
    if (news.took_off) {
        const ks_takeoff message{sensor, news.takeoff_us, time_us};
        ks_put_takeoff(outbox_.room_for(KS_TAKEOFF_SIZE), &message);
    }
    if (news.landed) {
        const ks_landing message{sensor, news.takeoff_us, news.landing_us, news.height};
        ks_put_landing(outbox_.room_for(KS_LANDING_SIZE), &message);
    }
}

void Tracker::continue_calibration(uint8_t sensor, const Sample& raw) {
    StillGyro& still = still_gyros_[sensor];
    if ((calibrating_ & bit_of(sensor)) == 0 || !still.update(raw)) {
        return;
    }
    if (still.moved()) {
        end_calibration(sensor, KS_RESULT_MOVED);
        return;
    }
    float* bias = settings_.calibrations[sensor].gyro_bias;
    bias[0] = still.mean().x;
    bias[1] = still.mean().y;
    bias[2] = still.mean().z;
    restart_filters(sensor);
    end_calibration(sensor, KS_RESULT_OK);
}

void Tracker::end_calibration(uint8_t sensor, uint8_t result) {
    calibrating_ &= static_cast<uint16_t>(~bit_of(sensor));
    const ks_calibrated message{sensor, result};
    ks_put_calibrated(outbox_.room_for(KS_CALIBRATED_SIZE), &message);
}

}  // namespace kinesuit
