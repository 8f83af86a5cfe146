// One sensor's presence, rate and faults, and when the host should hear of them.
#pragma once

#include <cstdint>

#include "kinesuit_messages.h"

namespace kinesuit {

class Vitals {
  public:
    uint8_t chip = KS_CHIP_UNKNOWN;

    // The seconds since the last sample, or 0 if this one is not newer.
    float note_sample(uint32_t time_us);
    void note_refused();
    void note_lost(uint16_t count) { lost_samples_ = static_cast<uint16_t>(lost_samples_ + count); }
    void note(uint16_t condition, bool holds) { condition_ |= holds ? condition : uint16_t{0}; }

    bool present() const { return (condition_ & KS_CONDITION_PRESENT) != 0; }
    bool known(uint8_t segment) const {
        return sampled_ || chip != KS_CHIP_UNKNOWN || segment != KS_SEGMENT_NONE;
    }
    uint32_t last_sample_us() const { return last_sample_us_; }

    // Called once a report. True if Health is due.
    bool advance(uint32_t now_us, uint8_t segment);
    ks_health take_health(uint32_t now_us, uint8_t sensor, uint8_t segment);

  private:
    uint32_t last_sample_us_ = 0;
    float mean_interval_ = 0;  // seconds
    uint16_t condition_ = 0;
    uint16_t lost_samples_ = 0;
    bool sampled_ = false;

    uint32_t told_us_ = 0;
    uint32_t reports_since_told_ = 0;
    uint16_t told_condition_ = 0;
    uint8_t told_segment_ = KS_SEGMENT_NONE;
};

}  // namespace kinesuit
