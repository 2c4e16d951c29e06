// Element-wise calls on one or two tensors. Each ends in a count, or in a mask, a number of repeats and strides.
#pragma once

#include <ascendc/vector/map.h>

namespace AscendC {

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                           Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Abs(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                           Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Neg(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                           Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Not(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Relu(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                           Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Exp(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                          Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Ln(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                            Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto&... operands) { Reg::Sqrt(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                                  Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto& result, auto& x, auto& active) {
        Reg::Duplicate(result, 1);
        Reg::Div(result, result, x, active);
    });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, detail::Extent extent,
                             Repeats repeats = {}, const UnaryRepeatParams& strides = {}) {
    detail::unary<SetMask>(dst, src, extent, repeats, strides, [](auto& result, auto& x, auto& active) {
        Reg::Duplicate(result, 1);
        Reg::Sqrt(x, x, active);
        Reg::Div(result, result, x, active);
    });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Add(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Add(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Sub(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Mul(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Div(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Max(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Max(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Min(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Min(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void And(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                           detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::And(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void Or(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                          detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto&... operands) { Reg::Or(operands...); });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                               detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto& result, auto& x, auto& y, auto& active) {
        Reg::Add(result, x, y, active);
        Reg::Maxs(result, result, 0, active);
    });
}

template <typename T, bool SetMask = true, typename Repeats = detail::CountForm>
__aicore__ inline void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b,
                               detail::Extent extent, Repeats repeats = {}, const BinaryRepeatParams& strides = {}) {
    detail::binary<SetMask>(dst, a, b, extent, repeats, strides, [](auto& result, auto& x, auto& y, auto& active) {
        Reg::Sub(result, x, y, active);
        Reg::Maxs(result, result, 0, active);
    });
}

template <typename T, typename U>
__aicore__ inline void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& by,
                                 int32_t count) {
    detail::binary<true>(dst, src, by, count, detail::CountForm{}, {},
                         [](auto&... operands) { Reg::ShiftLeft(operands...); });
}

template <typename T, typename U>
__aicore__ inline void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& by,
                                  int32_t count) {
    detail::binary<true>(dst, src, by, count, detail::CountForm{}, {},
                         [](auto&... operands) { Reg::ShiftRight(operands...); });
}

}  // namespace AscendC
