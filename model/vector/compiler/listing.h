// A rewritten copy of a vector function, which only timing sees.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "davsim/encoding.h"

namespace davsim::model {

using VectorCode = std::span<const isa::VectorInstruction>;

inline constexpr std::array kOperandFields{&isa::VectorInstruction::a, &isa::VectorInstruction::b,
                                           &isa::VectorInstruction::c, &isa::VectorInstruction::mask};

struct Origin {
    uint32_t instruction;  // the one that it is a copy of, or that it was added for
    bool added = false;
};

struct Listing {
    std::vector<isa::VectorInstruction> instructions;
    std::vector<Origin> origins;

    // Gives the first result.
    isa::Value append(const isa::VectorInstruction& instruction, Origin origin) {
        instructions.push_back(instruction);
        origins.push_back(origin);
        return isa::result_of(instructions.size() - 1);
    }
};

// The instructions that `order` names, with their operands renumbered. It must name each producer before its readers.
inline Listing reordered(VectorCode code, std::span<const uint32_t> order) {
    Listing listing;
    listing.instructions.reserve(order.size());
    listing.origins.reserve(order.size());
    std::vector<isa::Value> results(code.size());
    for (const uint32_t index : order) {
        isa::VectorInstruction instruction = code[index];
        for (const auto field : kOperandFields) {
            isa::Value& value = instruction.*field;
            if (value != isa::kUnwritten) value = results[isa::producer_of(value)] + value % 2;
        }
        results[index] = listing.append(instruction, {index});
    }
    return listing;
}

}  // namespace davsim::model
