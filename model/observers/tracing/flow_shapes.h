// Keeps each distinct set of flows once, since the instructions of a loop repeat theirs.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/vector/flows/flows.h"

namespace davsim::model {

struct ByteRange {
    uint32_t offset;
    uint32_t bytes;

    uint32_t end() const { return offset + bytes; }
};

// Lengthens the last range if the new one begins in it or at its end.
void append_range(std::vector<ByteRange>& ranges, uint32_t offset, uint32_t bytes);
// Sorted, and with those that touch made one.
std::vector<ByteRange> joined_ranges(std::vector<ByteRange> ranges);

// Ranges of UB count from the flows' base. They are sorted, and those that touch are joined.
struct FlowShape {
    std::vector<isa::Flow> flows;
    isa::Ports sources = 0;
    std::vector<ByteRange> loaded;
    std::vector<ByteRange> stored;
};

class FlowShapes {
public:
    uint32_t index_of(std::span<const isa::Flow> flows);
    const FlowShape& operator[](uint32_t index) const { return shapes_[index]; }
    size_t size() const { return shapes_.size(); }

private:
    std::vector<FlowShape> shapes_;
    std::unordered_multimap<uint64_t, uint32_t> indices_;  // by hash
};

using RegisterBytes = std::bitset<isa::kRegisterBytes>;

}  // namespace davsim::model
