// One call of a vector function, executed again with the value of every register kept.
#pragma once

#include <bitset>

#include "isa/vector/flows/flows.h"
#include "model/observers/origins/walk.h"

namespace davsim::model::origins {

struct VectorRun {
    struct WantedBytes {
        std::bitset<isa::kRegisterBytes> bytes;
        isa::Type type = isa::Type::U8;  // that a reader took them for
    };

    VectorRun(const VectorEffect& effect, std::span<const std::byte> ub_before, Wants& wants)
        : call(effect), ub(ub_before.begin(), ub_before.end()), ub_wants(wants) {
        registers.squeeze = call.squeeze;
        for (const isa::VectorInstruction& instruction : call.function->program.instructions()) {
            registers.step(instruction, ub, call.ctrl);
            squeezes.push_back(registers.squeeze);
        }
    }

    const VectorEffect& call;
    std::vector<std::byte> ub;
    isa::VectorInterpreter registers;
    std::vector<isa::SqueezeRegisters> squeezes;  // after each instruction
    Wants& ub_wants;
    std::unordered_map<isa::Value, WantedBytes> wanted;
};

// One instruction of such a run.
struct Execution {
    isa::Value value_of(isa::Port port) const {
        switch (port) {
            case isa::Port::A: return instruction.a;
            case isa::Port::B: return instruction.b;
            case isa::Port::C: return instruction.c;
            case isa::Port::Mask: return instruction.mask;
            default: return isa::result_of(index, port == isa::Port::Result ? 0 : 1);
        }
    }

    isa::RegisterKind kind_of(isa::Port port) const {
        switch (port) {
            case isa::Port::A: return row.operands.a;
            case isa::Port::B: return row.operands.b;
            case isa::Port::C: return row.operands.c;
            case isa::Port::Mask: return row.operands.mask;
            case isa::Port::Result: return row.first_result;
            case isa::Port::SecondResult: return row.second_result;
            default: return isa::RegisterKind::None;
        }
    }

    const isa::Register& contents(isa::Port port) const {
        return run.registers.contents(kind_of(port) == isa::RegisterKind::None ? isa::kUnwritten : value_of(port));
    }
    bool is_predicate(isa::Port port) const { return kind_of(port) == isa::RegisterKind::Predicate; }
    bool is_on(isa::Port port, uint32_t offset) const { return contents(port).bytes[offset] != std::byte{0}; }
    Element element_in(isa::Port port, uint32_t offset, isa::Type type) const {
        return Element::at(is_predicate(port) ? isa::Type::U8 : type, contents(port).bytes + offset);
    }

    // It passes bytes on whatever they mean, so its own type may not be theirs.
    bool moves() const {
        return row.op_class != isa::VectorClass::Compute ||
               (row.family == isa::VectorFamily::Movement && scalar.type == isa::Type::None);
    }

    VectorRun& run;
    uint32_t index;
    const isa::VectorInstruction& instruction = run.call.function->program.instructions()[index];
    const isa::VectorOpInfo& row = isa::info(instruction.op);
    Element scalar{scalar_type_of(instruction), instruction.scalar};
};

}  // namespace davsim::model::origins
