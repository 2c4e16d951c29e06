#include "isa/decode.h"

#include "isa/cube/decoders.h"
#include "isa/moves/decoders.h"
#include "isa/ub/decoders.h"

namespace davsim::isa {

Decoded decode(ScalarOp op, std::span<const uint64_t> operands, const SpecialRegisters& registers) {
    using enum ScalarOp;
    const Operands copy("the copy", operands), load("the load", operands), fixpipe("the Fixpipe", operands);
    switch (op) {
        case CopyGmToUb: return decode_padded_load(Space::UB, copy, registers);
        case CopyGmToL1: return decode_padded_load(Space::L1, copy, registers);
        case CopyUbToGm: return decode_store(copy, registers);
        case CopyNd: return decode_nd_copy({"the N-D copy", operands}, registers);
        case SortGroups: return decode_sort({"the sort", operands});
        case MergeLists: return decode_merge({"the merge", operands});
        case TransposeSquare: return decode_square_transpose({"the transpose", operands});
        case TransposeBlocks: return decode_block_transpose({"the transpose", operands}, registers);
        case LoadAddresses: return decode_address_load({"ldva", operands}, registers);
        case CopyBlocksGmToL1: return decode_block_load(copy, registers);
        case CopyNdToNz: return decode_to_nz(false, copy, registers);
        case CopyDnToNz: return decode_to_nz(true, copy, registers);
        case LoadFractalsToL1: return decode_fractal_load(load, registers);
        case FillL1: return decode_fill({"the fill", operands});
        case CopyUbToUb: return decode_on_chip_copy(Path::UbToUb, copy);
        case CopyUbToL1: return decode_on_chip_copy(Path::UbToL1, copy);
        case CopyL1ToUb: return decode_on_chip_copy(Path::L1ToUb, copy);
        case CopyL1ToBiasTable: return decode_on_chip_copy(Path::L1ToBiasTable, copy);
        case CopyL1ToFixpipeBuffer: return decode_on_chip_copy(Path::L1ToFixpipeBuffer, copy);
        case LoadL0A: return decode_l0_load(Space::L0A, load);
        case LoadL0B: return decode_l0_load(Space::L0B, load);
        case LoadL0BSquares: return decode_square_load(load);
        case LoadL0AScales: return decode_scale_load(Space::L0AScales, load);
        case LoadL0BScales: return decode_scale_load(Space::L0BScales, load);
        case Img2colToL0A: return decode_img2col(Space::L0A, {"img2col", operands}, registers);
        case Img2colToL0B: return decode_img2col(Space::L0B, {"img2col", operands}, registers);
        case Mmad: return decode_mmad({"the Mmad", operands}, registers.ctrl());
        case FixpipeToGm: return decode_fixpipe(Space::GM, fixpipe, registers);
        case FixpipeToL1: return decode_fixpipe(Space::L1, fixpipe, registers);
        case FixpipeToUb: return decode_fixpipe(Space::UB, fixpipe, registers);
        default: return nullptr;
    }
}

}  // namespace davsim::isa
