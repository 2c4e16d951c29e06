// Intrinsics that load the cube's operands from L1, and multiply them.
#pragma once

#include <davsim/intrinsics/copy.h>
#include <davsim/intrinsics/issue.h>

// Libraries pass these as numbers too. `dec` stays out of the global scope, because it would clash with std::dec.
namespace davsim::address_modes {
enum addr_cal_mode_t { inc, dec };
}
using addr_cal_mode_t = davsim::address_modes::addr_cal_mode_t;
inline constexpr addr_cal_mode_t inc = addr_cal_mode_t::inc;

enum unit_flag_t : int { UFMode0, UFMode2 = 2, UFMode3 };

namespace davsim {

// None for void.
template <typename T>
constexpr isa::Type pointee_type() {
    if constexpr (std::is_void_v<T>) {
        return isa::Type::None;
    } else {
        return type_of<std::remove_cv_t<T>>();
    }
}

// m counts 16 rows, k counts 32 bytes of a row, and the strides count the fractals from one k to the next.
DAVSIM_INTRINSIC void load_l0(isa::ScalarOp op, uint32_t element_bits, uint64_t to, const __cbuf__ void* from,
                              uint32_t m_start, uint32_t k_start, uint32_t m_step, uint32_t k_step, int32_t from_stride,
                              uint32_t to_stride, bool transpose) {
    issue(op, isa::L0LoadOperands{.l0 = to,
                                  .l1 = (uint64_t)from,
                                  .m_start = m_start,
                                  .k_start = k_start,
                                  .m_step = m_step,
                                  .k_step = k_step,
                                  .l1_stride = (uint64_t)from_stride,
                                  .l0_stride = to_stride,
                                  .transpose = transpose,
                                  .element_bits = element_bits});
}

// The same, with the fields packed as the instruction holds them.
DAVSIM_INTRINSIC void load_l0(isa::ScalarOp op, uint32_t element_bits, uint64_t to, const __cbuf__ void* from,
                              uint64_t window, uint64_t strides, bool transpose) {
    load_l0(op, element_bits, to, from, bit_field(window, 0, 16), bit_field(window, 16, 16), bit_field(window, 32, 8),
            bit_field(window, 40, 8), static_cast<int16_t>(strides), bit_field(strides, 16, 16), transpose);
}

template <typename Direction>
DAVSIM_INTRINSIC void load_squares(uint32_t element_bits, __cb__ void* to, const __cbuf__ void* from, uint32_t first,
                                   uint32_t repeats, uint32_t from_stride, uint32_t to_gap, Direction direction,
                                   uint32_t to_fractal_gap, uint32_t from_fractal_gap) {
    issue(isa::ScalarOp::LoadL0BSquares, isa::SquareLoadOperands{.l0 = (uint64_t)to,
                                                                 .l1 = (uint64_t)from,
                                                                 .first = first,
                                                                 .repeats = repeats,
                                                                 .l1_stride = from_stride,
                                                                 .l0_gap = to_gap,
                                                                 .backwards = (uint64_t)direction,
                                                                 .l1_inner_gap = from_fractal_gap,
                                                                 .l0_inner_gap = to_fractal_gap,
                                                                 .element_bits = element_bits});
}

// The bias table's address rides in the upper half of `c`.
template <typename C, typename A, typename B>
DAVSIM_INTRINSIC void multiply(bool mx, __cc__ C* c, __ca__ A* a, __cb__ B* b, uint32_t m, uint32_t k, uint32_t n,
                               uint8_t unit_flag, bool no_gemv, bool from_bias, bool from_zero) {
    issue(isa::ScalarOp::Mmad, isa::MmadOperands{.c = (uint64_t)c,
                                                 .a = (uint64_t)a,
                                                 .b = (uint64_t)b,
                                                 .m = m,
                                                 .k = k,
                                                 .n = n,
                                                 .unit_flag = unit_flag,
                                                 .no_gemv = no_gemv,
                                                 .from_bias = from_bias,
                                                 .from_zero = from_zero,
                                                 .c_type = (uint64_t)pointee_type<C>(),
                                                 .a_type = (uint64_t)pointee_type<A>(),
                                                 .b_type = (uint64_t)pointee_type<B>(),
                                                 .mx = mx});
}

template <typename C, typename A, typename B>
DAVSIM_INTRINSIC void multiply(bool mx, __cc__ C* c, __ca__ A* a, __cb__ B* b, uint64_t bias, uint32_t m, uint32_t k,
                               uint32_t n, uint8_t unit_flag, bool no_gemv, bool from_bias, bool from_zero) {
    multiply(mx, (__cc__ C*)((uint64_t)c | bias << 32), a, b, m, k, n, unit_flag, no_gemv, from_bias, from_zero);
}

template <typename C, typename A, typename B>
DAVSIM_INTRINSIC void multiply(bool mx, __cc__ C* c, __ca__ A* a, __cb__ B* b, uint64_t config) {
    multiply(mx, c, a, b, bit_field(config, 0, 12), bit_field(config, 12, 12), bit_field(config, 24, 12),
             bit_field(config, 55, 2), bit_field(config, 61, 1), bit_field(config, 62, 1), bit_field(config, 63, 1));
}

}  // namespace davsim

// After `to`, these take the operands of either davsim::load_l0. The _s4 forms move 4-bit elements.
template <typename T, typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_ca(__ca__ T* to, Operands... operands) {
    davsim::load_l0(davsim::isa::ScalarOp::LoadL0A, 8 * davsim::kElementBytes<T>, (uint64_t)to, operands...);
}
template <typename T, typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_cb(__cb__ T* to, Operands... operands) {
    davsim::load_l0(davsim::isa::ScalarOp::LoadL0B, 8 * davsim::kElementBytes<T>, (uint64_t)to, operands...);
}
template <typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_ca_s4(__ca__ void* to, Operands... operands) {
    davsim::load_l0(davsim::isa::ScalarOp::LoadL0A, 4, (uint64_t)to, operands...);
}
template <typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_cb_s4(__cb__ void* to, Operands... operands) {
    davsim::load_l0(davsim::isa::ScalarOp::LoadL0B, 4, (uint64_t)to, operands...);
}

// After `to`, these take the operands of davsim::load_squares.
template <typename T, typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_cb_transpose(__cb__ T* to, Operands... operands) {
    davsim::load_squares(8 * davsim::kElementBytes<T>, to, operands...);
}
template <typename... Operands>
DAVSIM_INTRINSIC void load_cbuf_to_cb_transpose_s4(__cb__ void* to, Operands... operands) {
    davsim::load_squares(4, to, operands...);
}

// `to` is the operand's address in L0, divided by 16. x counts 16 rows, y counts pairs of scales, and the strides count
// the 32-byte blocks from one x to the next.
DAVSIM_INTRINSIC void load_cbuf_to_ca_mx(uint64_t to, const __cbuf__ void* from, uint32_t x_start, uint32_t y_start,
                                         uint32_t x_step, uint32_t y_step, int32_t from_stride, uint32_t to_stride) {
    davsim::issue(davsim::isa::ScalarOp::LoadL0AScales,
                  davsim::isa::ScaleLoadOperands{.scales = to,
                                                 .l1 = (uint64_t)from,
                                                 .x_start = x_start,
                                                 .y_start = y_start,
                                                 .x_step = x_step,
                                                 .y_step = y_step,
                                                 .l1_stride = (uint64_t)from_stride,
                                                 .scale_stride = to_stride});
}
DAVSIM_INTRINSIC void load_cbuf_to_cb_mx(uint64_t to, const __cbuf__ void* from, uint32_t x_start, uint32_t y_start,
                                         uint32_t x_step, uint32_t y_step, int32_t from_stride, uint32_t to_stride) {
    davsim::issue(davsim::isa::ScalarOp::LoadL0BScales,
                  davsim::isa::ScaleLoadOperands{.scales = to,
                                                 .l1 = (uint64_t)from,
                                                 .x_start = x_start,
                                                 .y_start = y_start,
                                                 .x_step = x_step,
                                                 .y_step = y_step,
                                                 .l1_stride = (uint64_t)from_stride,
                                                 .scale_stride = to_stride});
}

// The length and the gaps are in blocks. bf16 always becomes f32, and f16 does with `convert`.
template <typename T>
DAVSIM_INTRINSIC void copy_cbuf_to_bt(uint64_t to, __cbuf__ T* from, bool convert, uint32_t bursts, uint32_t blocks,
                                      uint32_t from_gap, uint32_t to_gap) {
    davsim::issue(davsim::isa::ScalarOp::CopyL1ToBiasTable,
                  davsim::isa::BiasCopyOperands{.copy = {.to = to,
                                                         .from = (uint64_t)from,
                                                         .bursts = bursts,
                                                         .length = blocks,
                                                         .from_gap = from_gap,
                                                         .to_gap = to_gap},
                                                .from_type = (uint64_t)davsim::pointee_type<T>(),
                                                .convert = convert});
}

// After `c`, `a` and `b`, these take the operands of any davsim::multiply.
template <typename C, typename A, typename B, typename... Operands>
DAVSIM_INTRINSIC void mad(__cc__ C* c, __ca__ A* a, __cb__ B* b, Operands... operands) {
    davsim::multiply(false, c, a, b, operands...);
}
template <typename C, typename A, typename B, typename... Operands>
DAVSIM_INTRINSIC void mad_mx(__cc__ C* c, __ca__ A* a, __cb__ B* b, Operands... operands) {
    davsim::multiply(true, c, a, b, operands...);
}
