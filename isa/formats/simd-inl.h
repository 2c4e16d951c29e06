// Host vectors, and the lanes in which they hold each element type.
// Like every -inl.h file, it is compiled once for each Highway target, hence the toggled include guard.
#if defined(DAVSIM_ISA_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_SIMD_INL_H
#undef DAVSIM_ISA_SIMD_INL_H
#else
#define DAVSIM_ISA_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <type_traits>

#include "isa/formats/types.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

// The cap keeps host vectors no wider than the alignment of our data, whatever SVE offers.
constexpr size_t kWidestVector = 64;

template <class T>
using Tag = CappedTag<T, kWidestVector / sizeof(T)>;
template <class T>
using VecOf = Vec<Tag<T>>;
template <class T>
using MaskOf = Mask<Tag<T>>;
using Words = VecOf<uint32_t>;
using Ints = VecOf<int32_t>;
using Floats = VecOf<float>;

template <size_t kBytes>
using Unsigned = hwy::UnsignedFromSize<kBytes>;

// Floats are held as signed integers, so that the sign bit is the integer's sign.
template <Type kType>
using Lane = std::conditional_t<is_float(kType) || is_signed_integer(kType), hwy::SignedFromSize<bytes_of(kType)>,
                                Unsigned<bytes_of(kType)>>;

template <class T>
HWY_INLINE size_t stride() {
    return Lanes(Tag<T>());
}

template <class T>
HWY_INLINE VecOf<T> splat(std::type_identity_t<T> value) {
    return Set(Tag<T>(), value);
}
HWY_INLINE Words word(uint32_t value) { return splat<uint32_t>(value); }
HWY_INLINE Floats real(float value) { return splat<float>(value); }

// The same bits, or the same lanes of a mask, as another type.
template <class T, class V>
HWY_INLINE VecOf<T> as(V vector) {
    return BitCast(Tag<T>(), vector);
}
template <class T, class M>
HWY_INLINE MaskOf<T> mask_as(M mask) {
    return RebindMask(Tag<T>(), mask);
}

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
