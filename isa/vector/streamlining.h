// Takes out of a vector function the steps that only pass bytes on, for the host's speed. UB ends up the same.
#pragma once

#include <span>
#include <vector>

#include "isa/vector/program.h"

namespace davsim::isa {

// An operand with this bit is the address in UB of its 256 bytes, and no value.
inline constexpr uint32_t kInUb = uint32_t{1} << 31;

// The steps' slots hold values. A constant is then made once, a whole register that is loaded is read where it lies,
// and one that is only stored is computed where it goes. `ub_bytes` must start at an address that suits a Register.
void streamline(std::span<const VectorInstruction> instructions, uint64_t ub_bytes, std::vector<VectorStep>& steps);

}  // namespace davsim::isa
