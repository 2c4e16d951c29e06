#include "model/observers/watch/lane_types.h"

#include "isa/formats/types.h"
#include "isa/vector/table/table.h"

namespace davsim::model {
namespace {

bool only_moves_integers(const isa::VectorInstruction& instruction) {
    using enum isa::VectorOp;
    const isa::VectorOp op = instruction.op;
    const isa::VectorClass kind = isa::info(op).op_class;
    return isa::is_integer(instruction.type) &&
           (kind == isa::VectorClass::Load || kind == isa::VectorClass::Store || op == Vmov || op == Vsel ||
            op == Vselr || op == Vdup || op == Vintlv || op == Vdintlv);
}

// The instructions that made its vectors of data, and not its indices.
std::vector<uint32_t> makers_of_data(const isa::VectorInstruction& instruction) {
    const isa::VectorOpInfo& row = isa::info(instruction.op);
    const bool b_indexes = instruction.op == isa::VectorOp::Vselr || instruction.op == isa::VectorOp::Vscatter;
    std::vector<uint32_t> makers;
    const auto add = [&](isa::RegisterKind kind, isa::Value value) {
        if (kind == isa::RegisterKind::Vector && value != isa::kUnwritten) makers.push_back(isa::producer_of(value));
    };
    if (row.op_class != isa::VectorClass::Load) add(row.operands.a, instruction.a);
    if (!b_indexes) add(row.operands.b, instruction.b);
    return makers;
}

}  // namespace

std::vector<isa::Type> lane_types(std::span<const isa::VectorInstruction> instructions) {
    std::vector<isa::Type> types;
    for (const isa::VectorInstruction& instruction : instructions) types.push_back(instruction.type);

    for (size_t index = instructions.size(); index-- > 0;) {
        const isa::Type source = instructions[index].source_type;
        const isa::Type read = source != isa::Type::None ? source : types[index];
        if (only_moves_integers(instructions[index]) && read == instructions[index].type) continue;
        for (const uint32_t maker : makers_of_data(instructions[index])) {
            if (maker < index && only_moves_integers(instructions[maker]) &&
                isa::bytes_of(read) == isa::bytes_of(types[maker]))
                types[maker] = read;
        }
    }
    for (size_t index = 0; index < instructions.size(); ++index) {
        if (!only_moves_integers(instructions[index])) continue;
        const std::vector<uint32_t> makers = makers_of_data(instructions[index]);
        if (makers.empty() || makers.front() >= index) continue;
        // A store may pack narrow elements out of wide lanes.
        const isa::Type made = types[makers.front()];
        if (isa::bytes_of(made) <= isa::bytes_of(types[index])) types[index] = made;
    }
    return types;
}

}  // namespace davsim::model
