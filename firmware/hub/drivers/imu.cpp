#include "drivers/imu.hpp"

#include <algorithm>

namespace kinesuit {
namespace {

// A chip that has lost power for a moment still answers, but measures nothing.
constexpr uint32_t kGoneUs = 200'000;
constexpr uint32_t kGonePolls = 5;  // so that a pause in the firmware does not count

// The most that one poll reads from one chip.
constexpr int32_t kBurstSize = 255;

}  // namespace

Imu::Imu(Board& board, Wiring& wiring, const ImuType& type, Place place, uint8_t sensor)
    : board_(board),
      wiring_(wiring),
      type_(&type),
      place_(place),
      sensor_(sensor),
      magnetometer_(wiring, place, type.relay),
      heard_us_(board.now_us()) {}

bool Imu::poll(size_t speed, SampleSink& sink) {
    if (board_.now_us() - heard_us_ < wait_us_) {
        return true;
    }
    wait_us_ = 0;
    if (steps_done_ < type_->setup.size) {
        return continue_setup();
    }
    if (in_step_ && speed == speed_) {
        read_fifo(sink);
    }
    if (!in_step_ || speed != speed_) {
        in_step_ = start(speed, sink);
    }
    return ++quiet_polls_ < kGonePolls || board_.now_us() - heard_us_ < kGoneUs;
}

void Imu::restart() {
    speed_ = kSpeeds;
    in_step_ = false;
}

bool Imu::glance() {
    if (in_step_) {
        count_waiting();
    }
    return in_step_;
}

void Imu::probe_for_magnetometer() {
    if (in_step_) {
        magnetometer_.probe(board_.now_us());
    }
}

bool Imu::continue_setup() {
    while (wait_us_ == 0 && steps_done_ < type_->setup.size) {
        const SetupStep& step = type_->setup.rows[steps_done_++];
        if (!take_step(step)) {
            return false;
        }
        wait_us_ = step.wait_ms * 1000U;
    }
    heard_us_ = board_.now_us();
    return true;
}

bool Imu::take_step(const SetupStep& step) {
    if (step.target_register == kAdjust) {
        const ImuType* adjusted = type_->adjust(*type_, wiring_, place_);
        type_ = adjusted != nullptr ? adjusted : type_;
        return adjusted != nullptr;
    }
    return step.target_register == kReadTrim ? magnetometer_.adopt(*type_->magnetometer)
                                             : wiring_.write(place_, {step.target_register, step.value});
}

bool Imu::start(size_t speed, SampleSink& sink) {
    if (type_->relay != nullptr && !type_->relay->recover(wiring_, place_)) {
        return false;
    }
    // These steps alone would wake a chip that has lost power, but with the wrong ranges.
    if (wiring_.read_byte(place_, type_->witness.target_register) != type_->witness.value) {
        return false;
    }
    for (const StartStep& step : type_->start) {
        if (!wiring_.write(place_, {step.target_register, step.values[speed]})) {
            return false;
        }
    }
    const uint32_t now_us = board_.now_us();
    if (speed == speed_) {
        sink.on_samples_lost(sensor_,
                             static_cast<uint16_t>(std::min<int32_t>(clock_.skip_to(now_us), 0xFFFF)));
    } else {
        clock_ = SampleClock{type_->periods_us[speed], type_->delays_us[speed], now_us, clock_};
        speed_ = speed;
        heard_us_ = now_us;
    }
    return true;
}

void Imu::read_fifo(SampleSink& sink) {
    const Fifo& fifo = type_->fifo;
    in_step_ = magnetometer_.prepare(board_.now_us(), sink.wants_unaligned_field(sensor_));
    const int32_t waiting = in_step_ ? count_waiting() : 0;
    if (waiting <= 0) {
        return;
    }
    const int32_t count = std::min(waiting, kBurstSize / fifo.sample_size);
    const size_t size = static_cast<size_t>(count) * fifo.sample_size;
    uint8_t bytes[kBurstSize];
    in_step_ = waiting < fifo.capacity && wiring_.read(place_, fifo.data_register, bytes, size);
    if (!in_step_) {
        return;
    }
    const bool answered = magnetometer_.read(board_.now_us());
    for (size_t offset = 0; in_step_ && offset < size; offset += fifo.sample_size) {
        in_step_ = deliver(bytes + offset, sink);
    }
    in_step_ = in_step_ && answered;
}

// False if the FIFO is out of step.
bool Imu::deliver(const uint8_t* bytes, SampleSink& sink) {
    Sample sample;
    const Decoded decoded = type_->fifo.decode(bytes, sample.gyro, sample.accel);
    if (decoded == Decoded::kOutOfStep) {
        return false;
    }
    sample.time_us = clock_.take();
    if (decoded == Decoded::kBlank) {
        sink.on_samples_lost(sensor_, 1);
        return true;
    }
    sample.gyro = sample.gyro * type_->gyro_scale;
    sample.accel = sample.accel * type_->accel_scale;
    magnetometer_.add_field(sample);
    sink.on_sample(sensor_, type_->chip, sample);
    heard_us_ = board_.now_us();
    quiet_polls_ = 0;
    return true;
}

int32_t Imu::count_waiting() {
    const Fifo& fifo = type_->fifo;
    uint8_t bytes[2] = {};
    uint32_t before_us = 0;
    for (int reads = fifo.count_reads; reads > 0; reads--) {
        before_us = board_.now_us();
        if (!wiring_.read(place_, fifo.count_register, bytes, sizeof bytes)) {
            return -1;
        }
    }
    const int32_t waiting = fifo.samples_in(bytes);
    if (waiting < fifo.capacity) {
        clock_.observe(waiting, before_us, board_.now_us());
    }
    return waiting;
}

}  // namespace kinesuit
