#include "drivers/wiring.hpp"

#include <algorithm>

namespace kinesuit {
namespace {

constexpr uint8_t kSwitchAddress = 0x70;
constexpr size_t kPorts = 8;

// A switch that has only missed a command still has another port's channel open.
constexpr int kMissesIfAbsent = 8;

}  // namespace

Wiring::Wiring(Bus* const* buses, size_t count) : count_(std::min(count, kMostBuses)) {
    std::copy_n(buses, count_, buses_);
}

void Wiring::begin_round() {
    stuck_buses_ = 0;
    asked_channels_ = kUnknownChannels;  // a dip in the switch's supply closes them all
}

bool Wiring::read(Place place, uint8_t first_register, uint8_t* bytes, size_t size) {
    return reach(place.port) && transfer(bus_of(place.port), place.address, &first_register, 1, bytes, size);
}

int Wiring::read_byte(Place place, uint8_t target_register) {
    uint8_t value = 0;
    return read(place, target_register, &value, 1) ? value : -1;
}

bool Wiring::write(Place place, std::initializer_list<uint8_t> register_and_values) {
    return reach(place.port) && transfer(bus_of(place.port), place.address, register_and_values.begin(),
                                         register_and_values.size(), nullptr, 0);
}

bool Wiring::is_echo(Place place, uint8_t id_register) {
    if (place.port == 0 || bus_of(place.port) != 0) {
        return false;
    }
    uint8_t id = 0;
    return !open_channels(0) || transfer(0, place.address, &id_register, 1, &id, 1) ||
           (stuck_buses_ & 1U) != 0;
}

size_t Wiring::bus_of(uint8_t port) const { return kPorts - port < count_ ? kPorts - port : 0; }

bool Wiring::reach(uint8_t port) {
    if (bus_of(port) != 0) {
        return true;
    }
    return open_channels(static_cast<uint8_t>(1U << port)) ||
           (port == 0 && switch_misses_ == kMissesIfAbsent);
}

bool Wiring::open_channels(uint8_t channels) {
    if (channels != asked_channels_) {
        asked_channels_ = channels;
        if (transfer(0, kSwitchAddress, &channels, 1, nullptr, 0)) {
            switch_misses_ = 0;
        } else if ((stuck_buses_ & 1U) == 0) {
            switch_misses_ = std::min(switch_misses_ + 1, kMissesIfAbsent);
        }
    }
    return switch_misses_ == 0;
}

bool Wiring::transfer(size_t bus, uint8_t address, const uint8_t* out, size_t out_size, uint8_t* in,
                      size_t in_size) {
    const bool usable = bus < count_ && (stuck_buses_ & (1U << bus)) == 0;
    const BusResult result =
        usable ? buses_[bus]->transfer(address, out, out_size, in, in_size) : BusResult::kNoAnswer;
    if (result == BusResult::kStuck) {
        buses_[bus]->clear();
        stuck_buses_ |= 1U << bus;
        faults_++;
    }
    return result == BusResult::kOk;
}

}  // namespace kinesuit
