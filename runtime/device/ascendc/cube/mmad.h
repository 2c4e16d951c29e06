// Mmad and MmadMx: C = A * B, added to zero, to a bias row or to C.
#pragma once

#include <ascendc/tensor.h>

namespace AscendC {

struct MmadParams {
    MmadParams() = default;
    __aicore__ MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias,
                          bool from_zero)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}

    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false;  // start from the bias table, and not from C
    bool cmatrixInitVal = true;  // start from zero, whatever cmatrixSource says
    bool disableGemv = false;    // keep a single row of A in fractals
};

namespace detail {

template <typename T>
inline constexpr bool kIsFp8 = SupportType<T, fp8_e4m3fn_t, fp8_e5m2_t>();

template <bool Mx, typename C, typename A, typename B>
__aicore__ constexpr bool can_multiply() {
    if (std::is_same_v<C, int32_t>) return !Mx && std::is_same_v<A, int8_t> && std::is_same_v<B, int8_t>;
    if (!std::is_same_v<C, float>) return false;
    if (kIsFp8<A> && kIsFp8<B>) return true;
    return Mx ? kIsFp4<A> && kIsFp4<B> : std::is_same_v<A, B> && SupportType<A, half, bfloat16_t, float, hifloat8_t>();
}

template <bool Mx, typename C, typename A, typename B>
DAVSIM_INTRINSIC void multiply(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b, uint64_t bias,
                               bool from_bias, const MmadParams& params) {
    static_assert(can_multiply<Mx, C, A, B>(), "Mmad: the cube has no form for these element types");
    auto* result = (__cc__ C*)address_in(Hardware::L0C, c, "Mmad: the result");
    auto* left = (__ca__ A*)address_in(Hardware::L0A, a, "Mmad: the left matrix");
    auto* right = (__cb__ B*)address_in(Hardware::L0B, b, "Mmad: the right matrix");
    if constexpr (Mx) {
        mad_mx(result, left, right, bias, params.m, params.k, params.n, params.unitFlag, params.disableGemv, from_bias,
               params.cmatrixInitVal);
    } else {
        mad(result, left, right, bias, params.m, params.k, params.n, params.unitFlag, params.disableGemv, from_bias,
            params.cmatrixInitVal);
    }
}

template <typename C>
DAVSIM_INTRINSIC uint64_t bias_address(const LocalTensor<C>& bias) {
    return address_in(Hardware::BIAS, bias, "Mmad: the bias");
}

}  // namespace detail

template <typename C, typename A, typename B>
__aicore__ inline void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                            const MmadParams& params) {
    detail::multiply<false>(c, a, b, 0, params.cmatrixSource, params);
}

template <typename C, typename A, typename B, typename Bias>
__aicore__ inline void Mmad(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                            const LocalTensor<Bias>& bias, const MmadParams& params) {
    detail::multiply<false>(c, a, b, detail::bias_address<C>(bias), true, params);
}

// These scale each 32 elements along k by what LoadData has put beside the operands.
template <typename C, typename A, typename B>
__aicore__ inline void MmadMx(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                              const MmadParams& params) {
    detail::multiply<true>(c, a, b, 0, params.cmatrixSource, params);
}

template <typename C, typename A, typename B, typename Bias>
__aicore__ inline void MmadMx(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                              const LocalTensor<Bias>& bias, const MmadParams& params) {
    detail::multiply<true>(c, a, b, detail::bias_address<C>(bias), true, params);
}

}  // namespace AscendC
