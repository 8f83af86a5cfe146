#include "drivers/magnetometer.hpp"

#include <algorithm>

namespace kinesuit {
namespace {

// Times are compared unsigned, so that a reading of any age counts as old.
constexpr uint32_t kSoonestUs = 7000;
constexpr uint32_t kFreshUs = 20'000;
constexpr uint32_t kGoneUs = 200'000;

bool find_and_start(Wiring& wiring, const MagnetometerType& type, Place place) {
    return wiring.read_byte(place, type.identity.target_register) == type.identity.value &&
           !wiring.is_echo(place, type.identity.target_register) &&
           std::all_of(type.setup.begin(), type.setup.end(), [&](const RegisterValue& step) {
               return wiring.write(place, step.target_register, step.value);
           });
}

}  // namespace

bool Magnetometer::adopt(Wiring& wiring, const MagnetometerType& type, Place imu) {
    uint8_t trim[3];
    if (!wiring.read(imu, type.data_register, trim, sizeof trim)) {
        return false;
    }
    // With no magnetometer to answer, these stay as the reset left them.
    if ((trim[0] | trim[1] | trim[2]) != 0) {
        const auto trimmed = [&](size_t axis) {
            return type.scale * static_cast<float>(trim[axis] + 128) / 256;
        };
        type_ = &type;
        place_ = imu;
        scales_ = {trimmed(0), trimmed(1), trimmed(2)};
    }
    return true;
}

void Magnetometer::probe(Wiring& wiring, uint8_t port, uint32_t now_us) {
    for (const auto family : families()) {
        for (const MagnetometerType& type : family().magnetometers) {
            const Place place{port, type.address};
            if (type_ == nullptr && find_and_start(wiring, type, place)) {
                type_ = &type;
                place_ = place;
                scales_ = {type.scale, type.scale, type.scale};
                read_us_ = now_us;
            }
        }
    }
}

void Magnetometer::read(Wiring& wiring, uint32_t now_us) {
    if (type_ == nullptr || now_us - read_us_ < kSoonestUs) {
        return;
    }
    uint8_t bytes[kLargestFieldReading];
    Vector3 field;
    const size_t size = std::min<size_t>(type_->reading_size, sizeof bytes);
    if (wiring.read(place_, type_->data_register, bytes, size) && type_->decode(bytes, scales_, field)) {
        field_ = field;
        read_us_ = now_us;
        has_field_ = true;
    } else if (type_->address != 0 && now_us - read_us_ > kGoneUs) {  // one inside an IMU goes only with it
        type_ = nullptr;
        has_field_ = false;
    }
}

void Magnetometer::add_field(Sample& sample) const {
    sample.has_field = has_field_ && sample.time_us - read_us_ + kFreshUs <= 2 * kFreshUs;
    sample.field = field_;
}

}  // namespace kinesuit
