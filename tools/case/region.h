// The contents of one buffer or argument, and what to do with them after the launch.
#pragma once

#include "tools/case/buffer.h"
#include "tools/case/image.h"

namespace davsim::cases {

struct Region {
    std::string name;  // such as "y" or "job.y"
    Role role = Role::Written;
    uint64_t bytes = 0;
    data::Tensor start;  // a Workspace's has no bytes
    std::optional<data::Tensor> expected;
    data::Tolerance tolerance;
    std::optional<data::Allowance> allowance;
    std::optional<Node> sized_by;  // its `expect`, if nothing else gives the buffer a size
    std::optional<Node> save;
};

// Reads or makes the data that `table` describes. `pointee` is what the parameter points at, if that is a number, and
// `room` is the GM that is left.
Region load_buffer(const Node& table, isa::Type pointee, uint64_t room);

// Refuses `place` if `bytes` are too many for a buffer, or for `room`.
void require_room(const Node& place, uint64_t bytes, uint64_t room);

}  // namespace davsim::cases
