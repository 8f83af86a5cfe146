// An IMU's magnetometer, if it has one: inside it, or on the same port.
#pragma once

#include <cstdint>

#include "core/sample.hpp"
#include "drivers/chip_types.hpp"
#include "drivers/wiring.hpp"

namespace kinesuit {

class Magnetometer {
  public:
    // Once the IMU has fetched its own magnetometer's trim. False if the IMU did not answer.
    bool adopt(Wiring& wiring, const MagnetometerType& type, Place imu);

    // Does nothing if there is a magnetometer already.
    void probe(Wiring& wiring, uint8_t port, uint32_t now_us);

    void read(Wiring& wiring, uint32_t now_us);

    // Gives the sample the latest field, in the IMU's axes, if that was read at about the sample's time.
    void add_field(Sample& sample) const;

  private:
    const MagnetometerType* type_ = nullptr;
    Place place_;
    Vector3 scales_;  // µT a count, along the chip's own axes
    Vector3 field_;
    uint32_t read_us_ = 0;
    bool has_field_ = false;
};

}  // namespace kinesuit
