// How long one vector function takes on the out-of-order vector unit.
#pragma once

#include <span>
#include <vector>

#include "davsim/encoding.h"
#include "model/base/chip/cycles.h"
#include "model/base/settings/vector_settings.h"
#include "model/vector/core/banks.h"
#include "model/vector/core/decoded.h"

namespace davsim::model {

struct VectorTiming {
    Cycles cycles = 0;              // with start-up and drain
    uint32_t instructions_run = 0;  // the rest lie in iterations whose schedule repeats that of earlier ones
};

// Compiles the recording as the vendor's compiler would, and times the result. Throws isa::Fault, with `instruction`
// set, for an instruction that the config has no figures for, or an operand that no earlier instruction gave.
VectorTiming time_vector_function(std::span<const isa::VectorInstruction> recording, const VectorSettings& settings);

// Its two halves, of which only the first throws.
std::vector<Decoded> compiled_and_decoded(std::span<const isa::VectorInstruction> recording,
                                          const VectorSettings& settings);
VectorTiming timing_of(DecodedCode code, const VectorSettings& settings);

// Cycles count from the start of the function.
struct Schedule {
    struct Instruction {
        Cycles issue = 0;
        Cycles completion = 0;
        uint32_t conflict_cycles = 0;  // with itself
    };

    Cycles cycles = 0;
    std::vector<Instruction> instructions;
    std::vector<BankClash> clashes;
};

// These two are the hardware alone: they take compiled code, and run it as it stands.
Schedule schedule_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings);
Cycles cycles_of(std::span<const isa::VectorInstruction> code, const VectorSettings& settings,
                 Banks banks = Banks::Real);

}  // namespace davsim::model
