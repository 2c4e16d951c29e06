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

void append(std::vector<ByteRange>& ranges, uint32_t offset, uint32_t bytes) {
    if (!ranges.empty() && ranges.back().offset <= offset && offset <= ranges.back().end()) {
        ranges.back().bytes = std::max(ranges.back().bytes, offset + bytes - ranges.back().offset);
    } else {
        ranges.push_back({offset, bytes});
    }
}

std::vector<ByteRange> joined(std::vector<ByteRange> ranges) {
    std::ranges::sort(ranges, {}, &ByteRange::offset);
    std::vector<ByteRange> result;
    for (const ByteRange& range : ranges) append(result, range.offset, range.bytes);
    return result;
}

FlowShape shape_of(std::span<const Flow> flows) {
    FlowShape shape;
    shape.flows.assign(flows.begin(), flows.end());
    for (const auto& [to, from, count, kind] : flows) {
        shape.sources |= isa::bit_of(from.port);
        if (from.port == Port::Ub) {
            for (uint32_t i = 0; i < count; ++i) append(shape.loaded, from.at(i), from.bytes);
        } else if (to.port == Port::Ub && from.port != Port::Mask) {
            for (uint32_t i = 0; i < count; ++i) append(shape.stored, to.at(i), to.bytes);
        }
    }
    shape.loaded = joined(std::move(shape.loaded));
    shape.stored = joined(std::move(shape.stored));
    return shape;
}

// `wanted` is null for a store, which needs everything.
void follow_back(const Flow& flow, const RegisterBytes* wanted, Needs& needs) {
    const auto need = [&](uint32_t offset, uint32_t bytes) {
        if (flow.from.port == Port::Ub) return append(needs.loaded, offset, bytes);
        RegisterBytes& operand = needs.operands[static_cast<size_t>(flow.from.port)];
        for (uint32_t i = 0; i < bytes; ++i) operand[offset + i] = true;
    };
    const bool wants_all = wanted == nullptr || wanted->all();
    for (uint32_t element = 0; element < flow.count; ++element) {
        const uint32_t to = flow.to.at(element), from = flow.from.at(element);
        for (uint32_t i = 0; i < flow.to.bytes; ++i) {
            if (!wants_all && !(*wanted)[to + i]) continue;
            if (wants_all || flow.kind == Flow::Kind::Mix) {
                need(from, flow.from.bytes);
                break;
            }
            need(from + i, 1);
        }
    }
}

}  // namespace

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

size_t NeedsCache::Hash::operator()(const Question& question) const {
    const std::hash<RegisterBytes> hash;
    return mixed(mixed(question.shape, hash(question.result)),
                 question.second_result.any() ? hash(question.second_result) : 0);
}

const Needs& NeedsCache::of(uint32_t shape, const RegisterBytes& result, const RegisterBytes& second_result) {
    const auto [entry, is_new] = answers_.try_emplace({shape, result, second_result});
    Needs& needs = entry->second;
    if (!is_new) return needs;
    for (const Flow& flow : shapes_[shape].flows) {
        if (flow.from.port == Port::Nothing) continue;
        const RegisterBytes* wanted = flow.to.port == Port::Result ? &result : &second_result;
        follow_back(flow, flow.to.port == Port::Ub ? nullptr : wanted, needs);
    }
    needs.loaded = joined(std::move(needs.loaded));
    return needs;
}

}  // namespace davsim::model
