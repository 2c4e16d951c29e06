// vcvt between number formats, and vtrc, which rounds floats to whole numbers.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/semantics/conversions.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"
#include "isa/vector/semantics/lanes-inl.h"
#include "isa/vector/semantics/wide_conversions.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

template <Type kType>
constexpr bool kIsSigned = is_signed_integer(kType) || kType == S4;
template <Type kType>
constexpr int64_t kGreatest = kType == S4 ? 7 : std::numeric_limits<Lane<kType>>::max();
template <Type kType>
constexpr int64_t kLeast = kIsSigned<kType> ? ~kGreatest<kType> : 0;

template <Type kType>
constexpr uint32_t kFieldMask = ~0U >> (32 - bits_of(kType));

template <Type kFrom>
HWY_INLINE Ints extend(Words code) {
    constexpr int kUnused = kIsSigned<kFrom> ? 32 - bits_of(kFrom) : 0;
    return ShiftRight<kUnused>(ShiftLeft<kUnused>(as<int32_t>(code)));
}

HWY_INLINE Words negate_where(MaskOf<uint32_t> negative, Words magnitude) {
    return IfThenElse(negative, Sub(word(0), magnitude), magnitude);
}

// Without saturation the low bits are kept, but Inf still clamps. NaN gives 0.
template <Type kTo>
HWY_INLINE Words float_to_integer(Floats value, Narrowing how) {
    const auto negative = sign_of(value);
    const Words limit = IfThenElse(negative, word(-kLeast<kTo>), word(kGreatest<kTo>));
    Words whole = integer_magnitude(value, how.rounding);
    if (how.saturate) whole = Min(whole, limit);
    constexpr uint32_t kTwoTo31 = (127 + 31) << 23;
    whole = IfThenElse(below(magnitude_of(value), word(how.saturate ? kTwoTo31 : kF32.infinity)), whole, limit);
    return IfThenZeroElse(is_nan(magnitude_of(value)), negate_where(negative, whole));
}

HWY_INLINE Floats s32_to_f32(Words code, Rounding rounding) {
    const auto negative = TestBit(code, word(kF32.sign));
    const Words magnitude = negate_where(negative, code);
    // The length of what lies above 24 bits is read from its exponent as a float.
    const Words excess = as<uint32_t>(ConvertTo(Tag<float>(), as<int32_t>(ShiftRight<24>(magnitude))));
    const Words dropped = Sub(Max(ShiftRight<23>(excess), word(126)), word(126));
    const Ints kept = as<int32_t>(negate_where(negative, shift_rounding(magnitude, dropped, negative, rounding)));
    return as<float>(Add(as<uint32_t>(ConvertTo(Tag<float>(), kept)), ShiftLeft<23>(dropped)));
}

template <Type kFrom, Type kTo>
HWY_INLINE Words integer_to_integer(Words code, bool saturate) {
    // Widening always saturates, which matters for s16 to u32.
    if (!saturate && bits_of(kTo) < bits_of(kFrom)) return code;
    if constexpr (kFrom == U32) return Min(code, word(kGreatest<kTo>));
    const Ints greatest = splat<int32_t>(kGreatest < kTo == U32 ? S32 : kTo >);
    return as<uint32_t>(Min(Max(extend<kFrom>(code), splat<int32_t>(kLeast<kTo>)), greatest));
}

template <Type kFrom, Type kTo>
HWY_INLINE Words convert_codes(Words code, Narrowing how) {
    if constexpr (is_float(kFrom) && is_float(kTo)) {
        return narrow<kTo>(widen<kFrom>(code), how);
    } else if constexpr (is_float(kFrom)) {
        return And(float_to_integer<kTo>(widen<kFrom>(code), how), word(kFieldMask<kTo>));
    } else if constexpr (kFrom == S32 && kTo == F32) {
        return as<uint32_t>(s32_to_f32(code, how.rounding));
    } else if constexpr (is_float(kTo)) {
        return narrow<kTo>(ConvertTo(Tag<float>(), extend<kFrom>(code)), how);
    } else {
        return And(integer_to_integer<kFrom, kTo>(code, how.saturate), word(kFieldMask<kTo>));
    }
}

// The wider type sets the number of elements. Each 32-bit word holds one or two, and is converted where it lies.
template <Type kFrom, Type kTo>
void convert(const Call& given) {
    constexpr int kWide = HWY_MAX(bits_of(kFrom), bits_of(kTo));
    const Call call = given;
    const VectorInstruction& instruction = *call.instruction;
    const bool saturate = is_float(kTo) ? call.ctrl.float_cast_saturates(instruction.saturation)
                                        : call.ctrl.integer_cast_saturates(instruction.saturation);
    // The vendor's library makes e8m0's NaN a bf16 NaN whatever CTRL says.
    const Narrowing how{rounding_or_default(instruction.rounding, kTo), saturate && kFrom != E8M0,
                        call.ctrl.fp8_keeps_nan(), kFrom == F16};

    // The lowest bit of an element in its word. A word's two 4-bit elements share a byte, and the even one's mask bit.
    const auto position = [slot = instruction.variant](Type type, int element) -> int {
        if (is_nibble(type)) return 8 * slot + 4 * element;
        return kWide * element + (bits_of(type) < kWide ? slot * bits_of(type) : 0);
    };
    for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
        const Words source = load<uint32_t>(call.a, i), predicate = load<uint32_t>(call.mask, i);
        Words result = word(0);
        for (int element = 0; element < 32 / kWide; ++element) {
            const Words code = And(ShiftRightSame(source, position(kFrom, element)), word(kFieldMask<kFrom>));
            const int mask_bit = position(kFrom, is_nibble(kFrom) || is_nibble(kTo) ? 0 : element);
            const Words converted =
                IfThenElseZero(TestBit(predicate, word(1U << mask_bit)), convert_codes<kFrom, kTo>(code, how));
            result = Or(result, ShiftLeftSame(converted, position(kTo, element)));
        }
        store<uint32_t>(result, call.result, i);
    }
}

template <Type kType>
HWY_INLINE Words round_to_whole(Words code, Narrowing how) {
    const Floats value = widen<kType>(code);
    const Floats whole = ConvertTo(Tag<float>(), as<int32_t>(integer_magnitude(value, how.rounding)));
    const auto has_fraction = mask_as<float>(below(magnitude_of(value), word((127 + 23) << 23)));
    return narrow<kType>(IfThenElse(has_fraction, CopySign(whole, value), value), how);
}

template <Type kType>
void truncate(const Call& call) {
    const Narrowing how{rounding_or_default(call.instruction->rounding, kType),
                        kType == F16 && call.ctrl.half_arithmetic_saturates()};
    for (size_t i = 0; i < kLanes<uint32_t>; i += stride<uint32_t>()) {
        const Words source = load<uint32_t>(call.a, i);
        Words result = round_to_whole<kType>(And(source, word(kFieldMask<kType>)), how);
        if constexpr (kType != F32)
            result = Or(result, ShiftLeft<16>(round_to_whole<kType>(ShiftRight<16>(source), how)));
        store<uint32_t>(result, call.result, i);
    }
    mask_result<Lane<kType>>(call);
}

// Sets of rounding modes, one bit each. A conversion that never rounds ignores the mode.
constexpr uint32_t bit(Rounding rounding) { return 1U << static_cast<int>(rounding); }
constexpr uint32_t kEven = bit(Rounding::Default) | bit(Rounding::NearestEven);
constexpr uint32_t kUsual =
    kEven | bit(Rounding::NearestAway) | bit(Rounding::Floor) | bit(Rounding::Ceil) | bit(Rounding::Truncate);
constexpr uint32_t kHiF8 = bit(Rounding::Default) | bit(Rounding::NearestAway) | bit(Rounding::Hybrid);
constexpr uint32_t kExact = kUsual | bit(Rounding::Odd) | bit(Rounding::Hybrid);

bool allows(uint32_t roundings, Rounding rounding) {
    return rounding <= Rounding::Default && (roundings & bit(rounding)) != 0;
}

struct Conversion {
    Type from, to;
    uint32_t roundings;
    Semantics semantics;
};

template <Type kFrom, Type kTo>
constexpr Conversion row(uint32_t roundings) {
    return {kFrom, kTo, roundings, convert<kFrom, kTo>};
}

// clang-format off
constexpr Conversion kConversions[] = {
    row<F32, F16>(kUsual | bit(Rounding::Odd)), row<F32, BF16>(kUsual), row<F32, E4M3>(kEven), row<F32, E5M2>(kEven),
    row<F32, HiF8>(kHiF8), row<F32, S32>(kUsual), row<F32, S16>(kUsual),
    row<F16, F32>(kExact), row<F16, BF16>(kUsual), row<F16, HiF8>(kHiF8),
    row<F16, S32>(kUsual), row<F16, S16>(kUsual), row<F16, S8>(kUsual), row<F16, U8>(kUsual),
    row<BF16, F32>(kExact), row<BF16, F16>(kUsual), row<BF16, E2M1>(kUsual), row<BF16, E1M2>(kUsual),
    row<BF16, E8M0>(kExact), row<BF16, S32>(kUsual),
    row<E4M3, F32>(kExact), row<E5M2, F32>(kExact), row<HiF8, F32>(kExact), row<HiF8, F16>(kExact),
    row<E8M0, BF16>(kExact), row<E2M1, BF16>(kExact), row<E1M2, BF16>(kExact),
    row<S32, F32>(kUsual), row<S32, S16>(kExact), row<S32, U16>(kExact), row<S32, U8>(kExact),
    row<U32, S16>(kExact), row<U32, U16>(kExact), row<U32, U8>(kExact),
    row<S16, F32>(kExact), row<S16, F16>(kUsual), row<S16, S32>(kExact), row<S16, U32>(kExact), row<S16, U8>(kExact),
    row<U16, U32>(kExact), row<U16, U8>(kExact),
    row<S8, F16>(kExact), row<S8, S16>(kExact), row<S8, S32>(kExact),
    row<U8, F16>(kExact), row<U8, U16>(kExact), row<U8, U32>(kExact),
    row<F16, S4>(kUsual), row<S16, S4>(kExact), row<S4, F16>(kExact), row<S4, BF16>(kExact), row<S4, S16>(kExact),
    {S32, S64, kExact, convert_s32_to_s64}, {F32, S64, kUsual, convert_f32_to_s64},
    {S64, S32, kExact, convert_s64_to_s32}, {S64, F32, kUsual, convert_s64_to_f32},
};
// clang-format on

Semantics choose(const VectorInstruction& instruction) {
    if (instruction.op == VectorOp::Vtrc) {
        if (!allows(kUsual, instruction.rounding)) return nullptr;
        return for_type(Types<F16, BF16, F32>(), instruction.type, []<Type kType> { return &truncate<kType>; });
    }
    for (const auto& [from, to, roundings, semantics] : kConversions) {
        if (from != instruction.source_type || to != instruction.type) continue;
        const uint32_t slots = HWY_MAX(bits_of(from), bits_of(to)) / HWY_MIN(bits_of(from), bits_of(to));
        return allows(roundings, instruction.rounding) && instruction.variant < slots ? semantics : nullptr;
    }
    return nullptr;
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {
HWY_EXPORT(choose);
Semantics conversion_semantics(const VectorInstruction& instruction) {
    return HWY_DYNAMIC_DISPATCH(choose)(instruction);
}
}  // namespace davsim::isa
#endif
