// The decoders of img2col, Mmad and Fixpipe.
#pragma once

#include "isa/operation/operands.h"
#include "isa/operation/operation.h"

namespace davsim::isa {

Decoded decode_img2col(Space to, const Operands& operands, const SpecialRegisters& registers);
Decoded decode_mmad(const Operands& operands, Ctrl ctrl);
Decoded decode_fixpipe(Space to, const Operands& operands, const SpecialRegisters& registers);

}  // namespace davsim::isa
