// Executes vector functions, either whole or one instruction at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "davsim/encoding.h"
#include "isa/ctrl.h"
#include "isa/kernel.h"
#include "isa/vector_table.h"

namespace davsim::isa {

// Scratch space for VectorProgram::run. It grows on demand and carries nothing from one run to the next.
class RegisterFile {
    friend class VectorProgram;
    std::vector<Register> registers_;
};

// One whole recorded vector function, prepared once to be run many times. Faults have `instruction` set.
class VectorProgram {
public:
    // Throws Fault for an instruction that is unsupported or illegal.
    explicit VectorProgram(std::vector<VectorInstruction> instructions);

    std::span<const VectorInstruction> instructions() const { return instructions_; }

    // Throws Fault for an access that is misaligned or outside `ub`. Earlier instructions have then taken effect.
    void run(std::span<std::byte> ub, Ctrl ctrl, RegisterFile& file) const;

private:
    // Operands and results are slots of the register file.
    struct Step {
        Kernel kernel;
        uint32_t instruction;
        uint32_t result, second_result, a, b, c, mask;
    };

    std::vector<VectorInstruction> instructions_;
    std::vector<Step> steps_;
    uint32_t slot_count_ = 0;
};

// Executes one vector function whose end is not known yet, so it keeps every value.
class VectorInterpreter {
public:
    // Takes every instruction of the function in order, markers too. Throws what VectorProgram does.
    void step(const VectorInstruction& instruction, std::span<std::byte> ub, Ctrl ctrl);

private:
    // Both are indexed by Value.
    std::vector<RegisterKind> kinds_{RegisterKind::None, RegisterKind::None};
    std::vector<uint32_t> slots_{0, 0};
    std::vector<Register> registers_{Register{}};
};

}  // namespace davsim::isa
