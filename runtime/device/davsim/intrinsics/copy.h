// Intrinsics that copy between GM, UB and L1, and the registers that shape their padding and loops.
#pragma once

#include <davsim/intrinsics/issue.h>

namespace davsim {

template <typename T>
inline constexpr uint32_t kElementBytes = sizeof(std::conditional_t<std::is_void_v<T>, uint8_t, T>);

DAVSIM_INTRINSIC constexpr uint64_t bit_field(uint64_t bits, int first, int width) {
    return bits >> first & ((uint64_t{1} << width) - 1);
}

// A 16-bit value goes in twice, so that every fill has a 32-bit pattern.
template <typename T>
DAVSIM_INTRINSIC void fill_l1(__cbuf__ void* to, uint64_t config, T value) {
    const uint64_t pattern = sizeof(T) == 2 ? bits_of(value) * 0x10001 : bits_of(value);
    issue(isa::ScalarOp::FillL1, isa::FillOperands{.l1 = (uint64_t)to,
                                                   .repeats = bit_field(config, 0, 16),
                                                   .blocks = bit_field(config, 16, 16),
                                                   .gap = bit_field(config, 32, 16),
                                                   .pattern = pattern});
}

}  // namespace davsim

// Between GM and UB. Strides are in bytes, from the start of one burst to the start of the next. Pads are in elements.
template <typename T>
DAVSIM_INTRINSIC void copy_gm_to_ubuf_align_v2(__ubuf__ T* to, const __gm__ void* from, uint8_t /*sid*/,
                                               uint32_t bursts, uint32_t burst_bytes, uint8_t left_pad,
                                               uint8_t right_pad, bool constant_pad, uint8_t l2_hint,
                                               uint64_t gm_stride, uint32_t ub_stride) {
    davsim::issue(davsim::isa::ScalarOp::CopyGmToUb,
                  davsim::isa::PaddedLoadOperands{.copy = {.chip = (uint64_t)to,
                                                           .gm = davsim::hinted(from, l2_hint),
                                                           .bursts = bursts,
                                                           .burst_bytes = burst_bytes,
                                                           .gm_stride = gm_stride,
                                                           .chip_stride = ub_stride},
                                                  .element_bytes = davsim::kElementBytes<T>,
                                                  .left_pad = left_pad,
                                                  .right_pad = right_pad,
                                                  .constant_pad = constant_pad});
}

// The destination may be const, as the address that a GlobalTensor gives is.
DAVSIM_INTRINSIC void copy_ubuf_to_gm_align_v2(const __gm__ void* to, const __ubuf__ void* from, uint8_t /*sid*/,
                                               uint32_t bursts, uint32_t burst_bytes, uint8_t l2_hint,
                                               uint64_t gm_stride, uint32_t ub_stride) {
    davsim::issue(davsim::isa::ScalarOp::CopyUbToGm, davsim::isa::BurstOperands{.chip = (uint64_t)from,
                                                                                .gm = davsim::hinted(to, l2_hint),
                                                                                .bursts = bursts,
                                                                                .burst_bytes = burst_bytes,
                                                                                .gm_stride = gm_stride,
                                                                                .chip_stride = ub_stride});
}

// The older forms, whose lengths and gaps are in 32-byte blocks.
DAVSIM_INTRINSIC void copy_gm_to_ubuf(__ubuf__ void* to, const __gm__ void* from, uint8_t sid, uint16_t bursts,
                                      uint16_t blocks, uint16_t from_gap, uint16_t to_gap) {
    constexpr uint32_t kBlock = davsim::isa::kBlockBytes;
    copy_gm_to_ubuf_align_v2(to, from, sid, bursts, blocks * kBlock, 0, 0, false, 0,
                             uint64_t{kBlock} * (blocks + from_gap), (blocks + to_gap) * kBlock);
}

DAVSIM_INTRINSIC void copy_ubuf_to_gm(const __gm__ void* to, const __ubuf__ void* from, uint8_t sid, uint16_t bursts,
                                      uint16_t blocks, uint16_t from_gap, uint16_t to_gap) {
    constexpr uint32_t kBlock = davsim::isa::kBlockBytes;
    copy_ubuf_to_gm_align_v2(to, from, sid, bursts, blocks * kBlock, 0, uint64_t{kBlock} * (blocks + to_gap),
                             (blocks + from_gap) * kBlock);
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

// On the chip. Lengths and gaps are in 32-byte blocks, and a gap runs from the end of one burst to the next.
DAVSIM_INTRINSIC void copy_ubuf_to_ubuf(__ubuf__ void* to, const __ubuf__ void* from, uint32_t bursts, uint32_t blocks,
                                        uint32_t from_gap, uint32_t to_gap) {
    davsim::issue(davsim::isa::ScalarOp::CopyUbToUb, davsim::isa::ChipCopyOperands{.to = (uint64_t)to,
                                                                                   .from = (uint64_t)from,
                                                                                   .bursts = bursts,
                                                                                   .length = blocks,
                                                                                   .from_gap = from_gap,
                                                                                   .to_gap = to_gap});
}

DAVSIM_INTRINSIC void copy_ubuf_to_ubuf(__ubuf__ void* to, const __ubuf__ void* from, uint8_t /*sid*/, uint32_t bursts,
                                        uint32_t blocks, uint32_t from_gap, uint32_t to_gap) {
    copy_ubuf_to_ubuf(to, from, bursts, blocks, from_gap, to_gap);
}

DAVSIM_INTRINSIC void copy_ubuf_to_cbuf(__cbuf__ void* to, const __ubuf__ void* from, uint8_t /*sid*/, uint32_t bursts,
                                        uint32_t blocks, uint32_t from_gap, uint32_t to_gap) {
    davsim::issue(davsim::isa::ScalarOp::CopyUbToL1, davsim::isa::ChipCopyOperands{.to = (uint64_t)to,
                                                                                   .from = (uint64_t)from,
                                                                                   .bursts = bursts,
                                                                                   .length = blocks,
                                                                                   .from_gap = from_gap,
                                                                                   .to_gap = to_gap});
}

DAVSIM_INTRINSIC void copy_cbuf_to_ubuf(__ubuf__ void* to, const __cbuf__ void* from, bool sub_block, uint32_t bursts,
                                        uint32_t blocks, uint32_t from_gap, uint32_t to_gap) {
    davsim::issue(davsim::isa::ScalarOp::CopyL1ToUb, davsim::isa::L1ToUbOperands{.copy = {.to = (uint64_t)to,
                                                                                          .from = (uint64_t)from,
                                                                                          .bursts = bursts,
                                                                                          .length = blocks,
                                                                                          .from_gap = from_gap,
                                                                                          .to_gap = to_gap},
                                                                                 .sub_block = sub_block});
}

// From GM to L1, with the operands of copy_gm_to_ubuf_align_v2.
template <typename T>
DAVSIM_INTRINSIC void copy_gm_to_cbuf_align_v2(__cbuf__ T* to, const __gm__ void* from, uint8_t /*sid*/,
                                               uint32_t bursts, uint32_t burst_bytes, uint8_t left_pad,
                                               uint8_t right_pad, bool constant_pad, uint8_t l2_hint,
                                               uint64_t gm_stride, uint32_t l1_stride) {
    davsim::issue(davsim::isa::ScalarOp::CopyGmToL1,
                  davsim::isa::PaddedLoadOperands{.copy = {.chip = (uint64_t)to,
                                                           .gm = davsim::hinted(from, l2_hint),
                                                           .bursts = bursts,
                                                           .burst_bytes = burst_bytes,
                                                           .gm_stride = gm_stride,
                                                           .chip_stride = l1_stride},
                                                  .element_bytes = davsim::kElementBytes<T>,
                                                  .left_pad = left_pad,
                                                  .right_pad = right_pad,
                                                  .constant_pad = constant_pad});
}

// The length and the strides are in blocks.
DAVSIM_INTRINSIC void copy_gm_to_cbuf_v2(__cbuf__ void* to, const __gm__ void* from, uint8_t /*sid*/, uint32_t bursts,
                                         uint32_t blocks, uint8_t padding_mode, uint8_t l2_hint, uint64_t gm_stride,
                                         uint32_t l1_stride) {
    davsim::issue(davsim::isa::ScalarOp::CopyBlocksGmToL1,
                  davsim::isa::BlockLoadOperands{.l1 = (uint64_t)to,
                                                 .gm = davsim::hinted(from, l2_hint),
                                                 .bursts = bursts,
                                                 .burst_blocks = blocks,
                                                 .gm_stride = gm_stride,
                                                 .l1_stride = l1_stride,
                                                 .padding_mode = padding_mode});
}

// GM strides are in bytes. set_mte2_nz_para gives the number of matrices and their strides in L1.
template <typename T>
DAVSIM_INTRINSIC void copy_gm_to_cbuf_multi_nd2nz(__cbuf__ T* to, const __gm__ void* from, uint8_t /*sid*/,
                                                  uint64_t row_stride, uint8_t l2_hint, uint32_t rows, uint32_t columns,
                                                  uint64_t matrix_stride, bool small_c0) {
    davsim::issue(davsim::isa::ScalarOp::CopyNdToNz,
                  davsim::isa::ToNzOperands{.l1 = (uint64_t)to,
                                            .gm = davsim::hinted(from, l2_hint),
                                            .rows = rows,
                                            .columns = columns,
                                            .line_stride = row_stride,
                                            .matrix_stride = matrix_stride,
                                            .element_bytes = davsim::kElementBytes<T>,
                                            .small_c0 = small_c0});
}

template <typename T>
DAVSIM_INTRINSIC void copy_gm_to_cbuf_multi_dn2nz(__cbuf__ T* to, const __gm__ void* from, uint8_t /*sid*/,
                                                  uint64_t column_stride, uint8_t l2_hint, uint32_t rows,
                                                  uint32_t columns, uint64_t matrix_stride, bool small_c0) {
    davsim::issue(davsim::isa::ScalarOp::CopyDnToNz,
                  davsim::isa::ToNzOperands{.l1 = (uint64_t)to,
                                            .gm = davsim::hinted(from, l2_hint),
                                            .rows = rows,
                                            .columns = columns,
                                            .line_stride = column_stride,
                                            .matrix_stride = matrix_stride,
                                            .element_bytes = davsim::kElementBytes<T>,
                                            .small_c0 = small_c0});
}

// Everything counts fractals. set_mte2_src_para gives the stride in GM.
DAVSIM_INTRINSIC void load_gm_to_cbuf_2dv2(__cbuf__ void* to, const __gm__ void* from, uint32_t m_start,
                                           uint32_t k_start, uint32_t l1_stride, uint32_t m_step, uint32_t k_step,
                                           uint8_t /*sid*/, uint8_t decompression, uint8_t l2_hint) {
    davsim::issue(davsim::isa::ScalarOp::LoadFractalsToL1,
                  davsim::isa::FractalLoadOperands{.l1 = (uint64_t)to,
                                                   .gm = davsim::hinted(from, l2_hint),
                                                   .m_start = m_start,
                                                   .k_start = k_start,
                                                   .m_step = m_step,
                                                   .k_step = k_step,
                                                   .l1_stride = l1_stride,
                                                   .decompression = decompression});
}

template <typename... Operands>
DAVSIM_INTRINSIC void load_gm_to_cbuf_2dv2_s4(Operands... operands) {
    load_gm_to_cbuf_2dv2(operands...);
}

// `config` holds the repeats, the blocks in each and the gap between them, 16 bits apiece from bit 0.
template <typename T>
DAVSIM_INTRINSIC void create_cbuf_matrix(__cbuf__ void* to, uint64_t config, T value) {
    if constexpr (std::is_integral_v<T>) {
        davsim::fill_l1(to, config, static_cast<std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>(value));
    } else {
        davsim::fill_l1(to, config, static_cast<half>(value));
    }
}
DAVSIM_INTRINSIC void create_cbuf_matrix_bf16(__cbuf__ void* to, uint64_t config, bfloat16_t value) {
    davsim::fill_l1(to, config, value);
}
DAVSIM_INTRINSIC void create_cbuf_matrix_h(__cbuf__ void* to, uint64_t config, half value) {
    davsim::fill_l1(to, config, value);
}
DAVSIM_INTRINSIC void create_cbuf_matrix_ui(__cbuf__ void* to, uint64_t config, uint32_t value) {
    davsim::fill_l1(to, config, value);
}

DAVSIM_INTRINSIC void set_pad_val_outtol1(uint64_t bits) { davsim::write(davsim::Special::L1PadValue, bits); }
DAVSIM_INTRINSIC void set_loop_size_outtol1(uint64_t bits) { davsim::write(davsim::Special::L1LoopSize, bits); }
DAVSIM_INTRINSIC void set_loop1_stride_outtol1(uint64_t bits) { davsim::write(davsim::Special::L1Loop1Stride, bits); }
DAVSIM_INTRINSIC void set_loop2_stride_outtol1(uint64_t bits) { davsim::write(davsim::Special::L1Loop2Stride, bits); }
DAVSIM_INTRINSIC void set_mte2_nz_para(uint64_t bits) { davsim::write(davsim::Special::NzLayout, bits); }
DAVSIM_INTRINSIC void set_mte2_src_para(uint64_t bits) { davsim::write(davsim::Special::FractalStride, bits); }

// The padding modes of copy_gm_to_cbuf_v2.
enum pad_t : int { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace __cce_scalar {
using ::copy_ubuf_to_ubuf;
}
