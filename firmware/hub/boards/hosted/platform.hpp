// The little that differs between running natively and under the emulator.
#pragma once

#include <cstdint>

namespace kinesuit::platform {

// Makes sure that standard input and output never wait.
void begin();

uint8_t board_kind();
uint32_t now_us();

// Sleeps for about a millisecond, or less if input arrives.
void idle();

// Whether a read that gave nothing means that the host has gone.
bool input_ended(long read_result);

}  // namespace kinesuit::platform
