// The main loop: take commands, poll the chips, report.
#pragma once

#include <cstdint>

#include "core/board.hpp"
#include "core/outbox.hpp"
#include "core/settings/settings.hpp"
#include "core/tracker.hpp"
#include "kinesuit.h"

namespace kinesuit {

class Hub {
  public:
    // `chips` may be null: the hub then only takes injected samples.
    Hub(Board& board, Chips* chips);

    // Does a bounded amount of work and never waits. False if there was none to do.
    bool step();

    // The board's own loop reboots when this is true.
    bool wants_reboot();

  private:
    bool take_input();
    bool poll_chips();
    void handle(ks_message& message);
    uint8_t obey(ks_message& command, uint32_t& value);
    uint8_t configure(const ks_configure& change);
    uint8_t set_calibration(const Calibration& calibration);
    uint8_t send_calibration(const ks_query_calibration& query);
    uint8_t reset(uint8_t kind);
    void restart(bool injecting, uint32_t time_us);
    void send_identity();

    Board& board_;
    Chips* chips_;
    Settings settings_;
    Outbox outbox_{board_};
    Tracker tracker_{settings_, outbox_};
    ks_decoder decoder_{};
    uint8_t input_[512] = {};
    ks_reader unread_{input_, 0};
    uint32_t now_us_ = 0;
    uint32_t next_report_us_ = 0;
    uint32_t reboot_asked_us_ = 0;
    bool injecting_ = false;
    bool rebooting_ = false;
};

}  // namespace kinesuit
