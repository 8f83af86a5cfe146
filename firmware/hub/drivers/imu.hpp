// One IMU that has been found: sets it up without waiting, and then reads its FIFO.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/board.hpp"
#include "core/sample.hpp"
#include "drivers/chip_types.hpp"
#include "drivers/magnetometer.hpp"
#include "drivers/sample_clock.hpp"
#include "drivers/wiring.hpp"

namespace kinesuit {

class Imu {
  public:
    Imu(Board& board, Wiring& wiring, const ImuType& type, Place place, uint8_t sensor);

    // False once the chip has gone.
    bool poll(size_t speed, SampleSink& sink);

    // The next poll drops what is waiting, without counting it as lost.
    void restart();

    // Counts the FIFO without reading it, which tells the clock more. False if it is not being read yet.
    bool glance();

    void probe_for_magnetometer();

  private:
    bool continue_setup();
    bool take_step(const SetupStep& step);
    bool start(size_t speed, SampleSink& sink);
    void read_fifo(SampleSink& sink);
    bool deliver(const uint8_t* bytes, SampleSink& sink);

    // Tells the clock, too. Negative if the chip did not answer.
    int32_t count_waiting();

    Board& board_;
    Wiring& wiring_;
    const ImuType* type_;
    Place place_;
    uint8_t sensor_;
    Magnetometer magnetometer_;
    SampleClock clock_;
    size_t steps_done_ = 0;
    uint32_t wait_us_ = 0;
    uint32_t heard_us_;
    uint32_t quiet_polls_ = 0;
    size_t speed_ = kSpeeds;  // none yet
    bool in_step_ = false;
};

}  // namespace kinesuit
