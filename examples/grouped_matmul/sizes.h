// The sizes that the grouped matmul's kernel is laid out for.
#pragma once

#include <cstdint>

constexpr uint32_t kBlock = 128;  // the side of a block of b, and the width of a tile of y
constexpr uint32_t kMostTileRows = 256;
constexpr uint32_t kMostGroups = 16;
constexpr uint32_t kMostSteps = 32;
