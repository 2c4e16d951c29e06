// Element-wise instructions that do two things at once, such as a product and a sum.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/compound.cpp"
#include <hwy/foreach_target.h>

#include <bit>

#include "isa/vector/semantics/elementwise-inl.h"
#include "isa/vector/semantics/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

struct Vabsdif {
    using Takes = Types<F16, F32>;
    static Floats rounded(Floats a, Floats b) { return Abs(Sub(a, b)); }
};

struct LeakyRelu {
    using Takes = Types<F16, F32>;
    static Floats rounded(Floats a, Floats slope) { return IfThenElse(Gt(a, real(0)), a, Mul(a, slope)); }
};

// The remainder has the divisor's sign, as PTO's TREM needs. Division by zero gives all ones, like vdiv (inferred).
struct Vmod {
    using Takes = Types<U16, S16, U32, S32>;
    template <class T>
    static T element(T a, T b) {
        return static_cast<T>(b == 0 ? -1 : (int64_t{a} % b + b) % b);
    }
};

// Makes the last bit of an inexact `nearest` odd, by a step towards the exact value `nearest + error`. Rounding that
// to a shorter format then gives what rounding the exact value would.
template <class Float>
HWY_INLINE Float to_odd(Float nearest, double error) {
    using Bits = Unsigned<sizeof(Float)>;
    const auto bits = std::bit_cast<Bits>(nearest);
    const Bits inexact = Bits{error < 0} | Bits{error > 0};
    const Bits overshot = inexact & (bits >> (8 * sizeof(Bits) - 1) ^ Bits{error < 0});
    return std::bit_cast<Float>((bits - overshot) | inexact);
}

// a * b + c, rounded to odd. The product is exact in a double, and the sum's error is found by Knuth's two-sum.
HWY_INLINE double fused(double a, double b, double c) {
    const double product = a * b, sum = product + c, part = sum - product;
    return to_odd(sum, (product - (sum - part)) + (c - part));
}

// Every lane of a register, as f32.
template <Type kType>
struct Widened {
    alignas(Register) float values[kLanes<Lane<kType>>];

    explicit Widened(const Register* from) {
        for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
            const Words words = load<uint32_t>(from, i);
            Store(widen<kType>(kType == F32 ? words : And(words, word(0xFFFF))), Tag<float>(), values + i);
            if constexpr (kType != F32) Store(widen<kType>(ShiftRight<16>(words)), Tag<float>(), odd_lanes() + i);
        }
    }

    // 16-bit lanes are kept with the even ones first.
    float* odd_lanes() { return values + kLanes<uint32_t>; }

    void narrow_into(Register* to, Narrowing how) {
        for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
            Words words = narrow<kType>(Load(Tag<float>(), values + i), how);
            if constexpr (kType != F32)
                words = Or(words, ShiftLeft<16>(narrow<kType>(Load(Tag<float>(), odd_lanes() + i), how)));
            store<uint32_t>(words, to, i);
        }
    }
};

// Vmula, or with kScalesDestination Vmadd. Integers wrap.
template <Type kType, bool kScalesDestination>
void multiply_add(const Call& call) {
    using T = Unsigned<bytes_of(kType)>;
    const Register *factor = kScalesDestination ? call.c : call.b, *term = kScalesDestination ? call.b : call.c;
    if constexpr (is_float(kType)) {
        Widened<kType> a(call.a);
        const Widened<kType> b(factor), c(term);
        for (size_t i = 0; i < kLanes<T>; ++i) {
            const double sum = fused(a.values[i], b.values[i], c.values[i]);
            const auto nearest = static_cast<float>(sum);
            a.values[i] = kType == F32 ? nearest : to_odd(nearest, sum - nearest);
        }
        a.narrow_into(call.result, {.saturate = kType == F16 && call.ctrl.half_arithmetic_saturates()});
    } else {
        for (size_t i = 0; i < kLanes<T>; i += stride<T>())
            store<T>(Add(Mul(load<T>(call.a, i), load<T>(factor, i)), load<T>(term, i)), call.result, i);
    }
    static constexpr Register kZeros{};
    Call masking = call;
    if (!call.instruction->merging) masking.c = &kZeros;
    mask_result<T>(masking);
}

// The mask is read at the source element, as by vcvt.
template <Type kFrom>
void exp_of_difference(const Call& call) {
    const int position = 16 * call.instruction->variant;
    const auto element = [&](const Register* from, size_t i) HWY_ATTR {
        return And(ShiftRightSame(load<uint32_t>(from, i), position), word(kFrom == F32 ? ~0U : 0xFFFF));
    };
    for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
        const Floats power = exponential(Sub(widen<kFrom>(element(call.a, i)), widen<kFrom>(element(call.b, i))));
        store<uint32_t>(IfThenElseZero(TestBit(element(call.mask, i), word(1)), narrow<F32>(power, {})), call.result,
                        i);
    }
}

// The product is rounded to f32 first (inferred).
void scale_and_convert(const Call& call) {
    const VectorInstruction& instruction = *call.instruction;
    const Narrowing how{Rounding::NearestAway, call.ctrl.float_cast_saturates(instruction.saturation)};
    const Floats scale = as<float>(word(instruction.scalar));
    for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
        const Words code = narrow<F16>(Mul(load<float>(call.a, i), scale), how);
        store<uint32_t>(IfThenElseZero(active<uint32_t>(call.mask, i), ShiftLeftSame(code, 16 * instruction.variant)),
                        call.result, i);
    }
}

Semantics choose(const VectorInstruction& instruction) {
    const Type type = instruction.type, from = instruction.source_type;
    switch (instruction.op) {
        case VectorOp::Vabsdif: return on_registers<Vabsdif>(type);
        case VectorOp::Vmod: return on_registers<Vmod>(type);
        case VectorOp::Vprelu: return on_registers<LeakyRelu>(type);
        case VectorOp::Vlrelu: return on_scalar<LeakyRelu>(type);
        case VectorOp::Vmula:
            return for_type(Types<U16, S16, U32, S32, F16, BF16, F32>(), type,
                            []<Type kType> { return &multiply_add<kType, false>; });
        case VectorOp::Vmadd:
            return for_type(Types<F16, BF16, F32>(), type, []<Type kType> { return &multiply_add<kType, true>; });
        case VectorOp::Vaxpy:
            return for_type(Types<F16, F32>(), type,
                            []<Type kType> { return &with_scalar<Lane<kType>, multiply_add<kType, false>>; });
        case VectorOp::Vexpdif:
            if (type != F32 || instruction.variant > (from == F16 ? 1 : 0)) return nullptr;
            return for_type(Types<F16, F32>(), from, []<Type kType> { return &exp_of_difference<kType>; });
        case VectorOp::Vmulscvt:
            return from == F32 && type == F16 && instruction.variant < 2 ? scale_and_convert : nullptr;
        default: return nullptr;
    }
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics compound_semantics(const VectorInstruction& instruction) { return HWY_DYNAMIC_DISPATCH(choose)(instruction); }
}  // namespace davsim::isa
#endif
