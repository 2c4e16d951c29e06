// Carries VectorMarks forwards, through the flows of one instruction after another.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "isa/vector/program.h"
#include "model/observers/tracing/flow_shapes.h"

namespace davsim::model {

struct VectorMarks;

// For A, B, C, Mask, Result and SecondResult.
inline uint32_t slot_of(const isa::Slots& slots, isa::Port port) {
    return std::array{
        slots.a, slots.b, slots.c, slots.mask, slots.result, slots.second_result}[static_cast<size_t>(port)];
}

inline constexpr std::array kOperandPorts = {isa::Port::A, isa::Port::B, isa::Port::C, isa::Port::Mask};

using RegisterMarks = std::array<uint8_t, isa::kRegisterBytes>;

class MarkCarrier {
public:
    struct Instruction {
        uint32_t index;
        isa::Slots slots;
        std::span<const isa::Flow> flows;
        uint32_t base;
        isa::Ports steering;
        const isa::Call* call = nullptr;  // null once its values are gone
    };

    explicit MarkCarrier(const VectorMarks& marks) : marks_(&marks) {}

    // Clears the marks of all that the instruction writes. If it may read any, `carry` must follow.
    bool clear_results(const FlowShape& shape, uint32_t base, const isa::Slots& slots);
    void carry(const Instruction& instruction);

private:
    // Of the bytes of this operand that make no difference, since another, which has no mark there, absorbs them.
    void clear_absorbed(RegisterMarks& marks, isa::Port port, const isa::Call& call, const isa::Slots& slots) const;
    void check_steering(const Instruction& instruction) const;

    const VectorMarks* marks_;
    // By slot. The marks of a register count only while its flag is set, so most are never touched.
    std::vector<uint8_t> is_marked_{1};
    std::vector<RegisterMarks> registers_;
};

}  // namespace davsim::model
