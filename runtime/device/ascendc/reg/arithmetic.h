// Element-wise arithmetic and logic on registers.
#pragma once

#include <ascendc/reg/masks.h>
#include <ascendc/reg/registers.h>

namespace AscendC::Reg {

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Abs(R& dst, R& src, MaskReg mask) {
    vabs(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Neg(R& dst, R& src, MaskReg mask) {
    vneg(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Not(R& dst, R& src, MaskReg mask) {
    vnot(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Relu(R& dst, R& src, MaskReg mask) {
    vrelu(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Exp(R& dst, R& src, MaskReg mask) {
    vexp(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Ln(R& dst, R& src, MaskReg mask) {
    vln(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Log(R& dst, R& src, MaskReg mask) {
    vln(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Sqrt(R& dst, R& src, MaskReg mask) {
    vsqrt(dst, src, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Add(R& dst, R& a, R& b, MaskReg mask) {
    vadd(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Sub(R& dst, R& a, R& b, MaskReg mask) {
    vsub(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Mul(R& dst, R& a, R& b, MaskReg mask) {
    vmul(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Div(R& dst, R& a, R& b, MaskReg mask) {
    vdiv(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Max(R& dst, R& a, R& b, MaskReg mask) {
    vmax(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Min(R& dst, R& a, R& b, MaskReg mask) {
    vmin(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void And(R& dst, R& a, R& b, MaskReg mask) {
    vand(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Or(R& dst, R& a, R& b, MaskReg mask) {
    vor(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Xor(R& dst, R& a, R& b, MaskReg mask) {
    vxor(dst, a, b, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Adds(R& dst, R& src, Scalar scalar, MaskReg mask) {
    vadds(dst, src, static_cast<typename R::ActualT>(scalar), mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Muls(R& dst, R& src, Scalar scalar, MaskReg mask) {
    vmuls(dst, src, static_cast<typename R::ActualT>(scalar), mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Maxs(R& dst, R& src, Scalar scalar, MaskReg mask) {
    vmaxs(dst, src, static_cast<typename R::ActualT>(scalar), mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Mins(R& dst, R& src, Scalar scalar, MaskReg mask) {
    vmins(dst, src, static_cast<typename R::ActualT>(scalar), mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R,
          typename Counts>
__simd_callee__ inline void ShiftLeft(R& dst, R& src, Counts& by, MaskReg mask) {
    vshl(dst, src, by, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void ShiftLefts(R& dst, R& src, Scalar by, MaskReg mask) {
    vshls(dst, src, static_cast<int16_t>(by), mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R,
          typename Counts>
__simd_callee__ inline void ShiftRight(R& dst, R& src, Counts& by, MaskReg mask) {
    vshr(dst, src, by, mask, detail::kMode<Merge>);
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void ShiftRights(R& dst, R& src, Scalar by, MaskReg mask) {
    vshrs(dst, src, static_cast<int16_t>(by), mask, detail::kMode<Merge>);
}

// dst = a * b + dst
template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void MulAddDst(R& dst, R& a, R& b, MaskReg mask) {
    vmula(dst, a, b, mask, detail::kMode<Merge>);
}

// dst = a * dst + b
template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void MulDstAdd(R& dst, R& a, R& b, MaskReg mask) {
    vmadd(dst, a, b, mask, detail::kMode<Merge>);
}

// dst = src * scalar + dst
template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Axpy(R& dst, R& src, Scalar scalar, MaskReg mask) {
    vaxpy(dst, src, static_cast<typename R::ActualT>(scalar), mask, detail::kMode<Merge>);
}

// The chip has one instruction for each of the rest. These take two or three that davsim has.

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void Prelu(R& dst, R& src, R& slope, MaskReg mask) {
    MaskReg positive;
    R scaled, result;
    Compares<DefaultType, CMPMODE::GT>(positive, src, 0, mask);
    Mul(scaled, src, slope, mask);
    Select(result, src, scaled, positive);
    if constexpr (Merge == MaskMergeMode::MERGING) Select(result, result, dst, mask);
    dst = result;
}

template <typename = DefaultType, typename Scalar, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void LeakyRelu(R& dst, R& src, Scalar slope, MaskReg mask) {
    R slopes;
    vbr(slopes, slope);
    Prelu<DefaultType, Merge>(dst, src, slopes, mask);
}

template <typename = DefaultType, MaskMergeMode Merge = MaskMergeMode::ZEROING, typename R>
__simd_callee__ inline void AbsSub(R& dst, R& a, R& b, MaskReg mask) {
    static_assert(SupportType<typename R::ActualT, half, float>(), "AbsSub takes half or float");
    R difference;
    Sub(difference, a, b, mask);
    Abs<DefaultType, Merge>(dst, difference, mask);
}

template <typename = DefaultType, typename = DefaultType, typename R>
__simd_callee__ inline void ExpSub(R& dst, R& a, R& b, MaskReg mask) {
    static_assert(std::is_same_v<typename R::ActualT, float>, "the bundled ExpSub takes only float");
    Sub(dst, a, b, mask);
    Exp(dst, dst, mask);
}

}  // namespace AscendC::Reg
