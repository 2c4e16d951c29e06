// The decoders of copies, fills and loads.
#pragma once

#include "isa/operation/operands.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

// bursts.cpp
Decoded decode_padded_load(Space to, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_store(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_block_load(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_fill(const Operands& operands);
Decoded decode_on_chip_copy(Path path, const Operands& operands);

// nd_copy.cpp
Decoded decode_nd_copy(const Operands& operands, const SpecialRegisters& registers);

// fractals.cpp
Decoded decode_to_nz(bool from_dn, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_fractal_load(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_l0_load(Space to, const Operands& operands);
Decoded decode_square_load(const Operands& operands);
Decoded decode_scale_load(Space to, const Operands& operands);

}  // namespace davsim::isa
