// TDK's ICM-45686 and ICM-45605.
#include "drivers/chips/tdk_frames.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::chips {
namespace {

constexpr SetupStep kSetup[] = {
    {0x7F, 0x02, 2},                    // REG_MISC2: reset
    {kAdjust, 0, 0},  {0x30, 0x17, 0},  // IOC_PAD_SCENARIO_AUX_OVRD: the auxiliary pins are its I2C master's
    {0x1B, 0x19, 0},                    // ACCEL_CONFIG0: 16 g
    {0x1C, 0x19, 0},                    // GYRO_CONFIG0: 2000°/s
    {0x10, 0x0F, 90},                   // PWR_MGMT0: both on, low noise
};
// Stream mode would cost a sample of delay, since its FIFO must never be read empty (TDK's AN-000364).
constexpr StartStep kStart[] = {
    {0x21, {0x06, 0x06, 0x06}},  // FIFO_CONFIG3: off
    {0x1D, {0x07, 0x07, 0x07}},  // FIFO_CONFIG0: bypass
    {0x1B, {0x19, 0x18, 0x17}},  // ACCEL_CONFIG0
    {0x1C, {0x19, 0x18, 0x17}},  // GYRO_CONFIG0
    {0x1D, {0x87, 0x87, 0x87}},  // FIFO_CONFIG0: stop when full, 2 kB
    {0x21, {0x07, 0x07, 0x07}},  // FIFO_CONFIG3: on, with both sensors
};

// Indirect registers are reached through IREG_ADDR and IREG_DATA. Reading the data moves the address on.
bool point_at(Wiring& wiring, Place imu, uint8_t bank, uint8_t low) {
    return wiring.write(imu, {0x7C, bank, low});
}
int read_next(Wiring& wiring, Place imu) { return wiring.read_byte(imu, 0x7E); }

struct Field {
    uint8_t bank;
    uint8_t low;
    uint8_t mask;
    uint8_t value;
};

// A reset leaves them all off.
constexpr Field kFilters[] = {
    {0xA4, 0xA6, 0x60, 0x20},  // GYRO_SRC_CTRL: anti-alias
    {0xA4, 0xAC, 0x07, 0x01},  // GYRO_UI_LPFBW_SEL: a quarter of the rate
    {0xA5, 0x7B, 0x03, 0x01},  // ACCEL_SRC_CTRL
    {0xA5, 0x83, 0x07, 0x01},  // ACCEL_UI_LPFBW_SEL
};

const ImuType* set_filters(const ImuType& type, Wiring& wiring, Place imu) {
    for (const Field& field : kFilters) {
        const int before = point_at(wiring, imu, field.bank, field.low) ? read_next(wiring, imu) : -1;
        const auto after = static_cast<uint8_t>((before & ~field.mask) | field.value);
        if (before < 0 || !wiring.write(imu, {0x7C, field.bank, field.low, after})) {
            return nullptr;
        }
    }
    return &type;
}

class Master final : public Relay {
  public:
    bool write(Wiring& wiring, Place imu, uint8_t address, RegisterValue change) const override {
        return set(wiring, imu, 0x33, change.target_register) &&  // I2CM_WR_DATA0
               set(wiring, imu, 0x34, change.value) && begin(wiring, imu, address, 0x82);
    }

    bool read(Wiring& wiring, Place imu, uint8_t address, uint8_t first_register,
              uint8_t size) const override {
        return set(wiring, imu, 0x0E, first_register) &&  // I2CM_DEV_PROFILE0
               begin(wiring, imu, address, 0x90 | size);
    }

    bool repeat(Wiring& wiring, Place imu) const override { return set(wiring, imu, 0x16, 0x01); }  // I2CM_GO

    bool collect(Wiring& wiring, Place imu, uint8_t* bytes, size_t size) const override {
        // I2CM_EXT_DEV_STATUS, and then I2CM_RD_DATA
        const int refusals = point_at(wiring, imu, 0xA2, 0x1A) ? read_next(wiring, imu) : -1;
        bool answered = refusals >= 0;
        for (size_t index = 0; answered && (refusals & 1) == 0 && index < size; index++) {
            answered = wiring.read(imu, 0x7E, bytes + index, 1);
        }
        return answered;
    }

  private:
    static bool set(Wiring& wiring, Place imu, uint8_t low, uint8_t value) {
        return wiring.write(imu, {0x7C, 0xA2, low, value});
    }

    bool begin(Wiring& wiring, Place imu, uint8_t address, uint8_t command) const {
        return set(wiring, imu, 0x0F, address) &&  // I2CM_DEV_PROFILE1
               set(wiring, imu, 0x06, command) &&  // I2CM_COMMAND_0
               repeat(wiring, imu);
    }
};

constexpr Master kMaster;

constexpr ImuType variant(uint8_t chip, uint8_t id) {
    return {
        chip,
        0x68,        // address
        {0x72, id},  // identity
        table(kSetup),
        table(kStart),
        {0x10, 0x0F},                                            // witness
        {0x12, 2, tdk::samples_in, 0x14, 16, 120, tdk::decode},  // only the second count is right (AN-000364)
        {10'000, 5000, 2500},                                    // periods
        {9000, 4500, 2250},                                      // delays
        kRadians * 2000 / 32768,
        kStandardGravity / 2048,
        nullptr,
        &kMaster,
        set_filters};
}

constexpr ImuType kTypes[] = {variant(KS_CHIP_ICM45686, 0xE9), variant(KS_CHIP_ICM45605, 0xE5)};

}  // namespace

Family icm45686() { return {table(kTypes)}; }

}  // namespace kinesuit::chips
