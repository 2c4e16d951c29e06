// What all kernels share: lane types, masks, and the choice of a kernel by element type.
// Like every -inl.h file, it is compiled once for each Highway target, hence the toggled include guard.
#if defined(DAVSIM_ISA_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_LANES_INL_H
#undef DAVSIM_ISA_LANES_INL_H
#else
#define DAVSIM_ISA_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>
#include <limits>
#include <type_traits>

#include "isa/kernel.h"
#include "isa/types.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;

// The cap keeps host vectors no wider than a Register's alignment, whatever SVE offers.
template <class T>
using Tag = CappedTag<T, alignof(Register) / sizeof(T)>;
template <class T>
using VecOf = Vec<Tag<T>>;
template <class T>
using MaskOf = Mask<Tag<T>>;
using Words = VecOf<uint32_t>;
using Ints = VecOf<int32_t>;
using Floats = VecOf<float>;

template <class T>
constexpr size_t kLanes = kRegisterBytes / sizeof(T);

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

template <class T>
HWY_INLINE VecOf<T> load(const Register* from, size_t lane) {
    return Load(Tag<T>(), from->as<T>() + lane);
}
template <class T>
HWY_INLINE void store(VecOf<T> vector, Register* to, size_t lane) {
    Store(vector, Tag<T>(), to->as<T>() + lane);
}

// An element obeys the predicate bit of its lowest byte.
template <class T>
HWY_INLINE MaskOf<T> active(const Register* predicate, size_t lane) {
    return TestBit(load<T>(predicate, lane), splat<T>(1));
}

// Inactive lanes come from c, which is zero unless the instruction merges.
template <class T>
HWY_INLINE void store_masked(VecOf<T> vector, const Call& call, size_t lane) {
    store<T>(IfThenElse(active<T>(call.mask, lane), vector, load<T>(call.c, lane)), call.result, lane);
}

// The same for a result that has been written in full.
template <class T>
HWY_INLINE void mask_result(const Call& call) {
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) store_masked<T>(load<T>(call.result, i), call, i);
}

template <class T>
HWY_INLINE void fill(Register* to, T value) {
    for (size_t i = 0; i < kLanes<T>; i += stride<T>()) store<T>(splat<T>(value), to, i);
}

// Turns the kernel of a two-register instruction into that of its form with a scalar.
template <class T, Kernel kKernel>
void with_scalar(const Call& call) {
    Register scalar;
    fill(&scalar, static_cast<T>(call.instruction->scalar));
    kKernel(
        {call.instruction, call.result, call.second_result, call.a, &scalar, call.c, call.mask, call.ub, call.ctrl});
}

template <Type... kTypes>
struct Types {};

// Calls `choose.operator()<type>()` if `type` is in the list; null otherwise.
template <Type... kTypes, class Choose>
Kernel for_type(Types<kTypes...> /*list*/, Type type, Choose choose) {
    Kernel kernel = nullptr;
    ((type == kTypes ? kernel = choose.template operator()<kTypes>() : nullptr), ...);
    return kernel;
}

// The same with the unsigned integer that is as wide as `type`, for instructions that only move bits.
template <size_t kWidest = 8, class Choose>
Kernel for_width(Type type, Choose choose) {
    if (bytes_of(type) == kWidest) return choose.template operator()<Unsigned<kWidest>>();
    if constexpr (kWidest > 1) return for_width<kWidest / 2>(type, choose);
    return nullptr;
}

using Integers = Types<Type::U8, Type::S8, Type::U16, Type::S16, Type::U32, Type::S32>;
using Numbers = Types<Type::U8, Type::S8, Type::U16, Type::S16, Type::U32, Type::S32, Type::F16, Type::BF16, Type::F32>;
using WideNumbers = Types<Type::U16, Type::S16, Type::U32, Type::S32, Type::F16, Type::F32>;

}  // namespace davsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
