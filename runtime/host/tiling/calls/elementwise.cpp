#include "tiling/calls/elementwise.h"

#include "runtime/host/tiling/calls/answer.h"

using namespace davsim::tiling::calls;
using platform_ascendc::PlatformAscendC;

namespace {

// Temporary space that grows with the count of elements.
struct Growth {
    uint32_t bytes_per_element = 0;
    uint32_t fixed_bytes = 0;
    // If not 0, the call can work in rounds, and this much is enough for any count.
    uint32_t round_bytes = 0;
};

// Each gives the growth for elements of `type_size` bytes.
using Rule = Growth (*)(uint32_t type_size);

Growth takes_none(uint32_t /*type_size*/) { return {}; }
Growth in_registers(uint32_t /*type_size*/) { return {0, kUntouched.min}; }
// One vector of Taylor coefficients.
Growth taylor_exp(uint32_t /*type_size*/) { return {0, kVectorBytes}; }
Growth lgamma_terms(uint32_t /*type_size*/) { return {kFloatBytes}; }
// Halves go through floats, both in and out.
Growth digamma(uint32_t type_size) { return type_size == 2 ? Growth{2 * kFloatBytes} : in_registers(type_size); }
// Each angle's quadrant and remainder, after a block with the digits of 1 / pi.
Growth sin_cos(uint32_t /*type_size*/) { return {2 * kFloatBytes, kBlockBytes}; }
// A round of Sin or Cos is a multiple of 32 elements, at 8 elements' bytes each.
Growth radian_reduction(uint32_t type_size) { return {2 * kFloatBytes, kBlockBytes, 32 * 8 * type_size}; }
// A logarithm in three floats.
Growth float_power(uint32_t /*type_size*/) { return {3 * kFloatBytes, 0, 3 * kVectorBytes}; }

template <class Algorithm>
Rule trigonometric(Algorithm algorithm) {
    return algorithm == Algorithm::RADIAN_REDUCTION ? radian_reduction : in_registers;
}

Space elementwise_space(Rule rule, const ge::Shape& shape, uint32_t type_size) {
    require_type_size(type_size);
    const Growth growth = rule(type_size);
    const uint64_t whole = growth.bytes_per_element * padded(count_of(shape), kVectorFloats) + growth.fixed_bytes;
    return {growth.round_bytes != 0 ? growth.round_bytes : whole, whole};
}

bool elementwise_sizes(const char* function, Rule rule, const ge::Shape& shape, uint32_t type_size, uint32_t& max,
                       uint32_t& min) {
    return give_space(function, max, min, [&] { return elementwise_space(rule, shape, type_size); });
}

uint32_t untouched_size(const char* function, const ge::Shape& shape, uint32_t type_size) {
    return space_or_zeros(function, [&] { return untouched(shape, type_size); }).min;
}

void elementwise_factors(const char* function, Rule rule, uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    give_factors(function, copies, extra, [&]() -> Factors {
        require_type_size(type_size);
        if (rule == takes_none) return {0, 0};
        const Growth growth = rule(type_size);
        const uint32_t padding = growth.bytes_per_element * kVectorFloats;
        return {std::max<uint32_t>(pieces(growth.bytes_per_element, type_size), kUntouchedFactors.copies),
                std::max(growth.fixed_bytes + padding, growth.round_bytes)};
    });
}

}  // namespace

// A row of the table below defines a call's two functions.
#define DAVSIM_ELEMENTWISE(Call, rule)                                                                                \
    void Get##Call##MaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) { \
        elementwise_sizes(__func__, rule, shape, type_size, max, min);                                                \
    }                                                                                                                 \
    void Get##Call##TmpBufferFactorSize(uint32_t type_size, uint32_t& copies, uint32_t& extra) {                      \
        elementwise_factors(__func__, rule, type_size, copies, extra);                                                \
    }

#define DAVSIM_ELEMENTWISE_ON_PLATFORM(Call, rule)                                                            \
    void Get##Call##MaxMinTmpSize(const PlatformAscendC&, const TensorShape& shape, uint32_t type_size, bool, \
                                  uint32_t& max, uint32_t& min) {                                             \
        elementwise_sizes(__func__, rule, shape, type_size, max, min);                                        \
    }                                                                                                         \
    void Get##Call##TmpBufferFactorSize(const PlatformAscendC&, uint32_t type_size, uint32_t& copies,         \
                                        uint32_t& extra) {                                                    \
        elementwise_factors(__func__, rule, type_size, copies, extra);                                        \
    }

namespace AscendC {

DAVSIM_ELEMENTWISE(Acos, in_registers)
DAVSIM_ELEMENTWISE(Acosh, in_registers)
DAVSIM_ELEMENTWISE(Asin, in_registers)
DAVSIM_ELEMENTWISE(Asinh, in_registers)
DAVSIM_ELEMENTWISE(Atan, in_registers)
DAVSIM_ELEMENTWISE(Atanh, in_registers)
DAVSIM_ELEMENTWISE(Axpy, in_registers)
DAVSIM_ELEMENTWISE(Ceil, in_registers)
DAVSIM_ELEMENTWISE(Clamp, in_registers)
DAVSIM_ELEMENTWISE(Cos, in_registers)
DAVSIM_ELEMENTWISE(Cosh, in_registers)
DAVSIM_ELEMENTWISE(Digamma, digamma)
DAVSIM_ELEMENTWISE(Erf, in_registers)
DAVSIM_ELEMENTWISE(Erfc, in_registers)
DAVSIM_ELEMENTWISE(Floor, in_registers)
DAVSIM_ELEMENTWISE(Fmod, in_registers)
DAVSIM_ELEMENTWISE(Frac, in_registers)
DAVSIM_ELEMENTWISE(GeGLU, in_registers)
DAVSIM_ELEMENTWISE(Hypot, in_registers)
DAVSIM_ELEMENTWISE(Lgamma, lgamma_terms)
DAVSIM_ELEMENTWISE(Log, takes_none)
DAVSIM_ELEMENTWISE(Log2, in_registers)
DAVSIM_ELEMENTWISE(Log10, takes_none)
DAVSIM_ELEMENTWISE(Sign, in_registers)
DAVSIM_ELEMENTWISE(Sin, in_registers)
DAVSIM_ELEMENTWISE(Sinh, in_registers)
DAVSIM_ELEMENTWISE(Tan, in_registers)
DAVSIM_ELEMENTWISE(Tanh, in_registers)
DAVSIM_ELEMENTWISE(Trunc, in_registers)
DAVSIM_ELEMENTWISE(Xor, in_registers)

DAVSIM_ELEMENTWISE_ON_PLATFORM(BitwiseAnd, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(BitwiseNot, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(BitwiseOr, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(BitwiseXor, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(Fma, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(IsInf, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(IsNan, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalAnd, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalAnds, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalNot, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalOr, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalOrs, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(LogicalXor, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(Rint, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(Round, in_registers)
DAVSIM_ELEMENTWISE_ON_PLATFORM(SinCos, sin_cos)
DAVSIM_ELEMENTWISE_ON_PLATFORM(Where, in_registers)

void GetSinMaxMinTmpSize(const SinConfig& config, const TensorShape& shape, uint32_t type_size, bool, uint32_t& max,
                         uint32_t& min) {
    elementwise_sizes(__func__, trigonometric(config.algo), shape, type_size, max, min);
}
void GetCosMaxMinTmpSize(const CosConfig& config, const TensorShape& shape, uint32_t type_size, bool, uint32_t& max,
                         uint32_t& min) {
    elementwise_sizes(__func__, trigonometric(config.algo), shape, type_size, max, min);
}
void GetSinTmpBufferFactorSize(const SinConfig& config, uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    elementwise_factors(__func__, trigonometric(config.algo), type_size, copies, extra);
}
void GetCosTmpBufferFactorSize(const CosConfig& config, uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    elementwise_factors(__func__, trigonometric(config.algo), type_size, copies, extra);
}

bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    return elementwise_sizes(__func__, taylor_exp, shape, type_size, max, min);
}
void GetExpTmpBufferFactorSize(uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    elementwise_factors(__func__, taylor_exp, type_size, copies, extra);
}

void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool integers, uint32_t type_size,
                           bool, uint32_t& max, uint32_t& min) {
    give_space(__func__, max, min, [&] {
        const TensorShape& larger = count_of(base) < count_of(exponent) ? exponent : base;
        return elementwise_space(integers ? in_registers : float_power, larger, type_size);
    });
}
void GetPowerTmpBufferFactorSize(bool, bool, bool integers, uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    elementwise_factors(__func__, integers ? in_registers : float_power, type_size, copies, extra);
}

void GetReGluMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, in_registers, shape, type_size, max, min);
}
void GetSigmoidMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, in_registers, shape, type_size, max, min);
}
void GetSiluTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, takes_none, shape, type_size, max, min);
}
void GetSwishTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, takes_none, shape, type_size, max, min);
}

void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, in_registers, shape, type_size, max, min);
}
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t type_size) {
    return untouched_size(__func__, shape, type_size);
}
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t type_size) {
    return untouched_size(__func__, shape, type_size);
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, uint32_t& max, uint32_t& min, bool) {
    elementwise_sizes(__func__, in_registers, shape, type_size, max, min);
}
void GetSwiGLUTmpBufferFactorSize(uint32_t type_size, uint32_t& copies, uint32_t& extra) {
    elementwise_factors(__func__, in_registers, type_size, copies, extra);
}

void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t type_size, bool, uint32_t& max, uint32_t& min) {
    elementwise_sizes(__func__, in_registers, shape, type_size, max, min);
}
uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
    return untouched_size(__func__, shape, type_size);
}
uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t type_size, bool) {
    return untouched_size(__func__, shape, type_size);
}

void GetArangeMaxMinTmpSize(uint32_t& max, uint32_t& min) { max = min = 0; }
void GetArithProgressionMaxMinTmpSize(uint32_t& max, uint32_t& min) { GetArangeMaxMinTmpSize(max, min); }

#define DAVSIM_SELECT(Call)                                                                                            \
    uint32_t Get##Call##MaxTmpSize(const TensorShape&, const TensorShape&, uint32_t type_size,                         \
                                   const TensorShape& mask, uint32_t, bool) {                                          \
        return untouched_size(__func__, mask, type_size);                                                              \
    }                                                                                                                  \
    uint32_t Get##Call##MinTmpSize(const TensorShape&, const TensorShape&, uint32_t type_size,                         \
                                   const TensorShape& mask, uint32_t, bool) {                                          \
        return untouched_size(__func__, mask, type_size);                                                              \
    }                                                                                                                  \
    void Get##Call##MaxMinTmpSize(const TensorShape&, const TensorShape&, uint32_t type_size, const TensorShape& mask, \
                                  uint32_t, bool, uint32_t& max, uint32_t& min) {                                      \
        max = min = untouched_size(__func__, mask, type_size);                                                         \
    }

DAVSIM_SELECT(Select)
DAVSIM_SELECT(SelectWithBytesMask)

}  // namespace AscendC
