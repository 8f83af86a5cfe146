// The Teensy layer's logic against stand-ins for its hardware. Usage: teensy_harness CASE
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "boards/teensy40/cycle_clock.hpp"
#include "boards/teensy40/flash_slots.hpp"
#include "boards/teensy40/host_ports.hpp"
#include "core/settings/storage.hpp"
#include "tests/firmware/boards/teensy_models.hpp"

#define EXPECT(condition) expect(condition, #condition, __LINE__)

namespace {

using namespace kinesuit;
using namespace kinesuit::teensy;

void expect(bool holds, const char* condition, int line) {
    if (!holds) {
        std::printf("line %d: %s\n", line, condition);
        std::exit(1);
    }
}

void clock_keeps_every_cycle_across_both_wraps() {
    CycleClock<600> clock;
    for (uint64_t cycles = 0; cycles < 600ULL << 33; cycles += 1'234'567'891) {
        EXPECT(clock.now_us(static_cast<uint32_t>(cycles)) == static_cast<uint32_t>(cycles / 600));
    }
}

struct FlashBoard final : Board {
    FlashModel flash;

    uint8_t kind() const override { return 0; }
    uint32_t serial_number() const override { return 0; }
    uint32_t now_us() override { return 0; }
    size_t read(uint8_t* /*bytes*/, size_t /*capacity*/) override { return 0; }
    size_t write(const uint8_t* /*bytes*/, size_t /*size*/) override { return 0; }
    size_t load(size_t slot, uint8_t (&bytes)[kStorageSlotSize]) override {
        return load_slot(flash, slot, bytes);
    }
    bool save(size_t slot, const uint8_t* bytes, size_t size) override {
        return save_slot(flash, slot, bytes, size);
    }

    bool store_rate(uint32_t rate_hz) {
        Settings settings;
        settings.set(ks_configure{0, KS_SETTING_RATE, 0, rate_hz});
        return store_settings(*this, settings);
    }
};

void a_power_cut_at_any_byte_leaves_the_old_settings() {
    FlashBoard before;
    EXPECT(load_settings(before).values[KS_SETTING_RATE] == Settings{}.values[KS_SETTING_RATE]);
    for (uint32_t rate_hz = 50; rate_hz < 53; rate_hz++) {
        EXPECT(before.store_rate(rate_hz));
        bool stored = false;
        for (size_t cut = 0; !stored; cut++) {
            FlashBoard board = before;
            board.flash.bytes_until_cut = cut;
            stored = board.store_rate(500);
            EXPECT(load_settings(board).values[KS_SETTING_RATE] == (stored ? 500 : rate_hz));
        }
    }
}

void output_goes_to_the_open_port_and_never_waits() {
    PortModel usb;
    PortModel uart;
    const uint8_t bytes[100] = {};
    EXPECT(write_to_host(usb, uart, bytes, 100) == 64 && uart.space == 0 && usb.space == 64);
    EXPECT(write_to_host(usb, uart, bytes, 100) == 0);
    usb.open = true;
    uart.space = 64;
    EXPECT(write_to_host(usb, uart, bytes, 10) == 10 && write_to_host(usb, uart, bytes, 100) == 54);
    EXPECT(write_to_host(usb, uart, bytes, 100) == 0 && uart.space == 64);
    EXPECT(!usb.waited && !uart.waited);
}

void the_uart_is_obeyed_only_while_usb_is_closed() {
    PortModel usb;
    PortModel uart;
    const auto heard = [&] {
        uint8_t bytes[16];
        return std::string(bytes, bytes + read_from_host(usb, uart, bytes, sizeof bytes));
    };
    uart.input = "radio";
    EXPECT(heard() == "radio");
    usb.open = true;
    usb.input = "usb";
    uart.input = "ignored";
    EXPECT(heard() == "usb");
    usb.open = false;
    usb.input = "last word";
    EXPECT(heard() == "last word" && heard().empty());
}

constexpr uint8_t kRegister[] = {0x3B, 7};

void transfers_of_every_length_arrive_whole() {
    ControllerModel controller;
    EXPECT(lpi2c::transfer(controller, {0x68, kRegister, 2, 0}, nullptr) == BusResult::kOk);
    EXPECT(controller.wire == "S d0 3b 07 P ");
    for (size_t size = 1; size <= 255; size++) {
        uint8_t in[256] = {};
        controller.wire.clear();
        EXPECT(lpi2c::transfer(controller, {0x68, kRegister, 1, size}, in) == BusResult::kOk);
        EXPECT(controller.wire == "S d0 3b S d1 P " && in[size] == 0);
        for (size_t index = 0; index < size; index++) {
            EXPECT(in[index] == index + 1);
        }
    }
}

void a_refusal_frees_the_bus_for_the_next_transfer() {
    for (int variant = 0; variant < 8; variant++) {
        ControllerModel controller;
        controller.stops_by_itself = variant % 2 != 0;
        for (int late = 0; late < variant / 2;
             late++) {  // so that the refusal falls at each step of the loop
            controller.now_us();
        }
        uint8_t in[2] = {};
        EXPECT(lpi2c::transfer(controller, {0x69, kRegister, 1, 2}, in) == BusResult::kNoAnswer);
        EXPECT(controller.wire == "S d2 P " && controller.time_us < 100 && !controller.pushed_in_error);
        EXPECT(lpi2c::transfer(controller, {0x68, kRegister, 1, 2}, in) == BusResult::kOk && in[1] == 2);
    }
}

void a_bus_that_freezes_at_any_moment_costs_about_a_millisecond() {
    for (const uint8_t address : {uint8_t{0x68}, uint8_t{0x69}}) {
        BusResult result = BusResult::kStuck;
        for (uint32_t moment_us = 0; result == BusResult::kStuck; moment_us++) {
            EXPECT(moment_us < 1000);
            ControllerModel controller;
            controller.time_us = UINT32_MAX - 100;
            controller.us_until_frozen = moment_us;
            uint8_t in[12] = {};
            result = lpi2c::transfer(controller, {address, kRegister, 1, 12}, in);
            EXPECT(controller.time_us + 100 < 1500 && (moment_us > 20 || result == BusResult::kStuck));
            controller.us_until_frozen = UINT32_MAX;
            EXPECT(lpi2c::transfer(controller, {0x68, kRegister, 1, 12}, in) == BusResult::kOk &&
                   in[11] == 12);
        }
    }
}

void a_chip_cut_off_in_any_byte_is_freed() {
    for (unsigned byte = 0; byte < 128; byte++) {
        WiresModel wires{byte};
        EXPECT(!wires.sda());
        lpi2c::clear_bus(wires);
        EXPECT(wires.sda() && wires.scl && wires.saw_stop);
    }
}

}  // namespace

#define CASE(name) {#name, name}

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> cases = {
        CASE(clock_keeps_every_cycle_across_both_wraps),
        CASE(a_power_cut_at_any_byte_leaves_the_old_settings),
        CASE(output_goes_to_the_open_port_and_never_waits),
        CASE(the_uart_is_obeyed_only_while_usb_is_closed),
        CASE(transfers_of_every_length_arrive_whole),
        CASE(a_refusal_frees_the_bus_for_the_next_transfer),
        CASE(a_bus_that_freezes_at_any_moment_costs_about_a_millisecond),
        CASE(a_chip_cut_off_in_any_byte_is_freed),
    };
    if (argc != 2) {
        return 2;
    }
    cases.at(argv[1])();
}
