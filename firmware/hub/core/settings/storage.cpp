#include "core/settings/storage.hpp"

#include "kinesuit.h"

namespace kinesuit {
namespace {

constexpr uint8_t kFormatVersion = 1;
constexpr size_t kHeaderSize = 7;
constexpr size_t kLargestMessagesSize =
    size_t{KS_LAST_SETTING + KS_MAX_SENSORS} * (KS_MESSAGE_HEADER_SIZE + KS_CONFIGURE_SIZE) +
    size_t{KS_MAX_SENSORS} * (KS_MESSAGE_HEADER_SIZE + KS_CALIBRATION_SIZE);
static_assert(kHeaderSize + kLargestMessagesSize + KS_CHECKSUM_SIZE <= kStorageSlotSize);

using Buffer = uint8_t[kStorageSlotSize];

struct Copy {
    size_t slot = 0;
    uint32_t generation = 0;  // 0 if the slot holds nothing sound
    ks_reader messages{};
};

Copy read_copy(Board& board, size_t slot, Buffer& bytes) {
    ks_reader in{bytes, board.load(slot, bytes)};
    const uint8_t version = ks_get_u8(&in);
    const uint32_t generation = ks_get_u32(&in);
    const size_t size = ks_get_u16(&in);
    if (version != kFormatVersion || size + KS_CHECKSUM_SIZE > in.left) {
        return {slot};
    }
    ks_reader checksum{in.bytes + size, KS_CHECKSUM_SIZE};
    const bool sound = ks_get_u32(&checksum) == ks_crc32(bytes, kHeaderSize + size);
    return sound ? Copy{slot, generation, {in.bytes, size}} : Copy{slot};
}

Copy read_newest(Board& board, Buffer& bytes) {
    const uint32_t first = read_copy(board, 0, bytes).generation;
    const Copy second = read_copy(board, 1, bytes);
    return second.generation >= first ? second : read_copy(board, 0, bytes);
}

void put_setting(ks_writer& out, const Settings& settings, uint8_t setting, uint8_t sensor) {
    ks_configure message{0, setting, sensor, 0};
    settings.get(setting, sensor, message.value);
    ks_put_configure(&out, &message);
}

}  // namespace

Settings load_settings(Board& board) {
    Buffer bytes;
    Settings settings;
    Copy copy = read_newest(board, bytes);
    for (ks_message message; ks_next_message(&copy.messages, &message);) {
        if (message.type == KS_CONFIGURE) {
            settings.set(ks_get_configure(&message.payload));
        } else if (message.type == KS_CALIBRATION) {
            settings.set(ks_get_calibration(&message.payload));
        }
    }
    return settings;
}

bool store_settings(Board& board, const Settings& settings) {
    Buffer bytes;
    const Copy newest = read_newest(board, bytes);
    ks_writer out{bytes, kHeaderSize};
    for (uint8_t setting = 1; setting <= KS_LAST_SETTING; setting++) {
        if (ks_limits_of(setting)->stored != 0 && setting != KS_SETTING_SEGMENT) {
            put_setting(out, settings, setting, 0);
        }
    }
    for (uint8_t sensor = 0; sensor < KS_MAX_SENSORS; sensor++) {
        put_setting(out, settings, KS_SETTING_SEGMENT, sensor);
        Calibration calibration = settings.calibrations[sensor];
        calibration.token = 0;
        calibration.sensor = sensor;
        ks_put_calibration(&out, &calibration);
    }
    ks_writer header{bytes, 0};
    ks_put_u8(&header, kFormatVersion);
    ks_put_u32(&header, newest.generation + 1);
    ks_put_u16(&header, static_cast<uint16_t>(out.size - kHeaderSize));
    ks_put_u32(&out, ks_crc32(bytes, out.size));
    const size_t slot = 1 - newest.slot;
    return board.save(slot, bytes, out.size) && read_copy(board, slot, bytes).generation > newest.generation;
}

}  // namespace kinesuit
