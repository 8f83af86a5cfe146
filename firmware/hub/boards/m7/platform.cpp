#include "boards/hosted/platform.hpp"

#include "boards/m7/systick.hpp"
#include "kinesuit_messages.h"

namespace kinesuit::platform {

// Semihosting cannot, so whatever starts the emulator must give it non-blocking ones.
void begin() {}

uint8_t board_kind() { return KS_BOARD_EMULATED_M7; }

uint32_t now_us() { return static_cast<uint32_t>(systick::now() / systick::kTicksPerMicrosecond); }

void idle() { __asm volatile("wfi"); }

// Semihosting reads nothing both for "not yet" and for "never". The next heartbeat's write tells which.
bool input_ended(long /*read_result*/) { return false; }

}  // namespace kinesuit::platform
