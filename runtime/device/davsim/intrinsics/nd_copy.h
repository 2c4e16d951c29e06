// The copy from GM to UB that has five dimensions, and the registers that shape it.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace davsim {

template <uint32_t ElementBytes>
struct NdCopy {
    // Sizes and pads are in elements, from the innermost dimension out. The pads are those of the innermost.
    DAVSIM_INTRINSIC void operator()(__ubuf__ void* to, const __gm__ void* from, uint8_t /*sid*/, uint32_t size0,
                                     uint32_t size1, uint32_t size2, uint32_t size3, uint32_t size4, uint8_t left_pad,
                                     uint8_t right_pad, bool constant_pad, uint8_t l2_hint) const {
        issue(isa::ScalarOp::CopyNd, isa::NdCopyOperands{.ub = (uint64_t)to,
                                                         .gm = hinted(from, l2_hint),
                                                         .sizes = {size0, size1, size2, size3, size4},
                                                         .left_pad = left_pad,
                                                         .right_pad = right_pad,
                                                         .constant_pad = constant_pad,
                                                         .element_bytes = ElementBytes});
    }
};

}  // namespace davsim

inline constexpr davsim::NdCopy<1> nddma_out_to_ub_b8;
inline constexpr davsim::NdCopy<2> nddma_out_to_ub_b16;
inline constexpr davsim::NdCopy<4> nddma_out_to_ub_b32;

// In elements: the stride in UB is in bits 19:0, and the one in GM in bits 59:20.
DAVSIM_INTRINSIC void set_loop0_stride_nddma(uint64_t bits) { davsim::write(davsim::Special::NdLoop0Stride, bits); }
DAVSIM_INTRINSIC void set_loop1_stride_nddma(uint64_t bits) { davsim::write(davsim::Special::NdLoop1Stride, bits); }
DAVSIM_INTRINSIC void set_loop2_stride_nddma(uint64_t bits) { davsim::write(davsim::Special::NdLoop2Stride, bits); }
DAVSIM_INTRINSIC void set_loop3_stride_nddma(uint64_t bits) { davsim::write(davsim::Special::NdLoop3Stride, bits); }
DAVSIM_INTRINSIC void set_loop4_stride_nddma(uint64_t bits) { davsim::write(davsim::Special::NdLoop4Stride, bits); }

// A byte for the left pad and a byte for the right, for each of dimensions 1 to 4.
DAVSIM_INTRINSIC void set_pad_cnt_nddma(uint64_t bits) { davsim::write(davsim::Special::NdPadCounts, bits); }
DAVSIM_INTRINSIC void set_pad_val_nddma(uint64_t bits) { davsim::write(davsim::Special::NdPadValue, bits); }

// The copy has no cache here, and reads no memory of the host.
DAVSIM_INTRINSIC void nd_dma_dci() {}
DAVSIM_INTRINSIC void set_pcie_rd_ctrl(uint64_t /*bits*/) {}
