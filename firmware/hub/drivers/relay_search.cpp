#include "drivers/relay_search.hpp"

namespace kinesuit {
namespace {

constexpr uint32_t kStepUs = 20'000;
constexpr size_t kTries = 2;

// The type to try after so many misses, or null if each has had its tries.
const MagnetometerType* candidate(size_t misses) {
    size_t passed = 0;
    for (const auto family : families()) {
        for (const MagnetometerType& type : family().magnetometers) {
            if (type.behind_imu && passed++ == misses / kTries) {
                return &type;
            }
        }
    }
    return nullptr;
}

}  // namespace

bool RelaySearch::step(Wiring& wiring, const Relay& relay, Place imu, uint32_t now_us) {
    if (now_us - stepped_us_ < kStepUs) {
        return true;
    }
    stepped_us_ = now_us;
    const MagnetometerType* type = candidate(misses_);
    if (type != nullptr && begun_) {
        begun_ = false;
        if (!end_transfer(wiring, relay, imu, *type)) {
            return false;
        }
    } else if (!busy_) {
        over_ = type == nullptr;
        busy_ = true;
        begun_ = !over_ && begin_transfer(wiring, relay, imu, *type);
        return over_ || begun_;
    }
    busy_ = over_ || !relay.stop(wiring, imu);
    return over_ || !busy_;
}

bool RelaySearch::begin_transfer(Wiring& wiring, const Relay& relay, Place imu,
                                 const MagnetometerType& type) const {
    if (transfers_ == 0) {
        return relay.read(wiring, imu, type.address, type.identity.target_register, 1);
    }
    return transfers_ <= type.setup.size
               ? relay.write(wiring, imu, type.address, type.setup.rows[transfers_ - 1])
               : relay.read(wiring, imu, type.address, type.data_register, type.reading_size);
}

bool RelaySearch::end_transfer(Wiring& wiring, const Relay& relay, Place imu, const MagnetometerType& type) {
    if (transfers_ == 0) {
        uint8_t id = 0;
        if (!relay.collect(wiring, imu, &id, 1)) {
            return false;
        }
        (id == type.identity.value ? transfers_ : misses_)++;
    } else if (transfers_++ > type.setup.size) {
        found_ = &type;
        over_ = true;
    }
    return true;
}

}  // namespace kinesuit
