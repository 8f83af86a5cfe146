#include "boards/hosted/platform.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <initializer_list>

#include "kinesuit_messages.h"

namespace kinesuit::platform {

void begin() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) {
        fcntl(stream, F_SETFL, fcntl(stream, F_GETFL) | O_NONBLOCK);
    }
}

uint8_t board_kind() { return KS_BOARD_NATIVE; }

uint32_t now_us() {
    static const auto start = std::chrono::steady_clock::now();
    const auto elapsed = std::chrono::steady_clock::now() - start;
    return static_cast<uint32_t>(std::chrono::duration_cast<std::chrono::microseconds>(elapsed).count());
}

void idle() {
    // If output is what is stuck, waiting input must not wake us at once.
    pollfd output{STDOUT_FILENO, POLLOUT, 0};
    pollfd input{STDIN_FILENO, POLLIN, 0};
    poll(poll(&output, 1, 0) > 0 ? &input : &output, 1, 1);
}

bool input_ended(long read_result) { return read_result == 0; }

}  // namespace kinesuit::platform
