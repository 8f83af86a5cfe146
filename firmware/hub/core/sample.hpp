// Samples, and the seam between whatever reads the chips and the core.
#pragma once

#include <cstdint>

#include "core/fusion/vector.hpp"

namespace kinesuit {

// Drivers set every chip to these ranges, which landings need.
constexpr float kGyroRange = 34.9066F;        // rad/s: 2000°/s
constexpr float kAccelRange = 16 * kGravity;  // m/s²

struct Sample {
    uint32_t time_us = 0;
    Vector3 gyro;   // rad/s
    Vector3 accel;  // m/s², gravity included
    Vector3 field;  // µT, in the same axes
    bool has_field = false;
};

// What answers at an IMU's address when no driver knows it.
struct UnknownChip {
    uint8_t address = 0;  // 0 once it has gone
    uint8_t id_register = 0;
    uint8_t id = 0;
};

class SampleSink {
  public:
    // `sensor` is 0 to 15 and `chip` is a KS_CHIP_ value. Each sensor's samples come oldest first.
    virtual void on_sample(uint8_t sensor, uint8_t chip, const Sample& sample) = 0;
    virtual void on_samples_lost(uint8_t sensor, uint16_t count) = 0;
    virtual void on_unknown_chip(uint8_t sensor, const UnknownChip& chip) = 0;

    // Whether to read a magnetometer whose axes may not be its IMU's.
    virtual bool wants_unaligned_field(uint8_t sensor) const = 0;

  protected:
    ~SampleSink() = default;
};

class Chips {
  public:
    // Called once a report: hands over every sample measured since the last call.
    virtual void poll(uint32_t report_rate_hz, SampleSink& sink) = 0;

    // Called whenever no report is due.
    virtual void between_polls(uint32_t /*now_us*/) {}

    // Samples measured so far are not wanted, and are not lost either.
    virtual void restart() {}

    virtual uint32_t bus_faults() const = 0;

  protected:
    ~Chips() = default;
};

// Right across the clock's wrap, for times within 35 minutes of each other.
constexpr int32_t elapsed_us(uint32_t from, uint32_t to) { return static_cast<int32_t>(to - from); }

constexpr Vector3 to_vector(const float* values) { return {values[0], values[1], values[2]}; }

}  // namespace kinesuit
