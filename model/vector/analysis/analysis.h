// What limits one vector function, and what would make it faster.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "davsim/encoding.h"
#include "davsim/site.h"
#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"

namespace davsim::model {

struct VectorAnalysis {
    // The instructions of one site. Their cycles are their share of the function's, without start-up and drain.
    struct Line {
        const isa::Site* site;
        std::string name;  // such as "vadd.f32"
        uint64_t count;
        Cycles cycles;
        Cycles conflict_cycles;
    };

    struct Improvement {
        std::string kind;  // "bank-conflict", "dependency-chain" or "register-spill"
        const isa::Site* site;
        std::string message;  // what is wrong and what to change, such as the better stride
        Cycles cycles;        // of the function, timed again with the change
        std::optional<uint64_t> padded_address = std::nullopt;  // of the buffer that padding moves
    };

    // Such as "dependencies", "store port", "bank conflicts" or "unit of vexp.f32". docs/vector-timing.md has all.
    std::string limit;
    Cycles conflict_cycles = 0;
    uint32_t live_vectors = 0;  // at most, at one time
    uint32_t live_predicates = 0;
    uint64_t spills = 0;  // stores and loads that the compiler would add
    std::vector<Line> lines;
    std::vector<Improvement> improvements;
};

// There is one site for each instruction. The recording has been timed before, so this does not throw.
VectorAnalysis analyse_vector_function(std::span<const isa::VectorInstruction> recording,
                                       std::span<const isa::Site* const> sites, const VectorSettings& settings);

}  // namespace davsim::model
