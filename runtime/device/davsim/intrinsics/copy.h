// Intrinsics that copy between GM and UB, and the registers that shape their padding and loops.
#pragma once

#include <davsim/issue.h>

// Strides are in bytes, from the start of one burst to the start of the next. Pads are in elements.
template <typename T>
DAVSIM_INTRINSIC void copy_gm_to_ubuf_align_v2(__ubuf__ T* to, const __gm__ void* from, uint8_t /*sid*/,
                                               uint32_t bursts, uint32_t burst_bytes, uint8_t left_pad,
                                               uint8_t right_pad, bool constant_pad, uint8_t /*l2_hint*/,
                                               uint64_t gm_stride, uint32_t ub_stride) {
    constexpr size_t kElementBytes = sizeof(std::conditional_t<std::is_void_v<T>, uint8_t, T>);
    davsim::issue(davsim::isa::ScalarOp::CopyGmToUb, to, from, bursts, burst_bytes, gm_stride, ub_stride, kElementBytes,
                  left_pad, right_pad, constant_pad);
}

DAVSIM_INTRINSIC void copy_ubuf_to_gm_align_v2(__gm__ void* to, const __ubuf__ void* from, uint8_t /*sid*/,
                                               uint32_t bursts, uint32_t burst_bytes, uint8_t /*l2_hint*/,
                                               uint64_t gm_stride, uint32_t ub_stride) {
    davsim::issue(davsim::isa::ScalarOp::CopyUbToGm, from, to, bursts, burst_bytes, gm_stride, ub_stride);
}

DAVSIM_INTRINSIC void set_mov_pad_val(uint64_t bits) { davsim::write(davsim::Special::PadValue, bits); }
DAVSIM_INTRINSIC void set_pad_val_outtoub(uint64_t bits) { davsim::write(davsim::Special::PadValue, bits); }
DAVSIM_INTRINSIC void set_loop_size_outtoub(uint64_t bits) { davsim::write(davsim::Special::LoadLoopSize, bits); }
DAVSIM_INTRINSIC void set_loop1_stride_outtoub(uint64_t bits) { davsim::write(davsim::Special::LoadLoop1Stride, bits); }
DAVSIM_INTRINSIC void set_loop2_stride_outtoub(uint64_t bits) { davsim::write(davsim::Special::LoadLoop2Stride, bits); }
DAVSIM_INTRINSIC void set_loop_size_ubtoout(uint64_t bits) { davsim::write(davsim::Special::StoreLoopSize, bits); }
DAVSIM_INTRINSIC void set_loop1_stride_ubtoout(uint64_t bits) {
    davsim::write(davsim::Special::StoreLoop1Stride, bits);
}
DAVSIM_INTRINSIC void set_loop2_stride_ubtoout(uint64_t bits) {
    davsim::write(davsim::Special::StoreLoop2Stride, bits);
}
