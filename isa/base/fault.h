// What an instruction throws when it cannot be carried out.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace davsim::isa {

enum class FaultKind { OutOfBounds, Misaligned, IllegalInstruction, Unsupported, FlagMisuse, Deadlock, Runaway, Trap };

// The message speaks to the kernel's author. Whoever catches the fault adds the core, the pipe and the source line.
struct Fault : std::runtime_error {
    Fault(FaultKind fault_kind, const std::string& message) : std::runtime_error(message), kind(fault_kind) {}

    FaultKind kind;
    size_t instruction = 0;  // its position, if it is part of a vector function
};

}  // namespace davsim::isa
