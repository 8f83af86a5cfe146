// Settings across power cuts. The format is in protocol/README.md.
#pragma once

#include "core/board.hpp"
#include "core/settings/settings.hpp"

namespace kinesuit {

// The defaults, if nothing sound is stored.
Settings load_settings(Board& board);

// Overwrites the older copy, so that a cut mid-write leaves the newer one.
bool store_settings(Board& board, const Settings& settings);

}  // namespace kinesuit
