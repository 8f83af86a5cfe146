// A board made of a process's standard input and output.
#pragma once

#include "core/board.hpp"

namespace kinesuit {

class StdioBoard final : public Board {
  public:
    // Settings are kept as files in `storage_folder`. With none, storing fails.
    explicit StdioBoard(const char* storage_folder) : storage_folder_(storage_folder) {}

    uint8_t kind() const override;
    uint32_t serial_number() const override { return 0; }
    uint32_t now_us() override;
    size_t read(uint8_t* bytes, size_t capacity) override;
    size_t write(const uint8_t* bytes, size_t size) override;
    size_t load(size_t slot, uint8_t (&bytes)[kStorageSlotSize]) override;
    bool save(size_t slot, const uint8_t* bytes, size_t size) override;

    bool host_gone() const { return host_gone_; }

  private:
    const char* storage_folder_;
    bool host_gone_ = false;
};

}  // namespace kinesuit
