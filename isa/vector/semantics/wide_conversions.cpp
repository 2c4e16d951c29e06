// Converts to and from s64 one element at a time, in integer arithmetic.
#include "isa/vector/semantics/wide_conversions.h"

#include <algorithm>
#include <bit>

#include "isa/formats/float_layout.h"

namespace davsim::isa {
namespace {

constexpr size_t kWideLanes = kRegisterBytes / sizeof(int64_t);
constexpr int kMantissaBits = kF32.mantissa_bits, kUnitExponent = kF32.bias + kMantissaBits;

// magnitude / 2^shift, rounded. The shift is below 64.
uint64_t shift_rounding(uint64_t magnitude, int shift, bool negative, Rounding rounding) {
    const uint64_t kept = magnitude >> shift, dropped = magnitude - (kept << shift);
    if (dropped == 0) return kept;
    const uint64_t half = uint64_t{1} << (shift - 1);
    switch (rounding) {
        case Rounding::NearestAway: return dropped >= half ? kept + 1 : kept;
        case Rounding::Floor: return negative ? kept + 1 : kept;
        case Rounding::Ceil: return negative ? kept : kept + 1;
        case Rounding::Truncate: return kept;
        default: return dropped + kept % 2 > half ? kept + 1 : kept;
    }
}

// Without saturation the low bits are kept, but Inf still clamps. NaN gives 0.
uint64_t f32_to_s64(uint32_t code, Rounding rounding, bool saturate) {
    constexpr uint32_t kTwoTo63 = (kF32.bias + 63) << kMantissaBits;
    const bool negative = (code & kF32.sign) != 0;
    const uint32_t magnitude = code & ~kF32.sign;
    if (magnitude > kF32.infinity) return 0;
    if (magnitude >= (saturate ? kTwoTo63 : kF32.infinity)) return negative ? INT64_MIN : INT64_MAX;
    const int exponent = std::max(static_cast<int>(magnitude >> kMantissaBits), 1), left = exponent - kUnitExponent;
    const uint64_t significand = magnitude - ((exponent - 1) << kMantissaBits);
    if (left >= 64) return 0;
    const uint64_t whole =
        left >= 0 ? significand << left : shift_rounding(significand, std::min(-left, 63), negative, rounding);
    return negative ? -whole : whole;
}

uint32_t s64_to_f32(int64_t value, Rounding rounding) {
    const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
    const int dropped = std::bit_width(magnitude >> (kMantissaBits + 1));
    const auto kept = static_cast<float>(shift_rounding(magnitude, dropped, value < 0, rounding));
    return (std::bit_cast<uint32_t>(kept) + (dropped << kMantissaBits)) | (value < 0 ? kF32.sign : 0);
}

// The mask is read at the source element.
template <class Convert>
void widen(const Call& call, Convert convert) {
    for (size_t i = 0; i < kWideLanes; ++i) {
        const size_t from = 2 * i + call.instruction->variant;
        const bool is_active = (call.mask->as<uint32_t>()[from] & 1) != 0;
        call.result->as<uint64_t>()[i] = is_active ? convert(call.a->as<uint32_t>()[from]) : 0;
    }
}

template <class Convert>
void narrow(const Call& call, Convert convert) {
    *call.result = {};
    for (size_t i = 0; i < kWideLanes; ++i) {
        if ((call.mask->as<uint64_t>()[i] & 1) == 0) continue;
        call.result->as<uint32_t>()[2 * i + call.instruction->variant] = convert(call.a->as<int64_t>()[i]);
    }
}

bool saturates(const Call& call) { return call.ctrl.integer_cast_saturates(call.instruction->saturation); }

}  // namespace

void convert_s32_to_s64(const Call& call) {
    widen(call, [](uint32_t code) -> int64_t { return static_cast<int32_t>(code); });
}

void convert_f32_to_s64(const Call& call) {
    widen(call, [&](uint32_t code) { return f32_to_s64(code, call.instruction->rounding, saturates(call)); });
}

void convert_s64_to_s32(const Call& call) {
    narrow(call,
           [&](int64_t value) { return saturates(call) ? std::clamp<int64_t>(value, INT32_MIN, INT32_MAX) : value; });
}

void convert_s64_to_f32(const Call& call) {
    narrow(call, [&](int64_t value) { return s64_to_f32(value, call.instruction->rounding); });
}

}  // namespace davsim::isa
