// Turns an operation on host vectors into the masked semantics of an element-wise instruction.
#if defined(DAVSIM_ISA_ELEMENTWISE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_ELEMENTWISE_INL_H
#undef DAVSIM_ISA_ELEMENTWISE_INL_H
#else
#define DAVSIM_ISA_ELEMENTWISE_INL_H
#endif

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

// An operation is a struct with a list `Takes` of element types and one or more of these static functions, of which
// the first that applies is used. Unary operations ignore `b`.
//   Floats rounded(Floats a, Floats b)       for floats: works in f32, and the result is rounded to the element type
//   VecOf<T> lanes<kType, T>(a, b)           works on the bits of the elements
//   T element<T>(T a, T b)                   for what Highway cannot do on all lane widths
// It may add `saturating<T>(a, b)` for integers under CTRL[53], and `kFlushes` to read and write subnormals as zero.

template <class Op>
concept RoundsFloats = requires { &Op::rounded; };
template <class Op>
concept WorksByElement = requires { Op::element(1, 1); };
template <class Op>
concept Saturates = requires { &Op::template saturating<int32_t>; };
template <class Op>
concept Flushes = Op::kFlushes;

template <class Op, Type kType>
HWY_INLINE Words flushed(Words code) {
    if constexpr (Flushes<Op>) {
        const auto subnormal = Eq(And(code, word(kLayout<kType>.infinity)), word(0));
        return IfThenElse(subnormal, And(code, word(kLayout<kType>.sign)), code);
    }
    return code;
}

// f32 has over twice the precision of the 16-bit formats, so rounding to it first does not change their results.
template <class Op, Type kType>
HWY_INLINE Words round_once(Words a, Words b, Narrowing how) {
    const Floats exact = Op::rounded(widen<kType>(flushed<Op, kType>(a)), widen<kType>(flushed<Op, kType>(b)));
    return flushed<Op, kType>(narrow<kType>(exact, how));
}

template <class Op, Type kType>
HWY_INLINE VecOf<Lane<kType>> compute(VecOf<Lane<kType>> a, VecOf<Lane<kType>> b, Ctrl ctrl) {
    using T = Lane<kType>;
    if constexpr (RoundsFloats<Op> && kType == Type::F32) {
        return as<T>(round_once<Op, kType>(as<uint32_t>(a), as<uint32_t>(b), {}));
    } else {
        if constexpr (Saturates<Op> && is_integer(kType)) {
            if (ctrl.integer_arithmetic_saturates()) return Op::template saturating<T>(a, b);
        }
        return Op::template lanes<kType, T>(a, b);
    }
}

template <class Op, Type kType>
void elementwise(const Call& given) {
    using T = Lane<kType>;
    const Call call = given;  // a copy stays in host registers across the stores
    if constexpr (RoundsFloats<Op> && is_float(kType) && sizeof(T) == 2) {
        const Narrowing how{.saturate = kType == Type::F16 && call.ctrl.half_arithmetic_saturates()};
        for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
            const Words a = load<uint32_t>(call.a, i), b = load<uint32_t>(call.b, i);
            const Words even = round_once<Op, kType>(And(a, word(0xFFFF)), And(b, word(0xFFFF)), how);
            const Words odd = round_once<Op, kType>(ShiftRight<16>(a), ShiftRight<16>(b), how);
            store<uint32_t>(Or(even, ShiftLeft<16>(odd)), call.result, i);
        }
        mask_result<T>(call);
    } else if constexpr (WorksByElement<Op> && is_integer(kType)) {
        for (size_t i = 0; i < kLanes<T>; ++i)
            call.result->as<T>()[i] = Op::element(call.a->as<T>()[i], call.b->as<T>()[i]);
        mask_result<T>(call);
    } else {
        for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
            store_masked<T>(compute<Op, kType>(load<T>(call.a, i), load<T>(call.b, i), call.ctrl), call, i);
        }
    }
}

template <class Op>
Semantics on_registers(Type type) {
    return for_type(typename Op::Takes(), type, []<Type kType> { return &elementwise<Op, kType>; });
}

template <class Op>
Semantics on_scalar(Type type) {
    return for_type(typename Op::Takes(), type,
                    []<Type kType> { return &with_scalar<Lane<kType>, elementwise<Op, kType>>; });
}

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
