// Element-wise arithmetic, logic and shifts.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "isa/base/fault.h"
#include "isa/vector/semantics/elementwise-inl.h"
#include "isa/vector/semantics/math-inl.h"
#include "isa/vector/table/table.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

template <class T>
constexpr T kMax = std::numeric_limits<T>::max();

// The limit of a signed type that has the sign of `a`.
template <class T>
HWY_INLINE VecOf<T> limit_like(VecOf<T> a) {
    return Xor(BroadcastSignBit(a), splat<T>(kMax<T>));
}

struct Vadd {
    using Takes = Numbers;
    static Floats rounded(Floats a, Floats b) { return Add(a, b); }
    template <Type, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> b) {
        return Add(a, b);
    }
    template <class T>
    static VecOf<T> saturating(VecOf<T> a, VecOf<T> b) {
        if constexpr (std::is_signed_v<T>) {
            const VecOf<T> sum = Add(a, b);
            return IfThenElse(Lt(AndNot(Xor(a, b), Xor(a, sum)), splat<T>(0)), limit_like<T>(a), sum);
        } else {
            return Add(Min(a, Not(b)), b);
        }
    }
};

struct Vsub {
    using Takes = Numbers;
    static Floats rounded(Floats a, Floats b) { return Sub(a, b); }
    template <Type, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> b) {
        return Sub(a, b);
    }
    template <class T>
    static VecOf<T> saturating(VecOf<T> a, VecOf<T> b) {
        if constexpr (std::is_signed_v<T>) {
            const VecOf<T> difference = Sub(a, b);
            return IfThenElse(Lt(And(Xor(a, b), Xor(a, difference)), splat<T>(0)), limit_like<T>(a), difference);
        } else {
            return Sub(Max(a, b), b);
        }
    }
};

// Integer products wrap whatever CTRL says.
struct Vmul {
    using Takes = Types<U16, S16, U32, S32, F16, BF16, F32>;
    static Floats rounded(Floats a, Floats b) { return Mul(a, b); }
    template <Type, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> b) {
        return Mul(a, b);
    }
};

struct Vdiv {
    using Takes = WideNumbers;
    static constexpr bool kFlushes = true;
    static Floats rounded(Floats a, Floats b) { return Div(a, b); }
    // Division by zero is undocumented; all ones is inferred.
    template <class T>
    static T element(T a, T b) {
        return static_cast<T>(b == 0 ? -1 : int64_t{a} / b);
    }
};

// A NaN wins, and -0 is less than +0.
template <bool kGreatest>
struct Extreme {
    using Takes = Numbers;
    template <Type kType, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> b) {
        if constexpr (is_float(kType)) {
            const VecOf<T> x = flip_negatives<T>(a), y = flip_negatives<T>(b);
            return IfThenElse(Or(holds_nan<kType>(a), holds_nan<kType>(b)), splat<T>(kLayout<kType>.nan),
                              flip_negatives<T>(kGreatest ? Max(x, y) : Min(x, y)));
        } else {
            return kGreatest ? Max(a, b) : Min(a, b);
        }
    }
};
using Vmax = Extreme<true>;
using Vmin = Extreme<false>;

struct Vrelu {
    using Takes = Types<S32, F16, F32>;
    template <Type kType, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> /*b*/) {
        return Vmax::lanes<kType, T>(a, splat<T>(0));
    }
};

// On floats these two touch the sign bit alone, which lets kernels apply the f16 form to bf16 data.
struct Vabs {
    using Takes = Types<S8, S16, S32, F16, F32>;
    template <Type kType, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> /*b*/) {
        const VecOf<T> sign = BroadcastSignBit(a);
        return is_float(kType) ? And(a, splat<T>(kMax<T>)) : Sub(Xor(a, sign), sign);
    }
};

struct Vneg {
    using Takes = Vabs::Takes;
    template <Type kType, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> /*b*/) {
        return is_float(kType) ? Xor(a, Not(splat<T>(kMax<T>))) : Sub(splat<T>(0), a);
    }
    template <class T>
    static VecOf<T> saturating(VecOf<T> a, VecOf<T> /*b*/) {
        return Vsub::saturating<T>(splat<T>(0), a);
    }
};

struct Transcendental {
    using Takes = Types<F16, F32>;
    static constexpr bool kFlushes = true;
};
struct Vexp : Transcendental {
    static Floats rounded(Floats a, Floats /*b*/) { return exponential(a); }
};
struct Vln : Transcendental {
    static Floats rounded(Floats a, Floats /*b*/) { return logarithm(a); }
};
struct Vsqrt : Transcendental {
    static Floats rounded(Floats a, Floats /*b*/) { return Sqrt(a); }
};

template <VectorOp kOp>
struct Bitwise {
    template <Type, class T>
    static VecOf<T> lanes(VecOf<T> a, VecOf<T> b) {
        if constexpr (kOp == VectorOp::Vand) return And(a, b);
        if constexpr (kOp == VectorOp::Vor) return Or(a, b);
        return kOp == VectorOp::Vxor ? Xor(a, b) : Not(a);
    }
};

// The vendor's libraries also apply logic to floats, so only the width counts.
template <VectorOp kOp>
Semantics bitwise(Type type) {
    return for_width<4>(type, []<class T> {
        return &elementwise < Bitwise<kOp>, sizeof(T) == 1 ? U8 : sizeof(T) == 2 ? U16 : U32 > ;
    });
}

// The manual leaves a negative count undefined, but the vendor's 64-bit shifts need it to shift the other way.
// Ascend C's manual has signed elements keep their sign bit, but PTO's defines a logical shift, which is followed here.
// They agree on every shift that does not overflow.
template <class T>
T shifted_left(T a, int64_t count) {
    if (count < 0) return static_cast<T>(int64_t{a} >> HWY_MIN(-count, 32));
    return static_cast<T>(static_cast<uint64_t>(int64_t{a}) << HWY_MIN(count, 32));
}

struct Vshl {
    using Takes = Integers;
    template <class T>
    static T element(T a, T b) {
        return shifted_left(a, static_cast<std::make_signed_t<T>>(b));
    }
};

struct Vshr {
    using Takes = Integers;
    template <class T>
    static T element(T a, T b) {
        return shifted_left(a, -int64_t{static_cast<std::make_signed_t<T>>(b)});
    }
};

template <class T, bool kLeft>
void shift_by_scalar(const Call& given) {
    constexpr int kBits = 8 * sizeof(T);
    const Call call = given;
    const auto count = static_cast<int64_t>(call.instruction->scalar);
    const bool is_left = kLeft == (count >= 0);
    const int size = count <= -kBits || count >= kBits ? kBits : static_cast<int>(count < 0 ? -count : count);
    const int bits = HWY_MIN(size, kBits - 1);
    const VecOf<T> keep = splat<T>(size < kBits || (!is_left && std::is_signed_v<T>) ? -1 : 0);
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) {
        const VecOf<T> a = load<T>(call.a, i);
        store_masked<T>(And(keep, is_left ? ShiftLeftSame(a, bits) : ShiftRightSame(a, bits)), call, i);
    }
}

template <bool kLeft>
Semantics scalar_shift(Type type) {
    return for_type(Integers(), type, []<Type kType> { return &shift_by_scalar<Lane<kType>, kLeft>; });
}

Semantics choose(const VectorInstruction& instruction) {
    const Type type = instruction.type;
    switch (instruction.op) {
        case VectorOp::Vadd: return on_registers<Vadd>(type);
        case VectorOp::Vsub: return on_registers<Vsub>(type);
        case VectorOp::Vmul: return on_registers<Vmul>(type);
        case VectorOp::Vdiv: return on_registers<Vdiv>(type);
        case VectorOp::Vmax: return on_registers<Vmax>(type);
        case VectorOp::Vmin: return on_registers<Vmin>(type);
        case VectorOp::Vadds: return on_scalar<Vadd>(type);
        case VectorOp::Vmuls: return on_scalar<Vmul>(type);
        case VectorOp::Vmaxs: return on_scalar<Vmax>(type);
        case VectorOp::Vmins: return on_scalar<Vmin>(type);
        case VectorOp::Vabs: return on_registers<Vabs>(type);
        case VectorOp::Vneg: return on_registers<Vneg>(type);
        case VectorOp::Vrelu: return on_registers<Vrelu>(type);
        case VectorOp::Vexp: return on_registers<Vexp>(type);
        case VectorOp::Vln: return on_registers<Vln>(type);
        case VectorOp::Vsqrt: return on_registers<Vsqrt>(type);
        case VectorOp::Vand: return bitwise<VectorOp::Vand>(type);
        case VectorOp::Vor: return bitwise<VectorOp::Vor>(type);
        case VectorOp::Vxor: return bitwise<VectorOp::Vxor>(type);
        case VectorOp::Vnot: return bitwise<VectorOp::Vnot>(type);
        case VectorOp::Vshl: return on_registers<Vshl>(type);
        case VectorOp::Vshr: return on_registers<Vshr>(type);
        case VectorOp::Vshls: return scalar_shift<true>(type);
        case VectorOp::Vshrs: return scalar_shift<false>(type);
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics arithmetic_semantics(const VectorInstruction& instruction) {
    return HWY_DYNAMIC_DISPATCH(choose)(instruction);
}
}  // namespace davsim::isa
#endif
