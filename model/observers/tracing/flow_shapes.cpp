#include "model/observers/tracing/flow_shapes.h"

#include <algorithm>
#include <bit>

namespace davsim::model {
namespace {

using isa::Flow;
using isa::Port;

uint64_t mixed(uint64_t hash, uint64_t word) { return std::rotl(hash ^ word, 23) * 0x9E3779B97F4A7C15; }

uint64_t word_of(const isa::Elements& side) {
    return uint64_t{side.offset} << 32 | side.stride << 16 | side.bytes << 4 | static_cast<uint32_t>(side.port);
}

FlowShape shape_of(std::span<const Flow> flows) {
    FlowShape shape;
    shape.flows.assign(flows.begin(), flows.end());
    for (const auto& [to, from, count, kind] : flows) {
        shape.sources |= isa::bit_of(from.port);
        if (from.port == Port::Ub) {
            for (uint32_t i = 0; i < count; ++i) append_range(shape.loaded, from.at(i), from.bytes);
        } else if (to.port == Port::Ub && from.port != Port::Mask) {
            for (uint32_t i = 0; i < count; ++i) append_range(shape.stored, to.at(i), to.bytes);
        }
    }
    shape.loaded = joined_ranges(std::move(shape.loaded));
    shape.stored = joined_ranges(std::move(shape.stored));
    return shape;
}

}  // namespace

void append_range(std::vector<ByteRange>& ranges, uint32_t offset, uint32_t bytes) {
    if (!ranges.empty() && ranges.back().offset <= offset && offset <= ranges.back().end()) {
        ranges.back().bytes = std::max(ranges.back().bytes, offset + bytes - ranges.back().offset);
    } else {
        ranges.push_back({offset, bytes});
    }
}

std::vector<ByteRange> joined_ranges(std::vector<ByteRange> ranges) {
    std::ranges::sort(ranges, {}, &ByteRange::offset);
    std::vector<ByteRange> result;
    for (const ByteRange& range : ranges) append_range(result, range.offset, range.bytes);
    return result;
}

uint32_t FlowShapes::index_of(std::span<const Flow> flows) {
    uint64_t hash = 0;
    for (const Flow& flow : flows) hash = mixed(hash, mixed(word_of(flow.to), flow.count) + word_of(flow.from));
    for (auto [candidate, end] = indices_.equal_range(hash); candidate != end; ++candidate) {
        if (std::ranges::equal(shapes_[candidate->second].flows, flows)) return candidate->second;
    }
    indices_.emplace(hash, shapes_.size());
    shapes_.push_back(shape_of(flows));
    return shapes_.size() - 1;
}

}  // namespace davsim::model
