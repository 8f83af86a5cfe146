// Looks for a magnetometer behind an IMU and sets it up, a step at a time and without waiting.
#pragma once

#include <cstddef>
#include <cstdint>

#include "drivers/chip_types.hpp"

namespace kinesuit {

class RelaySearch {
  public:
    // It is soldered there or it is not, so the search ends after a few tries.
    explicit RelaySearch(bool wanted) : over_(!wanted) {}

    bool over() const { return over_; }

    // Once it is over. The relay has been set to read it.
    const MagnetometerType* found() const { return found_; }

    // False if the IMU did not answer.
    bool step(Wiring& wiring, const Relay& relay, Place imu, uint32_t now_us);

  private:
    bool begin_transfer(Wiring& wiring, const Relay& relay, Place imu, const MagnetometerType& type) const;
    bool end_transfer(Wiring& wiring, const Relay& relay, Place imu, const MagnetometerType& type);

    const MagnetometerType* found_ = nullptr;
    size_t misses_ = 0;
    size_t transfers_ = 0;  // its id, each step of its setup, and then its readings
    uint32_t stepped_us_ = 0;
    bool busy_ = true;  // whatever the relay was doing is stopped first
    bool begun_ = false;
    bool over_;
};

}  // namespace kinesuit
