// An IMU's magnetometer, if it has one: inside it, behind it, or on the same port.
#pragma once

#include <cstdint>

#include "core/sample.hpp"
#include "drivers/chip_types.hpp"
#include "drivers/relay_search.hpp"
#include "drivers/wiring.hpp"

namespace kinesuit {

// A call that gives a bool is false if the IMU did not answer.
class Magnetometer {
  public:
    Magnetometer(Wiring& wiring, Place imu, const Relay* relay)
        : wiring_(wiring), imu_(imu), relay_(relay), search_(relay != nullptr) {}

    // Once the IMU has fetched its own magnetometer's trim.
    bool adopt(const MagnetometerType& type);

    // Looks on the port, unless there is a magnetometer already.
    void probe(uint32_t now_us);

    // Called before the FIFO is counted. One behind the IMU is read only if `unaligned_wanted`.
    bool prepare(uint32_t now_us, bool unaligned_wanted);

    // Called after the FIFO is read.
    bool read(uint32_t now_us);

    // Gives the sample the latest field, if that was read at about the sample's time.
    void add_field(Sample& sample) const;

  private:
    void use(const MagnetometerType& type, Place place, uint32_t now_us);

    Wiring& wiring_;
    Place imu_;
    const Relay* relay_;
    RelaySearch search_;
    const MagnetometerType* type_ = nullptr;
    Place place_;
    Vector3 scales_;  // µT a count, along the chip's own axes
    Vector3 field_;
    uint32_t read_us_ = 0;
    bool has_field_ = false;
    bool asked_ = false;  // the relay has a reading to collect
};

}  // namespace kinesuit
