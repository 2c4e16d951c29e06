#include "model/vector/compiler/unrolling.h"

#include <algorithm>
#include <numeric>

namespace davsim::model {
namespace {

using isa::VectorOp;

// The iterations advance in rounds of one instruction each, and one that needs a value of an earlier iteration sits
// out until that is there. The ends of iterations come last.
void interleave(VectorCode code, uint32_t first, std::span<uint32_t> order) {
    const auto size = static_cast<uint32_t>(order.size());
    std::vector<uint32_t> rounds(size), starts(size + 2);
    uint32_t round = 0;
    for (uint32_t at = 0; at < size; ++at) {
        const isa::VectorInstruction& instruction = code[first + at];
        for (const auto field : kOperandFields) {
            if (instruction.*field >= isa::result_of(first))
                round = std::max(round, rounds[isa::producer_of(instruction.*field) - first]);
        }
        const bool ends = instruction.op == VectorOp::LoopNext;
        rounds[at] = ends ? size : round;
        round = ends ? 0 : round + 1;
        ++starts[rounds[at] + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t at = 0; at < size; ++at) order[starts[rounds[at]]++] = first + at;
}

}  // namespace

std::optional<Listing> interleave_unrolled(VectorCode code) {
    std::vector<uint32_t> order;
    std::optional<uint8_t> depth;  // of the loop, while it has held no other
    uint32_t first = 0, joined = 0;
    bool has_barrier = false;
    for (uint32_t at = 0; at < code.size(); ++at) {
        const isa::VectorInstruction& instruction = code[at];
        has_barrier |= instruction.op == VectorOp::MemBar;
        if (instruction.op == VectorOp::LoopBegin) {
            depth = instruction.variant;
        } else if (instruction.op == VectorOp::LoopNext) {
            if (depth != instruction.variant) depth.reset();
            if (!depth || ++joined < instruction.scalar) continue;
        } else {
            continue;
        }
        if (instruction.op == VectorOp::LoopNext && joined > 1 && !has_barrier) {
            if (order.empty()) {
                order.resize(code.size());
                std::iota(order.begin(), order.end(), 0);
            }
            interleave(code, first, std::span(order).subspan(first, at + 1 - first));
        }
        first = at + 1;
        joined = 0;
        has_barrier = false;
    }
    if (order.empty()) return std::nullopt;
    return reordered(code, order);
}

}  // namespace davsim::model
