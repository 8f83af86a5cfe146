// Polled transfers on the i.MX RT's I2C controller, and clearing its bus. Arduino's Wire would wait up to
// 50 ms on a faulty bus, and reads at most 136 bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "drivers/bus.hpp"

namespace kinesuit::teensy::lpi2c {

// Words for the command queue (MTDR). Below kReceive, a word is a byte to send.
constexpr uint32_t kReceive = 1U << 8;  // with the count less one
constexpr uint32_t kStop = 2U << 8;
constexpr uint32_t kStart = 4U << 8;  // with the address and the direction
constexpr size_t kQueueSize = 4;

// Status bits (MSR).
constexpr uint32_t kStopped = 1U << 9;
constexpr uint32_t kRefused = 1U << 10;
constexpr uint32_t kLostArbitration = 1U << 11;
constexpr uint32_t kQueueError = 1U << 12;
constexpr uint32_t kBusy = 1U << 24;

constexpr uint32_t kSlackUs = 1000;
constexpr uint32_t kByteUs = 26;  // nine clocks at 400 kHz, stretched by a long cable's slow edges
constexpr int kClearingClocks = 9;

// A transfer as the words that the controller takes.
struct Script {
    uint8_t address;
    const uint8_t* out;
    size_t out_size;
    size_t in_size;

    size_t size() const { return out_size + (in_size > 0 ? 4 : 2); }
    uint32_t longest_us() const { return kSlackUs + kByteUs * static_cast<uint32_t>(size() + in_size); }

    uint32_t operator[](size_t index) const {
        const uint32_t start = kStart | uint32_t{address} << 1;
        if (index == 0) {
            return start;
        }
        if (index <= out_size) {
            return out[index - 1];
        }
        if (index == size() - 1) {
            return kStop;
        }
        return index == out_size + 1 ? start | 1 : kReceive | static_cast<uint32_t>(in_size - 1);
    }
};

// The controller may keep the bus after a refusal. The queue is emptied before the error is cleared, so that
// no stale word goes out, and the stop comes after, since NXP's driver queues nothing while an error stands.
template <typename Controller>
bool release_bus(Controller& controller) {
    const uint32_t began_us = controller.now_us();
    controller.empty_queues();
    controller.clear_status();
    if ((controller.status() & kBusy) != 0) {
        controller.push(kStop);
    }
    while ((controller.status() & kBusy) != 0) {
        if (controller.now_us() - began_us > kSlackUs) {
            return false;
        }
    }
    return true;
}

template <typename Controller>
BusResult transfer(Controller& controller, const Script& script, uint8_t* in) {
    const uint32_t began_us = controller.now_us();
    controller.empty_queues();
    controller.clear_status();
    size_t pushed = 0;
    size_t received = 0;
    while (controller.now_us() - began_us < script.longest_us()) {
        const size_t queued = controller.queued();  // first, since a refused word makes room too
        const uint32_t status = controller.status();
        if ((status & kRefused) != 0 && release_bus(controller)) {
            return BusResult::kNoAnswer;
        }
        if ((status & (kRefused | kLostArbitration | kQueueError)) != 0) {
            break;
        }
        const bool sent = pushed == script.size() && queued == 0;
        if (pushed < script.size() && queued < kQueueSize) {
            controller.push(script[pushed++]);
        }
        if (received < script.in_size && controller.pop(in[received])) {
            received++;
        }
        if ((status & kStopped) != 0 && sent && received == script.in_size) {
            return BusResult::kOk;
        }
    }
    controller.reset();
    return BusResult::kStuck;
}

// A chip that was cut off mid-byte holds SDA low until it has clocked out the rest. `Wires` has set_scl and
// set_sda, which each take half a clock, and sda().
template <typename Wires>
void clear_bus(Wires& wires) {
    wires.set_sda(true);
    wires.set_scl(true);
    for (int clock = 0; clock < kClearingClocks && !wires.sda(); clock++) {
        wires.set_scl(false);
        wires.set_scl(true);
    }
    // A start and a stop, with SCL left high: one more clock could bring out another low bit.
    wires.set_sda(false);
    wires.set_sda(true);
}

}  // namespace kinesuit::teensy::lpi2c
