// What stands between <<< and >>>, as a case or a Python call gives it.
#pragma once

#include "davsim/threads.h"
#include "tools/case/node.h"

namespace davsim::cases {

// Any may be null. `blocks` and `threads` are a number, or a list of up to three. Throws BadInput.
isa::LaunchShape read_shape(const Node* blocks, const Node* threads, const Node* ub_bytes,
                            int64_t most_blocks = INT64_MAX);

constexpr int64_t blocks_of(const isa::LaunchShape& shape) { return shape.grid.x * shape.grid.y * shape.grid.z; }

}  // namespace davsim::cases
