// Walks the bytes of a region.
#pragma once

#include "isa/operation/operation.h"

namespace davsim::model {

// Calls `visit(address, bytes)` for each run. Runs that follow one another without a gap, or repeat in place, are one.
template <typename Visit>
void for_each_run(const isa::Region& region, Visit visit) {
    uint64_t bytes = region.bytes;
    decltype(region.repeats) loops;
    size_t depth = 0;
    for (const isa::Region::Repeat& repeat : region.repeats) {
        if (repeat.count == 1 || repeat.stride == 0) continue;
        if (repeat.stride <= bytes) {
            bytes += (repeat.count - 1) * repeat.stride;
        } else {
            loops[depth++] = repeat;
        }
    }
    const auto walk = [&](const auto& self, size_t level, uint64_t address) -> void {
        if (level == 0) return visit(address, bytes);
        for (uint32_t turn = 0; turn < loops[level - 1].count; ++turn) {
            self(self, level - 1, address + turn * loops[level - 1].stride);
        }
    };
    walk(walk, depth, region.address);
}

}  // namespace davsim::model
