// Works out when a chip took its samples, though its own clock runs a few percent fast or slow.
//
// Counting a FIFO shows that its newest sample is less than one period old. Samples are laid a period apart;
// when that breaks the bound, the newest is moved inside it, and the period takes its share of the error.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/sample.hpp"

namespace kinesuit {

class SampleClock {
  public:
    SampleClock() = default;

    // For a FIFO that was emptied at `now_us`. `delay_us` is that of the chip's filter.
    SampleClock(int32_t period_us, int32_t delay_us, uint32_t now_us, const SampleClock& before)
        : nominal_(period_us * kParts),
          period_(nominal_),
          last_us_(now_us - static_cast<uint32_t>(period_us / 2)),
          delay_us_(delay_us),
          lag_us_(before.period_ != 0 ? before.lag_us_ : delay_us) {}

    // `waiting` samples were counted at some moment from `before_us` to `after_us`.
    void observe(int32_t waiting, uint32_t before_us, uint32_t after_us) {
        const int32_t period_us = period_ / kParts;
        const int32_t newest_us = shift_us_ + waiting * period_us;
        const int32_t earliest_us = elapsed_us(last_us_, before_us) - period_us;
        const int32_t error_us =
            std::min(std::max(newest_us, earliest_us), elapsed_us(last_us_, after_us)) - newest_us;
        const int32_t share = std::clamp(error_us, -period_us, period_us) * kGain * kParts / history_;
        shift_us_ += error_us;
        period_ = std::clamp(period_ + share, nominal_ - nominal_ / 10, nominal_ + nominal_ / 10);
    }

    // When the chip felt what the oldest waiting sample holds, which is then taken.
    uint32_t take() {
        const int32_t period_us = period_ / kParts;
        const int32_t shift_us = std::max(shift_us_, -period_us / 2);  // time must go forward
        shift_us_ -= shift_us;
        history_ = std::min(history_ + 1, kLongestHistory);
        lag_us_ = std::min(lag_us_ + period_us / 4, delay_us_);
        last_us_ += static_cast<uint32_t>(period_us + shift_us);
        return last_us_ - static_cast<uint32_t>(lag_us_);
    }

    // Passes over the samples up to `now_us`, and returns their number.
    int32_t skip_to(uint32_t now_us) {
        const int32_t period_us = period_ / kParts;
        const int32_t count = std::max<int32_t>(elapsed_us(last_us_, now_us) - shift_us_, 0) / period_us;
        last_us_ += static_cast<uint32_t>(count * period_us);
        return count;
    }

  private:
    static constexpr int32_t kParts = 256;  // of a microsecond, in which periods are kept

    // Moving only as far as the bound understates the error.
    static constexpr int32_t kGain = 2;

    // In samples. The first is how far the nominal period is trusted; the second lets warming be followed.
    static constexpr int32_t kFirstHistory = 60;
    static constexpr int32_t kLongestHistory = 1000;

    int32_t nominal_ = 0;
    int32_t period_ = 0;
    uint32_t last_us_ = 0;
    int32_t delay_us_ = 0;
    int32_t lag_us_ = 0;    // catches up with a delay that has grown, so that time still goes forward
    int32_t shift_us_ = 0;  // a correction that the next sample has yet to take
    int32_t history_ = kFirstHistory;
};

}  // namespace kinesuit
