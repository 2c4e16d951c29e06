// The decoder of each family of instructions. encoding.h lists their operands.
#pragma once

#include <memory>

#include "isa/operands.h"
#include "isa/operation.h"

namespace davsim::isa {

using Decoded = std::unique_ptr<const Operation>;

// moves/bursts.cpp
Decoded decode_padded_load(Space to, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_store(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_block_load(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_fill(const Operands& operands);
Decoded decode_on_chip_copy(Path path, const Operands& operands);

// moves/nd_copy.cpp
Decoded decode_nd_copy(const Operands& operands, const SpecialRegisters& registers);

// ub/
Decoded decode_sort(const Operands& operands);
Decoded decode_merge(const Operands& operands);
Decoded decode_square_transpose(const Operands& operands);
Decoded decode_block_transpose(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_address_load(const Operands& operands, const SpecialRegisters& registers);
void set_addresses(const Operands& operands, SpecialRegisters& registers);

// moves/fractals.cpp
Decoded decode_to_nz(bool from_dn, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_fractal_load(const Operands& operands, const SpecialRegisters& registers);
Decoded decode_l0_load(Space to, const Operands& operands);
Decoded decode_square_load(const Operands& operands);
Decoded decode_scale_load(Space to, const Operands& operands);

// cube/
Decoded decode_img2col(Space to, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_mmad(const Operands& operands, Ctrl ctrl);
Decoded decode_fixpipe(Space to, const Operands& operands, const SpecialRegisters& registers);

}  // namespace davsim::isa
