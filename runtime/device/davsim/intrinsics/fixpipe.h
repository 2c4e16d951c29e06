// Intrinsics that take results out of L0C, and the registers and parameters that they read.
#pragma once

#include <davsim/intrinsics/cube.h>
#include <davsim/intrinsics/issue.h>

using namespace davsim::isa::quant_modes;

enum QuantMode_post : int {
    NoConv,
    VQS162B8_POST,
    QS162B8_POST,
    VQF162B8_POST,
    QF162B8_POST,
    VQS162S4_POST,
    QS162S4_POST,
    VQF162S4_POST,
    QF162S4_POST,
    VQS162S16_POST,
    QS162S16_POST,
    VQF162S16_POST,
    QF162S16_POST
};

namespace davsim {

// What the three intrinsics spell differently.
struct FixpipeRoute {
    isa::ScalarOp op;
    uint64_t to, from;
    isa::Type to_type, from_type;
    uint8_t dual_destination = 0;
    bool sub_block = false;
};

// The source stride counts rows of 16 elements, and the destination stride elements. Modes are integers or enums.
template <typename Clip, typename Mode, typename Relu, typename PostMode>
DAVSIM_INTRINSIC void fixpipe(const FixpipeRoute& route, uint32_t n, uint32_t m, uint32_t to_stride,
                              uint32_t from_stride, Clip clip_relu, uint8_t unit_flag, Mode mode, Relu relu,
                              bool channel_split, bool to_nd, PostMode post_mode, uint8_t post_relu,
                              bool post_clip_relu, bool loop_enhance, uint8_t elementwise, bool elementwise_dequantize,
                              bool loop_merge, bool pad_c0, bool winograd, bool broadcast, bool to_dn) {
    const uint64_t second_stage = static_cast<uint64_t>(post_mode) | post_relu | post_clip_relu | loop_enhance |
                                  elementwise | elementwise_dequantize | loop_merge | pad_c0 | winograd | broadcast;
    issue(route.op, isa::FixpipeOperands{.to = route.to,
                                         .from = route.from,
                                         .n = n,
                                         .m = m,
                                         .to_stride = to_stride,
                                         .from_stride = from_stride,
                                         .to_type = (uint64_t)route.to_type,
                                         .from_type = (uint64_t)route.from_type,
                                         .mode = (uint64_t)mode,
                                         .relu = (uint64_t)relu,
                                         .clip_relu = (uint64_t)clip_relu,
                                         .unit_flag = unit_flag,
                                         .channel_split = channel_split,
                                         .to_nd = to_nd,
                                         .to_dn = to_dn,
                                         .second_stage = second_stage,
                                         .dual = route.dual_destination,
                                         .sub_block = route.sub_block});
}

}  // namespace davsim

// `stages` are the operands of davsim::fixpipe from `clip_relu` on.
template <typename To, typename From, typename... Stages>
DAVSIM_INTRINSIC void copy_matrix_cc_to_gm(__gm__ To* to, __cc__ From* from, uint8_t /*sid*/, uint32_t n, uint32_t m,
                                           uint32_t to_stride, uint32_t from_stride, uint8_t l2_hint,
                                           Stages... stages) {
    davsim::fixpipe({davsim::isa::ScalarOp::FixpipeToGm, davsim::hinted(to, l2_hint), (uint64_t)from,
                     davsim::pointee_type<To>(), davsim::pointee_type<From>()},
                    n, m, to_stride, from_stride, stages...);
}

template <typename To, typename From, typename... Stages>
DAVSIM_INTRINSIC void copy_matrix_cc_to_cbuf(__cbuf__ To* to, __cc__ From* from, uint8_t /*sid*/, uint32_t n,
                                             uint32_t m, uint32_t to_stride, uint32_t from_stride, uint8_t /*l2_hint*/,
                                             Stages... stages) {
    davsim::fixpipe({davsim::isa::ScalarOp::FixpipeToL1, (uint64_t)to, (uint64_t)from, davsim::pointee_type<To>(),
                     davsim::pointee_type<From>()},
                    n, m, to_stride, from_stride, stages...);
}

template <typename To, typename From, typename... Stages>
DAVSIM_INTRINSIC void copy_matrix_cc_to_ub(__ubuf__ To* to, __cc__ From* from, uint8_t /*sid*/, uint32_t n, uint32_t m,
                                           uint32_t to_stride, uint32_t from_stride, uint8_t dual_destination,
                                           bool sub_block, Stages... stages) {
    davsim::fixpipe({davsim::isa::ScalarOp::FixpipeToUb, (uint64_t)to, (uint64_t)from, davsim::pointee_type<To>(),
                     davsim::pointee_type<From>(), dual_destination, sub_block},
                    n, m, to_stride, from_stride, stages...);
}

// The same three, for 4-bit output.
template <typename... Operands>
DAVSIM_INTRINSIC void copy_matrix_cc_to_gm_s4(const __gm__ void* to, Operands... operands) {
    copy_matrix_cc_to_gm((__gm__ int4x2_t*)to, operands...);
}
template <typename... Operands>
DAVSIM_INTRINSIC void copy_matrix_cc_to_cbuf_s4(__cbuf__ void* to, Operands... operands) {
    copy_matrix_cc_to_cbuf((__cbuf__ int4x2_t*)to, operands...);
}
template <typename... Operands>
DAVSIM_INTRINSIC void copy_matrix_cc_to_ub_s4(__ubuf__ void* to, Operands... operands) {
    copy_matrix_cc_to_ub((__ubuf__ int4x2_t*)to, operands...);
}

// The fields packed as the instruction holds them.
template <typename To, typename From>
DAVSIM_INTRINSIC void copy_matrix_cc_to_gm(__gm__ To* to, __cc__ From* from, uint64_t sizes, uint64_t options) {
    using davsim::bit_field;
    const uint64_t mode = bit_field(options, 29, 1) << 5 | bit_field(options, 34, 5);
    const uint64_t second_stage = bit_field(options, 44, 18) | bit_field(options, 63, 1);
    davsim::issue(davsim::isa::ScalarOp::FixpipeToGm,
                  davsim::isa::FixpipeOperands{.to = (uint64_t)to,
                                               .from = (uint64_t)from,
                                               .n = bit_field(sizes, 4, 12),
                                               .m = bit_field(sizes, 16, 16),
                                               .to_stride = bit_field(sizes, 32, 32),
                                               .from_stride = bit_field(options, 0, 16),
                                               .to_type = (uint64_t)davsim::pointee_type<To>(),
                                               .from_type = (uint64_t)davsim::pointee_type<From>(),
                                               .mode = mode,
                                               .relu = bit_field(options, 39, 3),
                                               .clip_relu = bit_field(options, 30, 2),
                                               .unit_flag = bit_field(options, 32, 2),
                                               .channel_split = bit_field(options, 42, 1),
                                               .to_nd = bit_field(options, 43, 1),
                                               .to_dn = bit_field(options, 62, 1),
                                               .second_stage = second_stage,
                                               .dual = 0,
                                               .sub_block = 0});
}

// The length and `to_gap` count 64 bytes, and `from_gap` 32.
DAVSIM_INTRINSIC void copy_cbuf_to_fbuf(__fbuf__ void* to, const __cbuf__ void* from, uint32_t bursts, uint32_t length,
                                        uint32_t from_gap, uint32_t to_gap) {
    davsim::issue(davsim::isa::ScalarOp::CopyL1ToFixpipeBuffer, davsim::isa::ChipCopyOperands{.to = (uint64_t)to,
                                                                                              .from = (uint64_t)from,
                                                                                              .bursts = bursts,
                                                                                              .length = length,
                                                                                              .from_gap = from_gap,
                                                                                              .to_gap = to_gap});
}

DAVSIM_INTRINSIC void set_loop3_para(uint64_t bits) { davsim::write(davsim::Special::FixpipeLoop, bits); }
// The previous chip's name, which the vendor's PTO also uses on this one. Inferred from their equal fields.
DAVSIM_INTRINSIC void set_nd_para(uint64_t bits) { set_loop3_para(bits); }
DAVSIM_INTRINSIC void set_channel_para(uint64_t bits) { davsim::write(davsim::Special::FixpipeChannel, bits); }
DAVSIM_INTRINSIC void set_fpc(uint64_t bits) { davsim::write(davsim::Special::FixpipeConfig, bits); }
DAVSIM_INTRINSIC void set_quant_pre(uint64_t bits) { davsim::write(davsim::Special::QuantPre, bits); }
DAVSIM_INTRINSIC void set_quant_post(uint64_t bits) { davsim::write(davsim::Special::QuantPost, bits); }
DAVSIM_INTRINSIC void set_fix_clip_relu(uint64_t bits) { davsim::write(davsim::Special::ClipRelu, bits); }
DAVSIM_INTRINSIC void set_relu_alpha(uint64_t bits) { davsim::write(davsim::Special::ReluAlpha, bits); }
DAVSIM_INTRINSIC void set_lrelu_alpha(float alpha) { set_relu_alpha(davsim::bits_of(alpha)); }
