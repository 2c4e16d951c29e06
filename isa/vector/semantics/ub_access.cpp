// The messages for loads and stores that break the rules.
#include "isa/vector/semantics/ub_access.h"

#include <fmt/format.h>

#include "isa/base/fault.h"
#include "isa/vector/table/table.h"

namespace davsim::isa {
namespace {

bool is_store(const VectorInstruction& instruction) { return info(instruction.op).op_class == VectorClass::Store; }

// Such as "vlds.f32 (BRC_B32) reads".
std::string subject(const VectorInstruction& instruction) {
    std::string_view distribution;
    if (instruction.op == VectorOp::Vlds || instruction.op == VectorOp::VldsPair) {
        distribution = extent_of(LoadDistribution{instruction.variant}).name;
    } else if (instruction.op == VectorOp::Vsts || instruction.op == VectorOp::VstsPair) {
        distribution = extent_of(StoreDistribution{instruction.variant}).name;
    }
    return describe(instruction) + (distribution.empty() ? "" : fmt::format(" ({})", distribution)) +
           (is_store(instruction) ? " writes" : " reads");
}

}  // namespace

void throw_misaligned(const Call& call, uint32_t alignment) {
    const VectorFootprint touched = footprint(*call.instruction);
    const std::string what = touched.count == 0 ? "elements" : fmt::format("{} bytes", touched.bytes * touched.count);
    throw Fault(FaultKind::Misaligned,
                fmt::format("{} {} at UB address {:#x}, which must be a multiple of {}", subject(*call.instruction),
                            what, call.instruction->address, alignment));
}

void throw_out_of_bounds(const Call& call, uint64_t address, uint64_t bytes) {
    throw Fault(FaultKind::OutOfBounds, fmt::format("{} {} bytes at UB address {:#x}, but UB ends at {:#x}",
                                                    subject(*call.instruction), bytes, address, call.ub.size()));
}

}  // namespace davsim::isa
