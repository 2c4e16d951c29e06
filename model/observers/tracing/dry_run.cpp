#include "model/observers/tracing/dry_run.h"

#include "isa/base/fault.h"
#include "isa/formats/float_environment.h"
#include "model/vector/recording/scratch_ub.h"

namespace davsim::model {

// Flows follow from masks, indices and align registers. So only accesses and the computations of constants are
// executed, and the other registers hold whatever they happen to.
bool trace_without_data(const isa::VectorProgram& program, isa::Ctrl ctrl, uint32_t ub_bytes, VectorTrace& trace) {
    std::vector<isa::Register> registers(program.slot_count());
    isa::SqueezeRegisters squeeze;
    isa::Call call{};
    call.ub = scratch_ub(ub_bytes);
    call.ctrl = ctrl;
    call.squeeze = &squeeze;
    const isa::DefaultFloatEnvironment environment;

    const std::span<const isa::VectorInstruction> code = program.instructions();
    uint32_t next = 0;
    // Barriers have no steps.
    const auto pass_barriers_before = [&](uint32_t end) {
        for (; next < end; ++next) {
            if (code[next].op == isa::VectorOp::MemBar) trace.barrier(isa::Barrier::decode(code[next].variant));
        }
    };
    try {
        for (const auto& [semantics, index, slots] : program.steps()) {
            pass_barriers_before(index);
            call.instruction = &code[next++];
            if (trace.skim(index, *call.instruction, slots)) continue;
            call.result = &registers[slots.result];
            call.second_result = &registers[slots.second_result];
            call.a = &registers[slots.a];
            call.b = &registers[slots.b];
            call.c = &registers[slots.c];
            call.mask = &registers[slots.mask];
            // A computation cannot fault, and its flows do not depend on its results.
            const bool computes = isa::info(call.instruction->op).op_class == isa::VectorClass::Compute;
            if (!computes) semantics(call);
            trace.executed(index, call, slots);
            if (trace.depends_on_data()) return false;
            if (computes && !trace.last_varies()) semantics(call);
        }
    } catch (const isa::Fault&) {
        return false;
    }
    pass_barriers_before(code.size());
    return true;
}

}  // namespace davsim::model
