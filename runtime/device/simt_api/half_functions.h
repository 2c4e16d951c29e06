// The functions that half and bfloat16_t share: hexp takes one number, and h2exp a pair.
#pragma once

#define DAVSIM_OF_HALVES(name, result)                       \
    template <typename T>                                    \
    DAVSIM_INTRINSIC davsim::simt::IfHalf<T> h##name(T x) {  \
        using namespace davsim::simt;                        \
        return result;                                       \
    }                                                        \
    template <typename T>                                    \
    DAVSIM_INTRINSIC davsim::simt::IfPair<T> h2##name(T x) { \
        using namespace davsim::simt;                        \
        return result;                                       \
    }

DAVSIM_OF_HALVES(sqrt, compute<Math::Sqrt>(x))
DAVSIM_OF_HALVES(rsqrt, compute<Math::Rsqrt>(x))
DAVSIM_OF_HALVES(exp, compute<Math::Exp>(x))
DAVSIM_OF_HALVES(exp2, compute<Math::Exp2>(x))
DAVSIM_OF_HALVES(exp10, compute<Math::Exp10>(x))
DAVSIM_OF_HALVES(log, compute<Math::Log>(x))
DAVSIM_OF_HALVES(log2, compute<Math::Log2>(x))
DAVSIM_OF_HALVES(log10, compute<Math::Log10>(x))
DAVSIM_OF_HALVES(sin, compute<Math::Sin>(x))
DAVSIM_OF_HALVES(cos, compute<Math::Cos>(x))
DAVSIM_OF_HALVES(tanh, compute<Math::Tanh>(x))
DAVSIM_OF_HALVES(rcp, compute<Math::Divide>(T(Lane<T>(1)), x))
DAVSIM_OF_HALVES(floor, (convert<T, ROUND::F>(x)))
DAVSIM_OF_HALVES(ceil, (convert<T, ROUND::C>(x)))
DAVSIM_OF_HALVES(trunc, (convert<T, ROUND::Z>(x)))
DAVSIM_OF_HALVES(rint, (convert<T, ROUND::R>(x)))

#undef DAVSIM_OF_HALVES

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T, bool> __hisnan(T x) {
    return __isnan(x);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T, bool> __hisinf(T x) {
    return __isinf(x);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T> __habs(T x) {
    return davsim::simt::compute<davsim::simt::Math::Abs>(x);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T> __hmax(T x, davsim::Plain<T> y) {
    return davsim::simt::compute<davsim::simt::Math::Max>(x, y);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T> __hmin(T x, davsim::Plain<T> y) {
    return davsim::simt::compute<davsim::simt::Math::Min>(x, y);
}

template <typename T>
DAVSIM_INTRINSIC davsim::simt::IfHalf<T> __hfma(T x, davsim::Plain<T> y, davsim::Plain<T> z) {
    return __fma(x, y, z);
}
