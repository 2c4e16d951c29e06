#include "model/vector/compiler/compiled_function.h"

#include "isa/base/fault.h"
#include "isa/vector/table/table.h"
#include "model/vector/compiler/expanding.h"
#include "model/vector/compiler/simplifying.h"
#include "model/vector/compiler/unrolling.h"

namespace davsim::model {
namespace {

// The passes and the scheduler follow operands without looking.
void check_operands(VectorCode code) {
    std::vector<uint8_t> results(code.size());
    for (uint32_t at = 0; at < code.size(); ++at) {
        try {
            const isa::VectorOpInfo& info = isa::info(code[at].op);
            results[at] = (info.first_result != isa::RegisterKind::None ? 1 : 0) +
                          (info.second_result != isa::RegisterKind::None ? 1 : 0);
            for (const auto field : kOperandFields) {
                const isa::Value value = code[at].*field;
                if (value == isa::kUnwritten) continue;
                if (isa::producer_of(value) < at && value % 2 < results[isa::producer_of(value)]) continue;
                throw isa::Fault(isa::FaultKind::IllegalInstruction,
                                 isa::describe(code[at]) +
                                     " reads a register that no earlier instruction of this vector function wrote");
            }
        } catch (isa::Fault& fault) {
            fault.instruction = at;
            throw;
        }
    }
}

}  // namespace

CompiledFunction::CompiledFunction(VectorCode recording, Registers registers) : recording_(recording) {
    check_operands(recording);
    if (std::optional<Listing> live = without_dead_values(code())) adopt(std::move(*live));
    if (std::optional<Listing> expanded = with_divisions_expanded(code())) adopt(std::move(*expanded));
    // A value is cheaper to compute again than to spill.
    if (std::optional<Listing> hoisted = with_invariants_hoisted(code())) {
        if (!pressure_of(hoisted->instructions).spills()) adopt(std::move(*hoisted));
    }
    if (std::optional<Listing> interleaved = interleave_unrolled(code())) adopt(std::move(*interleaved));

    // Spilling comes last, since every other pass changes what is live.
    pressure_ = pressure_of(code());
    if (!code().empty()) {
        pressure_.vectors_at = origin(pressure_.vectors_at).instruction;
        pressure_.predicates_at = origin(pressure_.predicates_at).instruction;
    }
    if (registers == Registers::Limited && pressure_.spills()) adopt(with_spills(code()));
}

void CompiledFunction::adopt(Listing listing) {
    for (Origin& own : listing.origins) {
        const Origin earlier = origin(own.instruction);
        own = {earlier.instruction, earlier.added || own.added};
    }
    listing_ = std::move(listing);
}

}  // namespace davsim::model
