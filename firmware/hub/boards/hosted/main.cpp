// The hub as a program, natively or under the emulator. Usage: hub [STORAGE_FOLDER]
#include <optional>

#include "boards/hosted/platform.hpp"
#include "boards/hosted/stdio_board.hpp"
#include "core/hub.hpp"

int main(int argc, char** argv) {
    kinesuit::platform::begin();
    kinesuit::StdioBoard board{argc > 1 ? argv[1] : nullptr};
    static std::optional<kinesuit::Hub> hub;
    while (!board.host_gone()) {
        if (!hub || hub->wants_reboot()) {
            hub.emplace(board, nullptr);
        }
        if (!hub->step()) {
            kinesuit::platform::idle();
        }
    }
}
