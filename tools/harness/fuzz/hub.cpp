// Runs the hub's core through script.bin, whose steps are described in firmware.py, and writes sent.bin.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <memory>
#include <vector>

#include "core/hub.hpp"

// Takes the place of the library's. Packing an orientation would otherwise turn a NaN into a likely number.
extern "C" long lroundf(float value) noexcept {
    if (!std::isfinite(value)) {
        std::fputs("An orientation or a rate is not finite.\n", stderr);
        std::abort();
    }
    return static_cast<long>(std::round(value));
}

namespace {

using Bytes = std::vector<uint8_t>;
using kinesuit::kStorageSlotSize;

enum Step : uint8_t { kFirstSlot, kSecondSlot, kReceive, kThrottle, kPlugIn };

struct ScriptedBoard final : kinesuit::Board {
    uint32_t clock_us = 0xFFF00000;  // about to wrap
    size_t write_size = 0xFFFF;
    ks_reader input{};
    Bytes slots[kinesuit::kStorageSlots];
    std::ofstream sent{"sent.bin", std::ios::binary};
    bool wrote = false;

    uint8_t kind() const override { return KS_BOARD_NATIVE; }
    uint32_t serial_number() const override { return 0; }
    uint32_t now_us() override { return clock_us; }

    size_t read(uint8_t* bytes, size_t capacity) override {
        const size_t size = std::min(capacity, input.left);
        std::generate_n(bytes, size, [this] { return ks_get_u8(&input); });
        return size;
    }

    size_t write(const uint8_t* bytes, size_t size) override {
        size = std::min(size, write_size);
        sent.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
        wrote = wrote || size > 0;
        return size;
    }

    size_t load(size_t slot, uint8_t (&bytes)[kStorageSlotSize]) override {
        const size_t size = std::min(slots[slot].size(), sizeof bytes);
        std::copy_n(slots[slot].begin(), size, bytes);
        return size;
    }

    bool save(size_t slot, const uint8_t* bytes, size_t size) override {
        slots[slot].assign(bytes, bytes + size);
        return true;
    }
};

struct StillChips final : kinesuit::Chips {
    explicit StillChips(kinesuit::Board& clock) : board(clock) {}

    kinesuit::Board& board;
    uint8_t count = 0;

    uint32_t bus_faults() const override { return 0; }

    void poll(uint32_t /*report_rate_hz*/, kinesuit::SampleSink& sink) override {
        for (uint8_t sensor = 0; sensor < count; sensor++) {
            sink.on_sample(sensor, KS_CHIP_LSM6DSV, {board.now_us(), {}, {0, 0, 9.81F}, {}, false});
        }
    }
};

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): built without exceptions
    std::ifstream file{"script.bin", std::ios::binary};
    const Bytes script{std::istreambuf_iterator<char>{file}, {}};
    ScriptedBoard board;
    StillChips chips{board};
    auto hub = std::make_unique<kinesuit::Hub>(board, &chips);
    for (ks_reader rest{script.data(), script.size()}; rest.left > 0;) {
        const uint8_t step = ks_get_u8(&rest);
        const size_t size = ks_get_u16(&rest);
        ks_reader bytes{rest.bytes, size};
        rest = {rest.bytes + size, rest.left - size};
        if (step == kReceive) {
            board.input = bytes;
        } else if (step == kThrottle) {
            board.write_size = ks_get_u16(&bytes);
        } else if (step == kPlugIn) {
            chips.count = ks_get_u8(&bytes);
        } else {
            board.slots[step].assign(bytes.bytes, bytes.bytes + size);
        }
        if (step <= kSecondSlot || hub->wants_reboot()) {
            hub = std::make_unique<kinesuit::Hub>(board, &chips);
        }
        do {
            board.wrote = false;
        } while (hub->step() || board.wrote);
        board.clock_us += 60'000;
    }
}
