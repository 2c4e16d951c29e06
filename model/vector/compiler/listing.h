// A rewritten copy of a vector function, which only timing sees.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "davsim/encoding.h"
#include "isa/formats/types.h"

namespace davsim::model {

using VectorCode = std::span<const isa::VectorInstruction>;

inline constexpr std::array kOperandFields{&isa::VectorInstruction::a, &isa::VectorInstruction::b,
                                           &isa::VectorInstruction::c, &isa::VectorInstruction::mask};

inline bool alike(const isa::VectorInstruction& one, const isa::VectorInstruction& other) {
    return std::memcmp(&one, &other, sizeof one) == 0;
}

// Of the lanes of one iteration. In the last, those past the count may lie in the next buffer, and tie it to nothing.
inline double active_share(VectorCode iteration) {
    double share = 0;
    for (const isa::VectorInstruction& instruction : iteration) {
        if (instruction.op != isa::VectorOp::Plt) continue;
        const double lanes = static_cast<double>(isa::kRegisterBytes) / isa::bytes_of(instruction.type);
        share = std::max(share, std::min(1.0, static_cast<double>(instruction.scalar) / lanes));
    }
    return share > 0 ? share : 1;
}

// What a function's values are called in the code that it is being copied into.
struct Renaming {
    explicit Renaming(VectorCode own) : code(own), names(isa::result_of(own.size()), isa::kUnwritten) {}

    isa::VectorInstruction renamed(uint32_t at) const {
        isa::VectorInstruction instruction = code[at];
        for (const auto field : kOperandFields) instruction.*field = names[instruction.*field];
        return instruction;
    }
    void name_results(uint32_t at, isa::Value first) {
        names[isa::result_of(at)] = first;
        names[isa::result_of(at, 1)] = first + 1;
    }

    VectorCode code;
    std::vector<isa::Value> names;
};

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
