// What the semantics of all instructions share: the lanes of registers, masks, and the choice by element type.
#if defined(DAVSIM_ISA_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DAVSIM_ISA_LANES_INL_H
#undef DAVSIM_ISA_LANES_INL_H
#else
#define DAVSIM_ISA_LANES_INL_H
#endif

#include <cstring>
#include <limits>
#include <type_traits>

#include "isa/formats/simd-inl.h"
#include "isa/vector/semantics/call.h"

HWY_BEFORE_NAMESPACE();
namespace davsim::isa::HWY_NAMESPACE {

static_assert(alignof(Register) >= kWidestVector);

template <class T>
constexpr size_t kLanes = kRegisterBytes / sizeof(T);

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

// Turns the semantics of a two-register instruction into those of its form with a scalar.
template <class T, Semantics kSemantics>
void with_scalar(const Call& call) {
    Register scalar;
    fill(&scalar, static_cast<T>(call.instruction->scalar));
    kSemantics(
        {call.instruction, call.result, call.second_result, call.a, &scalar, call.c, call.mask, call.ub, call.ctrl});
}

template <Type... kTypes>
struct Types {};

// Calls `choose.operator()<type>()` if `type` is in the list; null otherwise.
template <Type... kTypes, class Choose>
Semantics for_type(Types<kTypes...> /*list*/, Type type, Choose choose) {
    Semantics semantics = nullptr;
    ((type == kTypes ? semantics = choose.template operator()<kTypes>() : nullptr), ...);
    return semantics;
}

// The same with the unsigned integer that is as wide as `type`, for instructions that only move bits.
template <size_t kWidest = 8, class Choose>
Semantics for_width(Type type, Choose choose) {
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
