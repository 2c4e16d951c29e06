// The decoders of sorts, merges and transposes in UB, and of the address registers.
#pragma once

#include "isa/operation/operands.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

Decoded decode_sort(const Operands& operands);
Decoded decode_merge(const Operands& operands);
Decoded decode_square_transpose(const Operands& operands);
Decoded decode_block_transpose(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_address_load(const Operands& operands, const SpecialRegisters& registers);
void set_addresses(const Operands& operands, SpecialRegisters& registers);

}  // namespace davsim::isa
