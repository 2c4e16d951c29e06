// Executes vector functions, either whole or one instruction at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "davsim/encoding.h"
#include "isa/base/ctrl.h"
#include "isa/vector/semantics/call.h"
#include "isa/vector/table/table.h"

namespace davsim::isa {

// Null for a marker, a barrier, and a form that does not exist.
Semantics semantics_of(const VectorInstruction& instruction);

// Where an instruction's registers are kept. A slot may be given to another value after its last use.
struct Slots {
    // No instruction writes this slot, so it stands for every register that is unwritten, unread or absent.
    static constexpr uint32_t kZero = 0;

    uint32_t result, second_result, a, b, c, mask;
};

struct VectorStep {
    Semantics semantics;
    uint32_t instruction;
    Slots slots;
};

// Sees the instructions of one run of one function, in order, apart from the markers.
class VectorWatcher {
public:
    virtual ~VectorWatcher() = default;

    // The instruction has taken effect, and its operands are still as they were.
    virtual void executed(uint32_t index, const Call& call, const Slots& slots) = 0;
    virtual void barrier(Barrier barrier) = 0;
};

// Scratch space for VectorProgram::run. It grows on demand, and only `squeeze` carries over from one run to the next.
class RegisterFile {
public:
    SqueezeRegisters squeeze;

private:
    friend class VectorProgram;
    std::vector<Register> registers_;
};

// One whole recorded vector function, prepared once to be run many times. Faults have `instruction` set.
class VectorProgram {
public:
    // Throws Fault for an instruction that is unsupported or illegal.
    explicit VectorProgram(std::vector<VectorInstruction> instructions);

    std::span<const VectorInstruction> instructions() const { return instructions_; }
    std::span<const VectorStep> steps() const { return steps_; }
    uint32_t slot_count() const { return slot_count_; }

    // Throws Fault for an access that is misaligned or outside `ub`. Earlier instructions have then taken effect.
    // Several threads may run one program at once.
    void run(std::span<std::byte> ub, Ctrl ctrl, RegisterFile& file, VectorWatcher* watcher = nullptr) const;

private:
    struct Streamlined;

    // Null unless the program has run often enough to be worth it, and on a UB like this one.
    const Streamlined* streamlined_for(std::span<std::byte> ub) const;

    std::vector<VectorInstruction> instructions_;
    std::vector<VectorStep> steps_;
    uint32_t slot_count_ = 0;
    std::shared_ptr<Streamlined> streamlined_;
};

// Executes one vector function whose end is not known yet, so it keeps every value.
class VectorInterpreter {
public:
    // Takes every instruction of the function in order, markers too. Throws what VectorProgram does.
    void step(const VectorInstruction& instruction, std::span<std::byte> ub, Ctrl ctrl,
              VectorWatcher* watcher = nullptr);

    // Of a step so far, or zeros for kUnwritten.
    const Register& contents(Value value) const { return registers_[slots_.at(value)]; }

    SqueezeRegisters squeeze;

private:
    // Both are indexed by Value.
    std::vector<RegisterKind> kinds_{RegisterKind::None, RegisterKind::None};
    std::vector<uint32_t> slots_{0, 0};
    std::vector<Register> registers_{Register{}};
};

}  // namespace davsim::isa
