#include "isa/cube/quantize.h"

#include <algorithm>

#include "isa/formats/float_environment.h"
#include "isa/operation/operands.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/cube/quantize.cpp"
#include <hwy/foreach_target.h>

#include "isa/formats/convert-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {
namespace {

using enum Type;

constexpr size_t kColumns = std::tuple_size_v<QuantParameters>;

// The parameters' fields, a column to a lane.
struct Columns {
    std::array<uint32_t, kColumns> scale{};
    std::array<int32_t, kColumns> offset{}, least{};

    explicit Columns(const QuantParameters& parameters) {
        for (size_t i = 0; i < kColumns; ++i) {
            scale[i] = parameters[i] & kScaleMask;
            offset[i] = static_cast<int32_t>(bit_field(parameters[i], 37, 9) ^ 0x100) - 0x100;
            least[i] = bit_field(parameters[i], 46, 1) != 0 ? -128 : 0;
        }
    }
};

HWY_INLINE Floats activate_and_scale(const Quantization& how, Words bits, Floats scale) {
    const Floats sum = how.from == S32 ? ConvertTo(Tag<float>(), as<int32_t>(bits)) : as<float>(bits);
    const Floats value = how.scaled ? Mul(sum, scale) : sum;
    if (how.relu == Relu::Off) return value;
    return IfThenElse(Lt(sum, real(0)), how.relu == Relu::Leaky ? Mul(sum, real(how.negative_scale)) : real(0), value);
}

// Rounds to one bit more than the output has, adds the offset, and clamps.
template <int kBits>
HWY_INLINE Words to_integer(Floats value, Ints offset, Ints least, Ints most) {
    constexpr float kRange = 1 << kBits;
    const Floats number = IfThenZeroElse(mask_as<float>(is_nan(magnitude_of(value))), value);
    const Ints rounded = NearestInt(Min(Max(number, real(-kRange)), real(kRange - 1)));
    return as<uint32_t>(Min(Max(Add(rounded, offset), least), most));
}

template <Type kTo>
void convert(const Quantization& how, const Columns& columns, const std::byte* from, size_t rows, size_t row_stride,
             std::byte* to) {
    using Out = Unsigned<bytes_of(kTo)>;
    const Rebind<Out, Tag<uint32_t>> out;
    for (size_t lane = 0; lane < kColumns; lane += stride<float>()) {
        const Floats scale = as<float>(LoadU(Tag<uint32_t>(), &columns.scale[lane]));
        const Ints offset = LoadU(Tag<int32_t>(), &columns.offset[lane]);
        const Ints least = LoadU(Tag<int32_t>(), &columns.least[lane]);
        const Ints most =
            Min(Add(least, splat<int32_t>(255)), splat<int32_t>(static_cast<int32_t>(std::min(how.ceiling, 255.0F))));
        for (size_t row = 0; row < rows; ++row) {
            Words bits = LoadU(Tag<uint32_t>(), reinterpret_cast<const uint32_t*>(from + row * row_stride) + lane);
            if constexpr (kTo == S32) {
                if (how.relu != Relu::Off) bits = as<uint32_t>(Max(as<int32_t>(bits), splat<int32_t>(0)));
            } else if constexpr (kTo == S8) {
                bits = to_integer<8>(activate_and_scale(how, bits, scale), offset, least, most);
            } else if constexpr (kTo == S4) {
                const Ints five_bits = ShiftRight<27>(ShiftLeft<27>(offset));
                bits = to_integer<4>(activate_and_scale(how, bits, scale), five_bits, splat<int32_t>(-8),
                                     splat<int32_t>(7));
            } else if constexpr (kTo == F16) {
                const Floats value = activate_and_scale(how, bits, scale), ceiling = real(how.ceiling);
                bits = narrow<kTo>(IfThenElse(Gt(value, ceiling), ceiling, value), how.narrowing);
            } else {
                bits = narrow<kTo>(activate_and_scale(how, bits, scale), how.narrowing);
            }
            Out* result = reinterpret_cast<Out*>(to) + row * kColumns + lane;
            if constexpr (sizeof(Out) == sizeof(uint32_t)) {
                StoreU(bits, out, result);
            } else {
                StoreU(TruncateTo(out, bits), out, result);
            }
        }
    }
}

void quantize_rows(const Quantization& how, const QuantParameters& parameters, const std::byte* from, size_t rows,
                   size_t row_stride, std::byte* to) {
    auto* conversion = &convert<F32>;
    switch (how.to) {
        case S32: conversion = &convert<S32>; break;
        case S8: conversion = &convert<S8>; break;
        case S4: conversion = &convert<S4>; break;
        case F16: conversion = &convert<F16>; break;
        case BF16: conversion = &convert<BF16>; break;
        case E4M3: conversion = &convert<E4M3>; break;
        case HiF8: conversion = &convert<HiF8>; break;
        default: break;
    }
    conversion(how, Columns(parameters), from, rows, row_stride, to);
}

}  // namespace
}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace davsim::isa {

HWY_EXPORT(quantize_rows);

void quantize(const Quantization& how, const QuantParameters& parameters, const std::byte* from, size_t rows,
              size_t stride, std::byte* to) {
    const DefaultFloatEnvironment environment;
    HWY_DYNAMIC_DISPATCH(quantize_rows)(how, parameters, from, rows, stride, to);
}

}  // namespace davsim::isa
#endif
