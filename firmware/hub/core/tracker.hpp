// Turns every sensor's samples into telemetry: orientations, jumps, health and raw samples.
#pragma once

#include <cstdint>

#include "core/jumps/jumps.hpp"
#include "core/outbox.hpp"
#include "core/sensor/sensor.hpp"

namespace kinesuit {

class Tracker final : public SampleSink {
  public:
    Tracker(Settings& settings, Outbox& outbox) : settings_(settings), outbox_(outbox) {}

    void on_sample(uint8_t sensor, uint8_t chip, const Sample& sample) override;
    void on_samples_lost(uint8_t sensor, uint16_t count) override {
        sensors_[sensor].vitals.note_lost(count);
    }
    void on_unknown_chip(uint8_t sensor, const UnknownChip& chip) override;
    bool wants_unaligned_field(uint8_t sensor) const override;

    // Sends one frame for this instant, with every sensor that has had a sample since the last.
    void report(uint32_t now_us);
    void report_known_sensors(uint32_t now_us);

    // KS_RESULT_NO_SUCH_SENSOR if none of those in the mask is present.
    uint8_t calibrate_gyros(uint16_t sensors);

    void restart();
    void restart_filters();
    void restart_filters(uint8_t sensor);
    void restart_jumps() {
        jumps_ = WearerJumps{static_cast<JumpMethod>(settings_.values[KS_SETTING_DETECTOR])};
    }

  private:
    bool raw_is_due(uint8_t sensor, uint32_t time_us);
    void send_raw(uint8_t sensor, const Sample& sample);
    void send_health(uint8_t sensor, uint32_t now_us);
    void send_orientations(uint32_t now_us);
    void watch_for_jumps(uint8_t sensor, uint32_t time_us);
    void continue_calibration(uint8_t sensor, const Sample& raw);
    void end_calibration(uint8_t sensor, uint8_t result);

    Settings& settings_;
    Outbox& outbox_;
    Sensor sensors_[KS_MAX_SENSORS];
    StillGyro still_gyros_[KS_MAX_SENSORS];
    WearerJumps jumps_;
    uint32_t raw_sent_us_[KS_MAX_SENSORS] = {};
    uint16_t fresh_ = 0;        // a bit for each sensor with a sample not yet reported
    uint16_t calibrating_ = 0;  // likewise for each whose gyro is being measured
};

}  // namespace kinesuit
