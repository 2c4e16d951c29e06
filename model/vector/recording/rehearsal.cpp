#include "model/vector/recording/rehearsal.h"

#include <algorithm>

#include "isa/base/fault.h"
#include "model/vector/recording/scratch_ub.h"

namespace davsim::model {

// Only accesses fault. Data decides which lanes of one take part, and where one with indices leads, but those reach
// beyond UB. So it is enough to try each access by itself, with all its lanes.
bool never_faults(const VectorFunction& function, uint64_t ub_bytes) {
    const auto stays_in_ub = [&](const isa::Region& region) {
        return region.address <= ub_bytes && region.bytes <= ub_bytes - region.address;
    };
    if (!std::ranges::all_of(function.reach.reads, stays_in_ub) ||
        !std::ranges::all_of(function.reach.writes, stays_in_ub))
        return false;

    isa::Register ones, result, second_result;
    std::ranges::fill(ones.bytes, std::byte{1});
    isa::Call call{nullptr, &result, &second_result, &ones, &ones, &ones, &ones, scratch_ub(ub_bytes), {}};
    isa::SqueezeRegisters squeeze;
    call.squeeze = &squeeze;
    try {
        for (const isa::VectorInstruction& instruction : function.program.instructions()) {
            const isa::VectorClass kind = isa::info(instruction.op).op_class;
            if (kind != isa::VectorClass::Load && kind != isa::VectorClass::Store) continue;
            call.instruction = &instruction;
            const isa::Semantics semantics = isa::semantics_of(instruction);
            semantics(call);
        }
    } catch (const isa::Fault&) {
        return false;
    }
    return true;
}

}  // namespace davsim::model
