// Arithmetic and comparisons of half and bfloat16_t in SIMT code, singly and in pairs.
#pragma once

#include <davsim/intrinsics/simt_math.h>

namespace davsim::simt {

// How two numbers compare. A relation is the sum of the outcomes that it accepts.
inline constexpr uint32_t kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8;

// Each lane of the result is `truth` or 0.
template <typename T>
DAVSIM_SIMT_BUILTIN(Simple, 1)
uint32_t compare(uint32_t relation, T a, T b, uint16_t truth) {
    return raw_bits(by_lanes<T>([=](int lane) -> uint64_t {
        const auto x = static_cast<float>(from_bits<Lane<T>>(lane_bits(a, lane)));
        const auto y = static_cast<float>(from_bits<Lane<T>>(lane_bits(b, lane)));
        const uint32_t outcome = x < y ? kLess : x == y ? kEqual : x > y ? kGreater : kUnordered;
        return (relation & outcome) != 0 ? truth : 0;
    }));
}

template <typename T>
DAVSIM_INTRINSIC T ones_where(uint32_t relation, T a, T b) {
    return from_bits<T>(compare(relation, a, b, raw_bits(static_cast<Lane<T>>(1))));
}

}  // namespace davsim::simt

// The four forms of a comparison: of two numbers; of two pairs, in both lanes; as 1 or 0 in each; and as a mask.
#define DAVSIM_COMPARISON(name, relation)                                               \
    template <typename T>                                                               \
    DAVSIM_INTRINSIC davsim::simt::IfHalf<T, bool> __h##name(T x, davsim::Plain<T> y) { \
        using namespace davsim::simt;                                                   \
        return compare(relation, x, y, 1) != 0;                                         \
    }                                                                                   \
    template <typename T>                                                               \
    DAVSIM_INTRINSIC davsim::simt::IfPair<T, bool> __hb##name##x2(T x, T y) {           \
        using namespace davsim::simt;                                                   \
        return compare(relation, x, y, 0xFFFF) == 0xFFFFFFFF;                           \
    }                                                                                   \
    template <typename T>                                                               \
    DAVSIM_INTRINSIC davsim::simt::IfPair<T> __h##name##x2(T x, T y) {                  \
        using namespace davsim::simt;                                                   \
        return ones_where(relation, x, y);                                              \
    }                                                                                   \
    template <typename T>                                                               \
    DAVSIM_INTRINSIC davsim::simt::IfPair<T, unsigned> __h##name##x2_mask(T x, T y) {   \
        using namespace davsim::simt;                                                   \
        return compare(relation, x, y, 0xFFFF);                                         \
    }

DAVSIM_COMPARISON(eq, kEqual)
// The manual has NaN unequal to a single half, and to nothing else.
DAVSIM_COMPARISON(ne, (kLess | kGreater | (std::is_same_v<T, half> ? kUnordered : 0)))
DAVSIM_COMPARISON(lt, kLess)
DAVSIM_COMPARISON(le, kLess | kEqual)
DAVSIM_COMPARISON(gt, kGreater)
DAVSIM_COMPARISON(ge, kGreater | kEqual)
DAVSIM_COMPARISON(equ, kEqual | kUnordered)
DAVSIM_COMPARISON(neu, kLess | kGreater | kUnordered)
DAVSIM_COMPARISON(ltu, kLess | kUnordered)
DAVSIM_COMPARISON(leu, kLess | kEqual | kUnordered)
DAVSIM_COMPARISON(gtu, kGreater | kUnordered)
DAVSIM_COMPARISON(geu, kGreater | kEqual | kUnordered)

#undef DAVSIM_COMPARISON

// `Limit` is IfHalf or IfPair.
#define DAVSIM_UNARY(Limit, name, Function)                            \
    template <typename T>                                              \
    DAVSIM_INTRINSIC davsim::simt::Limit<T> name(T x) {                \
        return davsim::simt::compute<davsim::simt::Math::Function>(x); \
    }
#define DAVSIM_BINARY(Limit, name, Function)                                \
    template <typename T>                                                   \
    DAVSIM_INTRINSIC davsim::simt::Limit<T> name(T x, davsim::Plain<T> y) { \
        return davsim::simt::compute<davsim::simt::Math::Function>(x, y);   \
    }

DAVSIM_UNARY(IfHalf, __hneg, Negate)
DAVSIM_BINARY(IfHalf, __hadd, Add)
DAVSIM_BINARY(IfHalf, __hsub, Subtract)
DAVSIM_BINARY(IfHalf, __hmul, Multiply)
DAVSIM_BINARY(IfHalf, __hdiv, Divide)
DAVSIM_BINARY(IfHalf, __hmax_nan, MaxOrNan)
DAVSIM_BINARY(IfHalf, __hmin_nan, MinOrNan)

DAVSIM_UNARY(IfPair, __hnegx2, Negate)
DAVSIM_UNARY(IfPair, __habsx2, Abs)
DAVSIM_BINARY(IfPair, __haddx2, Add)
DAVSIM_BINARY(IfPair, __hsubx2, Subtract)
DAVSIM_BINARY(IfPair, __hmulx2, Multiply)
DAVSIM_BINARY(IfPair, __hdivx2, Divide)
DAVSIM_BINARY(IfPair, __hmaxx2, MaxOrNan)  // unlike __hmax, as documented
DAVSIM_BINARY(IfPair, __hminx2, MinOrNan)
DAVSIM_BINARY(IfPair, __hmaxx2_nan, MaxOrNan)
DAVSIM_BINARY(IfPair, __hminx2_nan, MinOrNan)

#undef DAVSIM_UNARY
#undef DAVSIM_BINARY

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfPair<T> __isnanx2(T x) {
    return davsim::simt::ones_where(davsim::simt::kUnordered, x, x);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfPair<T> __hfmax2(T x, T y, T z) {
    return __fma(x, y, z);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T> __hfma_relu(T x, davsim::Plain<T> y, davsim::Plain<T> z) {
    return __hmax_nan(__fma(x, y, z), T());
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfPair<T> __hfmax2_relu(T x, T y, T z) {
    return __hmaxx2_nan(__fma(x, y, z), T());
}

// x * y + z, for complex numbers with their real parts first.
template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfPair<T> __hcmadd(T x, T y, T z) {
    return __fma(T{__hneg(x.y), x.y}, T{y.y, y.x}, __fma(T{x.x, x.x}, y, z));
}
