// Quantize: each element of an m x n matrix times a scale, plus an offset, in fp32, and then rounded to 8 or 4 bits.
#pragma once

#include <ascendc/reg/reg.h>
#include <ascendc/tensor.h>
#include <ascendc/vector/map.h>

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;  // groups run down columns (0) or along rows (1)
};

struct QuantizeParams {
    uint32_t m;
    uint32_t n;
    uint32_t groupSize = 0;
};

namespace detail {

template <typename T>
__simd_callee__ inline Reg::RegTensor<float> widened(Reg::RegTensor<T>& value, Reg::MaskReg active) {
    if constexpr (std::is_same_v<T, float>) {
        return value;
    } else {
        Reg::RegTensor<float> wide;
        convert<RoundMode::CAST_NONE>(wide, value, active);
        return wide;
    }
}

template <typename T>
__simd_callee__ inline Reg::RegTensor<float> load_floats(__ubuf__ T* from, Reg::MaskReg active) {
    Reg::RegTensor<T> value;
    CountWalk<float>::load(value, Strided<T>{from}, 0, active);
    return widened(value, active);
}

// The scales or the offsets, laid out as the policy says. `value` has those of the lanes in hand.
template <const QuantizeConfig& Config, typename T>
struct Coefficients {
    static_assert(Config.policy != QuantizePolicy::PER_TENSOR, "PER_TENSOR takes scalars, not tensors");
    static_assert(SupportType<T, half, bfloat16_t, float>(), "scales and offsets are half, bfloat16_t or float");
    static constexpr bool kIsGrouped = Config.policy == QuantizePolicy::PER_GROUP;

    __simd_callee__ void start() {}

    __simd_callee__ void start_row(uint32_t row) {
        if constexpr (Config.policy == QuantizePolicy::PER_TOKEN) {
            Reg::RegTensor<T> same;
            Reg::LoadAlign<T, kBroadcastLoad<T>>(same, first + row);
            value = widened(same, Reg::CreateMask<float>());
        }
    }

    __simd_callee__ void fetch(uint32_t row, uint32_t col, Reg::MaskReg active) {
        if constexpr (Config.policy == QuantizePolicy::PER_CHANNEL) value = load_floats(first + col, active);
        if constexpr (kIsGrouped && Config.kDim == 0) value = load_floats(first + row / group * cols + col, active);
        if constexpr (kIsGrouped && Config.kDim == 1) fetch_groups(first + row * divide_up(cols, group), col, active);
    }

    // A group is a multiple of half a register, so a register meets two at most.
    __simd_callee__ void fetch_groups(__ubuf__ T* of_row, uint32_t col, Reg::MaskReg active) {
        Reg::RegTensor<T> lower, upper;
        Reg::LoadAlign<T, kBroadcastLoad<T>>(lower, of_row + col / group);
        if (group % kLanes<float> != 0) {
            Reg::LoadAlign<T, kBroadcastLoad<T>>(upper, of_row + (min(col + kLanes<float>, cols) - 1) / group);
            Reg::Select(lower, lower, upper, Reg::CreateMask<float, Reg::MaskPattern::H>());
        }
        value = widened(lower, active);
    }

    __ubuf__ T* first;
    uint32_t cols;
    uint32_t group;
    Reg::RegTensor<float> value{};
};

struct OneCoefficient : Constant<float> {
    using Constant::Constant;

    __simd_callee__ void start_row(uint32_t /*row*/) {}
    __simd_callee__ void fetch(uint32_t /*row*/, uint32_t /*col*/, Reg::MaskReg) {}
};

template <const QuantizeConfig& Config, bool IsUsed, typename Given>
__aicore__ inline auto coefficients(const Given& given, const QuantizeParams& shape) {
    if constexpr (!IsUsed) {
        return OneCoefficient(0);
    } else if constexpr (kIsLocalTensor<Given>) {
        return Coefficients<Config, typename Given::PrimType>{in_ub(given), shape.n, shape.groupSize};
    } else {
        return OneCoefficient(static_cast<float>(given));
    }
}

// A rounding that the result's type lacks falls back to that type's default.
template <typename To>
__aicore__ constexpr RoundMode quantize_rounding(RoundMode asked) {
    if (std::is_same_v<To, hifloat8_t>) return asked == RoundMode::CAST_HYBRID ? asked : RoundMode::CAST_ROUND;
    const bool is_usual = asked >= RoundMode::CAST_RINT && asked <= RoundMode::CAST_TRUNC;
    return is_usual && !SupportType<To, fp8_e4m3fn_t, fp8_e5m2_t>() ? asked : RoundMode::CAST_RINT;
}

template <RoundMode Round, typename To>
__simd_callee__ inline void store_quantized(__ubuf__ To* to, Reg::RegTensor<float>& value, Reg::MaskReg active) {
    Reg::RegTensor<To> result;
    if constexpr (std::is_same_v<To, int8_t>) {
        // int8 comes only from half, which is exact for every integer that will not be clamped.
        Reg::RegTensor<int16_t> whole;
        Reg::RegTensor<half> exact;
        convert<Round>(whole, value, active);
        convert<RoundMode::CAST_RINT>(exact, whole, active);
        convert<RoundMode::CAST_RINT>(result, exact, active);
    } else if constexpr (kIsFp4<To>) {
        // fp4 comes only from neighbouring bf16 elements, so it is rounded twice.
        Reg::RegTensor<bfloat16_t> narrow;
        convert<RoundMode::CAST_RINT>(narrow, value, active);
        Reg::Pack(as<uint16_t>(narrow), as<uint32_t>(narrow));
        Reg::Pack(active, active);
        convert<Round>(result, narrow, active);
    } else {
        convert<Round>(result, value, active);
    }
    Reg::StoreAlign<To, Reg::StoreDist::DIST_PACK4_B32>(to, result, active);
}

template <RoundMode Round, bool HasOffset, typename To, typename From, typename Scale, typename Offset>
__simd_vf__ inline void quantize_rows(__ubuf__ To* to, __ubuf__ From* from, Scale scale, Offset offset, uint32_t rows,
                                      uint32_t cols) {
    scale.start();
    if constexpr (HasOffset) offset.start();
    for (uint32_t row = 0; row < rows; ++row) {
        scale.start_row(row);
        offset.start_row(row);
        uint32_t left = cols;
        for (uint32_t col = 0; col < cols; col += kLanes<float>) {
            Reg::MaskReg active = Reg::UpdateMask<float>(left);
            Reg::RegTensor<float> value = load_floats(from + row * cols + col, active);
            scale.fetch(row, col, active);
            offset.fetch(row, col, active);
            Reg::Mul(value, value, scale.value, active);
            if constexpr (HasOffset) Reg::Add(value, value, offset.value, active);
            store_quantized<Round>(to + bytes_of<To>(row * cols + col), value, active);
        }
    }
}

}  // namespace detail

// The offset is a number, or a tensor laid out like the scales. fp4 results ignore it.
template <const QuantizeConfig& Config, typename To, typename From, typename Scale, typename Offset>
__aicore__ inline void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale,
                                const Offset& offset, const QuantizeParams& shape) {
    constexpr bool kIsFlat = Config.policy == QuantizePolicy::PER_TENSOR;
    constexpr bool kIsGrouped = Config.policy == QuantizePolicy::PER_GROUP;
    constexpr bool kHasOffset = Config.hasOffset && !detail::kIsFp4<To>;
    static_assert(SupportType<From, half, bfloat16_t, float>(), "Quantize reads half, bfloat16_t or float");
    static_assert(SupportType<To, int8_t, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>() || (detail::kIsFp4<To> && kIsGrouped),
                  "Quantize gives int8_t, fp8 or hifloat8_t, or with PER_GROUP also fp4");
    static_assert(kIsFlat || detail::kIsLocalTensor<Scale>, "only PER_TENSOR takes a scalar scale");
    static_assert(!kIsGrouped || Config.kDim == 0 || Config.kDim == 1, "kDim must be 0 or 1");

    if ASCEND_IS_AIV {
        constexpr uint32_t kPerBlock = detail::count_of<To>(ONE_BLK_SIZE);
        const uint32_t rows = kIsFlat ? 1 : shape.m, cols = kIsFlat ? shape.m * shape.n : shape.n;
        detail::require(shape.n % kPerBlock == 0, "Quantize: n must be a multiple of %d, and is %d", kPerBlock,
                        shape.n);
        detail::require(!kIsGrouped || (shape.groupSize > 0 && shape.groupSize % 32 == 0),
                        "Quantize: groupSize must be a positive multiple of 32, and is %d", shape.groupSize);
        detail::quantize_rows<detail::quantize_rounding<To>(Config.roundMode), kHasOffset>(
            detail::in_ub(dst), detail::in_ub(src), detail::coefficients<Config, true>(scale, shape),
            detail::coefficients<Config, kHasOffset>(offset, shape), rows, cols);
    }
}

// This chip needs no scratch space.
template <const QuantizeConfig& Config, typename To, typename From, typename Scale, typename Offset>
__aicore__ inline void Quantize(const LocalTensor<To>& dst, const LocalTensor<From>& src,
                                const LocalTensor<uint8_t>& /*scratch*/, const Scale& scale, const Offset& offset,
                                const QuantizeParams& shape) {
    Quantize<Config>(dst, src, scale, offset, shape);
}

}  // namespace AscendC
