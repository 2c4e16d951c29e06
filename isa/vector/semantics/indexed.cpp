// Block gathers, widening gathers and scatters.
#include "isa/vector/semantics/indexed.h"

#include <fmt/format.h>

#include "isa/base/fault.h"

namespace davsim::isa {
namespace {

void gather(const Call& call) {
    const IndexedLanes lanes(*call.instruction);
    check_alignment(call, lanes.bytes);
    *call.result = {};
    for (uint32_t lane = 0; lane < lanes.count; ++lane) {
        if (!lanes.is_active(call, lane)) continue;
        const uint64_t address = lanes.address(call, call.a, lane);
        const std::byte* const from = ub_at(call, address, lanes.bytes);
        if (address % lanes.bytes != 0) {
            throw Fault(FaultKind::Misaligned,
                        fmt::format("vgatherb reads block {} at an offset of {} bytes, which must be a multiple of {}",
                                    lane, address - call.instruction->address, lanes.bytes));
        }
        std::memcpy(call.result->bytes + lane * lanes.share(), from, lanes.bytes);
    }
}

// Of lanes with one index, the chip may keep any. Here it is the last.
void scatter(const Call& call) {
    const IndexedLanes lanes(*call.instruction);
    check_alignment(call, lanes.bytes);
    for (uint32_t lane = 0; lane < lanes.count; ++lane) {
        if (!lanes.is_active(call, lane)) continue;
        std::memcpy(ub_at(call, lanes.address(call, call.b, lane), lanes.bytes), call.a->bytes + lane * lanes.share(),
                    lanes.bytes);
    }
}

}  // namespace

Semantics indexed_semantics(const VectorInstruction& instruction) {
    const uint32_t bytes = bytes_of(instruction.type);
    switch (instruction.op) {
        case VectorOp::Vgatherb: return gather;
        case VectorOp::Vgather2Bc: return bytes == 2 || bytes == 4 ? gather : nullptr;
        case VectorOp::Vscatter: return bytes != 0 && bytes <= 4 ? scatter : nullptr;
        default: return nullptr;
    }
}

}  // namespace davsim::isa
