// Intrinsics that unfold a feature map from L1 into L0A or L0B, and the registers that describe it.
#pragma once

#include <davsim/intrinsics/copy.h>
#include <davsim/intrinsics/issue.h>

namespace davsim {

// Libraries pass shifted words, and rely on these types to cut out each field. `wide` and `tall` add 256 to the filter.
DAVSIM_INTRINSIC void img2col(isa::ScalarOp op, uint32_t element_bytes, uint64_t to, const __cbuf__ void* from,
                              uint16_t k, uint16_t m, uint16_t k_start, uint16_t m_start, uint8_t stride_w,
                              uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                              uint8_t dilation_h, bool wide, bool tall, bool transpose, bool second_set,
                              uint16_t channels) {
    issue(op, isa::Img2colOperands{.l0 = to,
                                   .l1 = (uint64_t)from,
                                   .k = k,
                                   .m = m,
                                   .k_start = k_start,
                                   .m_start = m_start,
                                   .stride_w = stride_w,
                                   .stride_h = stride_h,
                                   .filter_w = (uint64_t)(filter_w + 256 * wide),
                                   .filter_h = (uint64_t)(filter_h + 256 * tall),
                                   .dilation_w = dilation_w,
                                   .dilation_h = dilation_h,
                                   .transpose = transpose,
                                   .second_set = second_set,
                                   .channels = channels,
                                   .element_bytes = element_bytes});
}

// The same, with the fields packed as the instruction holds them.
DAVSIM_INTRINSIC void img2col(isa::ScalarOp op, uint32_t element_bytes, uint64_t to, const __cbuf__ void* from,
                              uint64_t window, uint64_t filter) {
    img2col(op, element_bytes, to, from, window, window >> 16, window >> 32, window >> 48, bit_field(filter, 0, 6),
            bit_field(filter, 6, 6), filter >> 12, filter >> 20, filter >> 28, filter >> 36, bit_field(filter, 44, 1),
            bit_field(filter, 45, 1), bit_field(filter, 46, 1), bit_field(filter, 47, 1), filter >> 48);
}

}  // namespace davsim

// After `to`, these take the operands of either davsim::img2col.
template <typename T, typename... Operands>
DAVSIM_INTRINSIC void img2colv2_cbuf_to_ca(__ca__ T* to, Operands... operands) {
    davsim::img2col(davsim::isa::ScalarOp::Img2colToL0A, davsim::kElementBytes<T>, (uint64_t)to, operands...);
}
template <typename T, typename... Operands>
DAVSIM_INTRINSIC void img2colv2_cbuf_to_cb(__cb__ T* to, Operands... operands) {
    davsim::img2col(davsim::isa::ScalarOp::Img2colToL0B, davsim::kElementBytes<T>, (uint64_t)to, operands...);
}

DAVSIM_INTRINSIC void set_fmatrix(uint64_t bits) { davsim::write(davsim::Special::FeatureMap, bits); }
DAVSIM_INTRINSIC void set_fmatrix_b(uint64_t bits) { davsim::write(davsim::Special::FeatureMapB, bits); }
DAVSIM_INTRINSIC void set_l3d_rpt(uint64_t bits) { davsim::write(davsim::Special::Img2colRepeat, bits); }
DAVSIM_INTRINSIC void set_l3d_rpt_b(uint64_t bits) { davsim::write(davsim::Special::Img2colRepeatB, bits); }
DAVSIM_INTRINSIC void set_padding(uint64_t bits) { davsim::write(davsim::Special::Padding, bits); }
DAVSIM_INTRINSIC void set_padding_b(uint64_t bits) { davsim::write(davsim::Special::PaddingB, bits); }
