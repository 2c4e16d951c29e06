// Rearrangements of lanes that loads, stores and register moves share. Pointers need no alignment.
#if defined(DAVSIM_ISA_SHUFFLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_SHUFFLES_INL_H
#undef DAVSIM_ISA_SHUFFLES_INL_H
#else
#define DAVSIM_ISA_SHUFFLES_INL_H
#endif

#include "isa/vector/semantics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

// Each function handles `count` elements of its shorter side.
template <class T>
HWY_INLINE void interleave(const T* even, const T* odd, T* to, size_t count) {
    const Tag<T> tag;
    for (size_t i = 0; i < count; i += stride<T>())
        StoreInterleaved2(LoadU(tag, even + i), LoadU(tag, odd + i), tag, to + 2 * i);
}

template <class T>
HWY_INLINE void deinterleave(const T* from, T* even, T* odd, size_t count) {
    const Tag<T> tag;
    for (size_t i = 0; i < count; i += stride<T>()) {
        VecOf<T> first, second;
        LoadInterleaved2(tag, from + 2 * i, first, second);
        StoreU(first, tag, even + i);
        StoreU(second, tag, odd + i);
    }
}

// Fills a register, extending with the sign if the types are signed.
template <class Narrow, class Wide>
HWY_INLINE void unpack(const Narrow* from, Register* to) {
    for (size_t i = 0; i < kLanes<Wide>; i += stride<Wide>()) {
        store<Wide>(PromoteTo(Tag<Wide>(), LoadU(Rebind<Narrow, Tag<Wide>>(), from + i)), to, i);
    }
}

// Keeps the low bits of each lane of a register.
template <class Wide, class Narrow>
HWY_INLINE void pack(const Register* from, Narrow* to) {
    const Rebind<Narrow, Tag<Wide>> tag;
    for (size_t i = 0; i < kLanes<Wide>; i += stride<Wide>()) StoreU(TruncateTo(tag, load<Wide>(from, i)), tag, to + i);
}

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
