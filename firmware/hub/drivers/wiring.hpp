// The buses and the TCA9548A switch, seen as eight ports.
//
// Port n is the switch's channel n, on the first bus. Port 0 is also that bus itself, so it needs no switch.
// A second bus takes the place of port 7, and a third that of port 6.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "drivers/bus.hpp"

namespace kinesuit {

struct Place {
    uint8_t port = 0;
    uint8_t address = 0;
};

class Wiring {
  public:
    Wiring(Bus* const* buses, size_t count);

    // A bus that sticks is cleared, and then left alone until this is next called.
    void begin_round();
    uint32_t faults() const { return faults_; }

    bool read(Place place, uint8_t first_register, uint8_t* bytes, size_t size);
    int read_byte(Place place, uint8_t target_register);  // negative if the chip did not answer
    bool write(Place place, std::initializer_list<uint8_t> register_and_values);

    // Whether a chip that answers here is really on port 0: one wired ahead of the switch shows on all.
    bool is_echo(Place place, uint8_t id_register);

  private:
    static constexpr size_t kMostBuses = 3;
    static constexpr int kUnknownChannels = -1;

    size_t bus_of(uint8_t port) const;
    bool reach(uint8_t port);
    bool open_channels(uint8_t channels);
    bool transfer(size_t bus, uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in,
                  size_t in_size);

    Bus* buses_[kMostBuses] = {};
    size_t count_;
    int asked_channels_ = kUnknownChannels;
    int switch_misses_ = 0;
    unsigned stuck_buses_ = 0;
    uint32_t faults_ = 0;
};

}  // namespace kinesuit
