// Every sensor on a board's buses.
//
// A sensor's number is twice its port (see wiring.hpp), plus one if its address pin is high.
// A magnetometer on the port itself belongs to its even-numbered sensor.
#pragma once

#include <bitset>
#include <optional>

#include "core/board.hpp"
#include "core/sample.hpp"
#include "drivers/bus.hpp"
#include "drivers/imu.hpp"
#include "drivers/wiring.hpp"
#include "kinesuit_messages.h"

namespace kinesuit {

class SensorArray final : public Chips {
  public:
    // Up to three buses. Nothing is sent on them before the first poll.
    SensorArray(Board& clock, Bus* const* buses, size_t count) : board_(clock), wiring_(buses, count) {}

    void poll(uint32_t report_rate_hz, SampleSink& sink) override;
    void between_polls(uint32_t now_us) override;
    void restart() override;
    uint32_t bus_faults() const override { return wiring_.faults(); }

  private:
    size_t speed_for(uint32_t report_rate_hz) const;
    void probe(uint8_t sensor, SampleSink& sink);
    const ImuType* identify(uint8_t sensor, UnknownChip& unknown);
    bool complete(UnknownChip& unknown, uint8_t sensor);

    Board& board_;
    Wiring wiring_;
    std::optional<Imu> imus_[KS_MAX_SENSORS];
    std::bitset<KS_MAX_SENSORS> ever_found_;
    std::bitset<KS_MAX_SENSORS> unknown_;
    uint8_t next_probe_ = 0;
    size_t glanced_sensor_ = 0;
    uint32_t glanced_us_ = 0;
    uint32_t glance_delay_us_ = 0;
};

}  // namespace kinesuit
