#include "core/hub.hpp"

#include "core/settings/storage.hpp"

namespace kinesuit {
namespace {

// Long enough for the Ack to leave the board.
constexpr uint32_t kRebootDelayUs = 50'000;

}  // namespace

Hub::Hub(Board& board, Chips* chips) : board_(board), chips_(chips), settings_(load_settings(board)) {
    restart(false, board_.now_us());
    send_identity();
    outbox_.close_frame();
}

bool Hub::step() {
    if (!injecting_) {
        now_us_ = board_.now_us();
        outbox_.set_time(now_us_);
    }
    const bool heard = take_input();
    const bool polled = !injecting_ && poll_chips();
    outbox_.send_heartbeat_if_quiet();
    outbox_.flush();
    return heard || polled;
}

bool Hub::wants_reboot() { return rebooting_ && board_.now_us() - reboot_asked_us_ > kRebootDelayUs; }

bool Hub::take_input() {
    if (unread_.left == 0) {
        unread_ = {input_, board_.read(input_, sizeof input_)};
    }
    const size_t before = unread_.left;
    while (unread_.left > 0 && !outbox_.holds_input()) {
        ks_frame frame;
        if (ks_decode_byte(&decoder_, ks_get_u8(&unread_), &frame)) {
            for (ks_message message; ks_next_message(&frame.messages, &message);) {
                handle(message);
            }
        }
    }
    return unread_.left < before;
}

bool Hub::poll_chips() {
    const int32_t late_us = elapsed_us(next_report_us_, now_us_);
    if (late_us < 0) {
        if (chips_ != nullptr) {
            chips_->between_polls(now_us_);
        }
        return false;
    }
    const uint32_t rate_hz = settings_.values[KS_SETTING_RATE];
    const uint32_t period_us = 1'000'000 / rate_hz;
    next_report_us_ = (static_cast<uint32_t>(late_us) < period_us ? next_report_us_ : now_us_) + period_us;
    if (chips_ != nullptr) {
        chips_->poll(rate_hz, tracker_);
    }
    now_us_ = board_.now_us();
    tracker_.report(now_us_);
    return true;
}

void Hub::handle(ks_message& message) {
    if (message.type >= KS_FIRST_COMMAND) {
        ks_reader token = message.payload;
        ks_ack ack{ks_get_u16(&token), KS_RESULT_OK, 0};
        ack.result = obey(message, ack.value);
        ks_put_ack(outbox_.room_for(KS_ACK_SIZE), &ack);
        outbox_.close_frame();
    } else if (injecting_ && message.type == KS_SAMPLE) {
        const ks_sample sample = ks_get_sample(&message.payload);
        if (sample.sensor < KS_MAX_SENSORS) {
            tracker_.on_sample(sample.sensor, KS_CHIP_INJECTED,
                               {sample.time_us, to_vector(sample.gyro), to_vector(sample.accel),
                                to_vector(sample.field), sample.has_field != 0});
        }
    } else if (injecting_ && message.type == KS_ADVANCE) {
        now_us_ = ks_get_advance(&message.payload).time_us;
        tracker_.report(now_us_);
    }
}

uint8_t Hub::obey(ks_message& command, uint32_t& value) {
    ks_reader* payload = &command.payload;
    switch (command.type) {
        case KS_HELLO: {
            send_identity();
            const ks_counters counters{decoder_.bad_frames, outbox_.dropped_frames(),
                                       chips_ != nullptr ? chips_->bus_faults() : 0};
            ks_put_counters(outbox_.room_for(KS_COUNTERS_SIZE), &counters);
            tracker_.report_known_sensors(now_us_);
            return KS_RESULT_OK;
        }
        case KS_CONFIGURE:
            return configure(ks_get_configure(payload));
        case KS_QUERY: {
            const ks_query query = ks_get_query(payload);
            return settings_.get(query.setting, query.sensor, value);
        }
        case KS_CALIBRATE:
            return tracker_.calibrate_gyros(ks_get_calibrate(payload).sensors);
        case KS_CALIBRATION:
            return set_calibration(ks_get_calibration(payload));
        case KS_QUERY_CALIBRATION:
            return send_calibration(ks_get_query_calibration(payload));
        case KS_STORE:
            return store_settings(board_, settings_) ? KS_RESULT_OK : KS_RESULT_STORAGE_FAILED;
        case KS_RESET:
            return reset(ks_get_reset(payload).kind);
        case KS_INJECT:
            restart(true, ks_get_inject(payload).time_us);
            return KS_RESULT_OK;
        default:
            return KS_RESULT_UNSUPPORTED;
    }
}

uint8_t Hub::configure(const ks_configure& change) {
    uint32_t before = 0;
    settings_.get(change.setting, change.sensor, before);
    const uint8_t result = settings_.set(change);
    if (result != KS_RESULT_OK || change.value == before) {
        return result;
    }
    if (change.setting == KS_SETTING_DETECTOR) {
        tracker_.restart_jumps();
    } else if (change.setting == KS_SETTING_FILTER || change.setting == KS_SETTING_AVERAGE_WINDOW ||
               change.setting == KS_SETTING_MAGNETOMETER) {
        tracker_.restart_filters();
    }
    return result;
}

uint8_t Hub::set_calibration(const Calibration& calibration) {
    const uint8_t result = settings_.set(calibration);
    if (result == KS_RESULT_OK) {
        tracker_.restart_filters(calibration.sensor);
    }
    return result;
}

uint8_t Hub::send_calibration(const ks_query_calibration& query) {
    if (query.sensor >= KS_MAX_SENSORS) {
        return KS_RESULT_NO_SUCH_SENSOR;
    }
    Calibration calibration = settings_.calibrations[query.sensor];
    calibration.token = query.token;
    calibration.sensor = query.sensor;
    ks_put_calibration(outbox_.room_for(KS_CALIBRATION_SIZE), &calibration);
    return KS_RESULT_OK;
}

uint8_t Hub::reset(uint8_t kind) {
    if (kind > KS_RESET_KIND_REBOOT) {
        return KS_RESULT_OUT_OF_RANGE;
    }
    if (kind == KS_RESET_KIND_REBOOT) {
        rebooting_ = true;
        reboot_asked_us_ = board_.now_us();
    } else {
        settings_ = kind == KS_RESET_KIND_STORED ? load_settings(board_) : Settings{};
        restart(false, board_.now_us());
    }
    return KS_RESULT_OK;
}

void Hub::restart(bool injecting, uint32_t time_us) {
    outbox_.close_frame();
    outbox_.set_lossless(injecting);
    injecting_ = injecting;
    now_us_ = next_report_us_ = time_us;
    tracker_.restart();
    if (chips_ != nullptr) {
        chips_->restart();
    }
    outbox_.set_time(time_us);
    ks_put_restarted(outbox_.room_for(KS_RESTARTED_SIZE));
}

void Hub::send_identity() {
    const unsigned capabilities = KS_CAPABILITY_ORIENTATIONS | KS_CAPABILITY_JUMPS |
                                  KS_CAPABILITY_RAW_SAMPLES | KS_CAPABILITY_INJECTION |
                                  KS_CAPABILITY_STORAGE | (chips_ != nullptr ? KS_CAPABILITY_CHIPS : 0);
    const ks_identity identity{board_.serial_number(), board_.kind(),
                               KS_FIRMWARE_REVISION,   static_cast<uint16_t>(capabilities),
                               KS_MAX_SENSORS,         static_cast<uint8_t>(injecting_)};
    ks_put_identity(outbox_.room_for(KS_IDENTITY_SIZE), &identity);
}

}  // namespace kinesuit
