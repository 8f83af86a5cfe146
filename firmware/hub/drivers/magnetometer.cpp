#include "drivers/magnetometer.hpp"

#include <algorithm>

namespace kinesuit {
namespace {

// Times are compared unsigned, so that a reading of any age counts as old.
constexpr uint32_t kSoonestUs = 7000;
constexpr uint32_t kSoonestRelayedUs = 45'000;  // each reading takes up to a millisecond of the bus
constexpr uint32_t kFreshUs = 20'000;
constexpr uint32_t kGoneUs = 200'000;

bool find_and_start(Wiring& wiring, const MagnetometerType& type, Place place) {
    return wiring.read_byte(place, type.identity.target_register) == type.identity.value &&
           !wiring.is_echo(place, type.identity.target_register) &&
           std::all_of(type.setup.begin(), type.setup.end(), [&](const RegisterValue& step) {
               return wiring.write(place, {step.target_register, step.value});
           });
}

}  // namespace

bool Magnetometer::adopt(const MagnetometerType& type) {
    uint8_t trim[3];
    if (!wiring_.read(imu_, type.data_register, trim, sizeof trim)) {
        return false;
    }
    // With no magnetometer to answer, these stay as the reset left them.
    if ((trim[0] | trim[1] | trim[2]) != 0) {
        const auto trimmed = [&](size_t axis) {
            return type.scale * static_cast<float>(trim[axis] + 128) / 256;
        };
        use(type, imu_, 0);
        scales_ = {trimmed(0), trimmed(1), trimmed(2)};
    }
    return true;
}

void Magnetometer::probe(uint32_t now_us) {
    for (const auto family : families()) {
        for (const MagnetometerType& type : family().magnetometers) {
            const Place place{imu_.port, type.address};
            if (type_ == nullptr && search_.over() && !type.behind_imu &&
                find_and_start(wiring_, type, place)) {
                use(type, place, now_us);
            }
        }
    }
}

bool Magnetometer::prepare(uint32_t now_us, bool unaligned_wanted) {
    asked_ = false;
    if (!search_.over()) {
        const bool answered = search_.step(wiring_, *relay_, imu_, now_us);
        if (search_.found() != nullptr) {
            use(*search_.found(), imu_, now_us);
        }
        return answered;
    }
    if (type_ == nullptr || !type_->behind_imu || !unaligned_wanted ||
        now_us - read_us_ < kSoonestRelayedUs) {
        return true;
    }
    asked_ = relay_->repeat(wiring_, imu_);
    return asked_;
}

bool Magnetometer::read(uint32_t now_us) {
    if (type_ == nullptr || (type_->behind_imu ? !asked_ : now_us - read_us_ < kSoonestUs)) {
        return true;
    }
    uint8_t bytes[kLargestFieldReading] = {};
    Vector3 field;
    const size_t size = std::min<size_t>(type_->reading_size, sizeof bytes);
    const bool answered = asked_ ? relay_->collect(wiring_, imu_, bytes, size)
                                 : wiring_.read(place_, type_->data_register, bytes, size);
    if (answered && type_->decode(bytes, scales_, field)) {
        field_ = field;
        read_us_ = now_us;
        has_field_ = true;
    } else if (type_->address != 0 && now_us - read_us_ > kGoneUs) {  // one inside an IMU goes only with it
        search_ = RelaySearch{type_->behind_imu};
        type_ = nullptr;
        has_field_ = false;
    }
    return answered || !asked_;
}

void Magnetometer::use(const MagnetometerType& type, Place place, uint32_t now_us) {
    type_ = &type;
    place_ = place;
    scales_ = {type.scale, type.scale, type.scale};
    read_us_ = now_us;
}

void Magnetometer::add_field(Sample& sample) const {
    sample.has_field = has_field_ && sample.time_us - read_us_ + kFreshUs <= 2 * kFreshUs;
    sample.field = field_;
}

}  // namespace kinesuit
