// Element-wise calls on a tensor and a scalar. Each ends in a count, or in a mask, a number of repeats and strides.
#pragma once

#include <ascendc/vector/map.h>

namespace AscendC {

struct BinaryDefaultType {};

// If both sources are tensors, this says which one stands for its first element.
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

namespace detail {

template <bool SetMask, const BinaryConfig& Config, typename T, typename A, typename B, typename Repeats,
          typename Compute>
__aicore__ inline void with_scalar(const LocalTensor<T>& dst, const A& a, const B& b, Extent extent, Repeats repeats,
                                   const UnaryRepeatParams& strides, Compute compute) {
    static_assert(kIsLocalTensor<A> || kIsLocalTensor<B>, "one of the two sources must be a tensor");
    if ASCEND_IS_AIV {
        const Strided<T> to = strided(dst, strides.dstBlkStride, strides.dstRepStride);
        if constexpr (!kIsLocalTensor<A> || (kIsLocalTensor<B> && Config.scalarTensorIndex == 0)) {
            const Elements<T> elements(b, strides.srcBlkStride, strides.srcRepStride);
            map<T, SetMask>(extent, repeats, compute, to, uniform<T>(a), elements);
        } else {
            const Elements<T> elements(a, strides.srcBlkStride, strides.srcRepStride);
            map<T, SetMask>(extent, repeats, compute, to, elements, uniform<T>(b));
        }
    }
}

}  // namespace detail

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Adds(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Add(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Subs(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Sub(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Muls(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Mul(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Divs(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Div(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Maxs(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Max(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Mins(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Min(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Ands(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::And(operands...); });
}

template <typename = BinaryDefaultType, bool SetMask = true, const BinaryConfig& Config = DEFAULT_BINARY_CONFIG,
          typename T, typename A, typename B, typename Repeats = detail::CountForm>
__aicore__ inline void Ors(const LocalTensor<T>& dst, const A& a, const B& b, detail::Extent extent,
                           Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, Config>(dst, a, b, extent, repeats, strides,
                                         [](auto&... operands) { Reg::Or(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                 typename LocalTensor<T>::PrimType slope, detail::Extent extent, Repeats repeats = {},
                                 const UnaryRepeatParams& strides = {}) {
    detail::with_scalar<SetMask, DEFAULT_BINARY_CONFIG>(dst, src, slope, extent, repeats, strides,
                                                        [](auto&... operands) { Reg::Prelu(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t by,
                                 detail::Extent extent, Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides,
                           [by](auto& result, auto& x, auto& active) { Reg::ShiftLefts(result, x, by, active); });
}

// With `rounds`, a signed result gains the last bit that was shifted out.
template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t by,
                                  detail::Extent extent, Repeats repeats = {}, const UnaryRepeatParams& strides = {},
                                  bool rounds = false) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [by, rounds](auto& result, auto& x, auto& active) {
        Reg::ShiftRights(result, x, by, active);
        if (!rounds || !std::is_signed_v<T> || by == 0) return;
        Reg::ShiftRights(x, x, by - 1, active);
        Reg::Sub(result, x, result, active);
    });
}

}  // namespace AscendC
