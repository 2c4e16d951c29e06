// What the runs of a region have in common, so that they need not be walked.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "isa/operation/operation.h"

namespace davsim::model {

// As for_each_run finds them.
struct RunShape {
    uint64_t bytes;
    uint64_t count = 1;
    uint64_t stride = 0;  // from the first to the second
    bool is_even = true;  // and so on to the last
};

inline RunShape shape_of(const isa::Region& region) {
    RunShape shape{region.bytes};
    for (const isa::Region::Repeat& repeat : region.repeats) {
        if (repeat.count == 1 || repeat.stride == 0) continue;
        if (repeat.stride <= shape.bytes) {
            shape.bytes += (repeat.count - 1) * repeat.stride;
        } else {
            if (shape.count == 1) shape.stride = repeat.stride;
            shape.is_even &= repeat.stride == shape.count * shape.stride;
            shape.count *= repeat.count;
        }
    }
    return shape;
}

inline bool repeat_alike(const isa::Region& one, const isa::Region& other) {
    return std::ranges::equal(one.repeats, other.repeats,
                              [](const auto& a, const auto& b) { return a.count == b.count && a.stride == b.stride; });
}

// One region for two whose runs lie end to end, as neighbouring columns do.
inline std::optional<isa::Region> joined(isa::Region one, const isa::Region& other) {
    const bool touch = one.address + one.bytes == other.address || other.address + other.bytes == one.address;
    if (!touch || one.memory != other.memory || !repeat_alike(one, other)) return std::nullopt;
    one.address = std::min(one.address, other.address);
    one.bytes += other.bytes;
    return one;
}

// The same for several, such as a copy's data and its padding.
inline std::optional<isa::Region> joined(std::span<const isa::Region> regions) {
    if (regions.size() < 2) return std::nullopt;
    std::optional<isa::Region> all = regions.front();
    for (size_t next = 1; all && next < regions.size(); ++next) all = joined(*all, regions[next]);
    return all;
}

}  // namespace davsim::model
