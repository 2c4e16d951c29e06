// The tile of MX quantization, which the host needs to choose a number of blocks.
#pragma once

#include <cstdint>

namespace example {

constexpr uint32_t kTileRows = 16;
constexpr uint32_t kTileCols = 512;

}  // namespace example
