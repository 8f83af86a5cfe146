// Stand-ins for the Teensy's flash, ports, I2C controller and wires.
#pragma once

#include <algorithm>
#include <cstdio>
#include <deque>
#include <string>
#include <vector>

#include "boards/teensy40/lpi2c.hpp"

namespace kinesuit::teensy {

// NOR flash: programming only clears bits, and wraps round within a page.
struct FlashModel {
    std::vector<uint8_t> cells = std::vector<uint8_t>(8192, 0xFF);
    size_t bytes_until_cut = SIZE_MAX;

    const uint8_t* bytes() const { return cells.data(); }

    void erase_sector(size_t offset) {
        for (size_t index = 0; index < 4096 && bytes_until_cut > 0; index++, bytes_until_cut--) {
            cells[offset / 4096 * 4096 + index * 5 % 4096] = 0xFF;  // in no useful order
        }
    }

    void program(size_t offset, const uint8_t* data, size_t size) {
        for (size_t index = 0; index < size && bytes_until_cut > 0; index++, bytes_until_cut--) {
            cells[offset / 256 * 256 + (offset + index) % 256] &= data[index];
        }
    }
};

struct PortModel {
    bool open = false;
    bool waited = false;
    size_t space = 64;
    std::string input;

    bool is_open() const { return open; }
    size_t room() const { return space; }

    size_t write(const uint8_t* /*bytes*/, size_t size) {
        waited = waited || size > space;
        space -= std::min(size, space);
        return size;
    }

    size_t read(uint8_t* bytes, size_t capacity) {
        const size_t size = input.copy(reinterpret_cast<char*>(bytes), capacity);
        input.erase(0, size);
        return size;
    }
};

// An LPI2C with one chip, at 0x68, which counts up from 1. Each look at the clock or at the queue takes a
// microsecond. As NXP's driver assumes, it takes no word from its queue until an error is cleared.
class ControllerModel {
  public:
    std::string wire;
    uint32_t time_us = 0;
    uint32_t us_until_frozen = UINT32_MAX;
    bool stops_by_itself = false;
    bool pushed_in_error = false;

    uint32_t now_us() {
        if (us_until_frozen > 0) {
            us_until_frozen--;
            if (++phase_us_ % 23 == 0) {
                move_one_byte();
            }
        }
        return ++time_us;
    }

    uint32_t status() const { return status_; }
    void clear_status() { status_ &= lpi2c::kBusy; }

    size_t queued() {
        now_us();
        return commands_.size();
    }

    void push(uint32_t word) {
        pushed_in_error = pushed_in_error || (status_ & lpi2c::kRefused) != 0;
        if (commands_.size() < lpi2c::kQueueSize) {
            commands_.push_back(word);
        }
    }

    bool pop(uint8_t& byte) {
        if (received_.empty()) {
            return false;
        }
        byte = received_.front();
        received_.pop_front();
        return true;
    }

    void empty_queues() {
        commands_.clear();
        received_.clear();
    }

    void reset() {
        empty_queues();
        status_ = to_receive_ = 0;
    }

  private:
    void move_one_byte() {
        if (to_receive_ > 0) {
            if (received_.size() < lpi2c::kQueueSize) {
                received_.push_back(++count_);
                to_receive_--;
            }
        } else if (stops_by_itself && status_ == (lpi2c::kRefused | lpi2c::kBusy)) {
            obey(lpi2c::kStop);
        } else if (!commands_.empty() && (status_ & lpi2c::kRefused) == 0) {
            obey(commands_.front());
            commands_.pop_front();
        }
    }

    void obey(uint32_t word) {
        const uint32_t command = word & 0x700;
        if (command == lpi2c::kStop) {
            wire += "P ";
            status_ = (status_ & ~lpi2c::kBusy) | lpi2c::kStopped;
        } else if (command == lpi2c::kReceive) {
            to_receive_ = (word & 0xFF) + 1;
            count_ = 0;
        } else {
            const bool start = command == lpi2c::kStart;
            char text[8];
            std::snprintf(text, sizeof text, start ? "S %02x " : "%02x ", static_cast<uint8_t>(word));
            wire += text;
            status_ |= lpi2c::kBusy | (start && (word & 0xFE) != 0xD0 ? lpi2c::kRefused : 0);
        }
    }

    std::deque<uint32_t> commands_;
    std::deque<uint8_t> received_;
    uint32_t status_ = 0;
    uint32_t to_receive_ = 0;
    uint32_t phase_us_ = 0;
    uint8_t count_ = 0;
};

// A chip that is sending the top bit of `byte`, and moves to the next bit as SCL falls.
struct WiresModel {
    unsigned byte;
    int bits_left = 8;
    bool scl = true;
    bool our_sda = true;
    bool saw_stop = false;

    bool sda() const { return our_sda && (bits_left == 0 || (byte >> (bits_left - 1) & 1) != 0); }

    void set_scl(bool high) {
        bits_left -= scl && !high && bits_left > 0 ? 1 : 0;
        scl = high;
    }

    void set_sda(bool high) {
        const bool before = sda();
        our_sda = high;
        saw_stop = saw_stop || (scl && !before && sda());
    }
};

}  // namespace kinesuit::teensy
