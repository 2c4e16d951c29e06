// Turns an issued instruction into the operation that a pipe carries out.
#pragma once

#include <cstdint>
#include <span>

#include "davsim/encoding.h"
#include "isa/base/special_registers.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

// Null if `op` is not a copy, a load, an Mmad, a Fixpipe, a sort or a transpose. Throws Fault for operands that the
// instruction refuses.
Decoded decode(ScalarOp op, std::span<const uint64_t> operands, const SpecialRegisters& registers);

}  // namespace davsim::isa
