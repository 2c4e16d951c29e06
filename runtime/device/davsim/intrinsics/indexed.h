// Loads and stores whose places in UB come from a vector of indices, or from the AR register.
#pragma once

#include <davsim/intrinsics/load_store.h>
#include <davsim/intrinsics/predicate.h>

template <typename D, typename T, typename Index>
DAVSIM_INTRINSIC void vgatherb(D& d, const __ubuf__ T* base, Index&& offsets, vector_bool mask = pset_b32(PAT_ALL)) {
    using namespace davsim;
    Vector(isa::VectorOp::Vgatherb, kTypeOf<D>)
        .address(ub_offset(base))
        .a(operand(offsets))
        .mask(mask)
        .into(value_of(d));
}

template <typename D, typename T, typename Index>
DAVSIM_INTRINSIC void vgather2_bc(D& d, const __ubuf__ T* base, Index&& index, vector_bool mask) {
    using namespace davsim;
    constexpr isa::Type kStored = type_of<T>();
    Vector(isa::VectorOp::Vgather2Bc, kStored).address(ub_offset(base)).a(operand(index)).mask(mask).into(value_of(d));
}

template <typename A, typename T, typename Index>
DAVSIM_INTRINSIC void vscatter(A&& a, __ubuf__ T* base, Index&& index, vector_bool mask) {
    using namespace davsim;
    constexpr isa::Type kStored = type_of<T>();
    Vector(isa::VectorOp::Vscatter, kStored)
        .address(ub_offset(base))
        .a(operand(a))
        .b(operand(index))
        .mask(mask)
        .issue();
}

enum class Spr { Ar = 74 };
inline constexpr davsim::Option<Spr::Ar> SPR_AR;

DAVSIM_INTRINSIC int64_t get_ar() { return davsim::read(davsim::Special::Ar); }

DAVSIM_INTRINSIC void sprclr(decltype(SPR_AR)) {
    using namespace davsim;
    Vector(isa::VectorOp::Sprclr, isa::Type::U32).issue();
}

// The offset is in bytes.
template <typename Pointer, typename... Options>
DAVSIM_INTRINSIC void sprsts(decltype(SPR_AR), Pointer&& to, int32_t offset, Options...) {
    using namespace davsim;
    Vector(isa::VectorOp::Sprsts, isa::Type::U32).address(access_at_byte<Options...>(to, offset)).issue();
}

// POST_UPDATE moves AR on, not the pointer.
template <typename A, typename T, typename... Options>
DAVSIM_INTRINSIC void vstur(vector_align& align, A&& a, __ubuf__ T* base, Options...) {
    using namespace davsim;
    Vector(isa::VectorOp::Vstur, kTypeOf<A>)
        .variant(kPostUpdates<Options...>)
        .address(ub_offset(base))
        .a(operand(a))
        .c(align.value)
        .into(align.value);
}

template <typename T>
DAVSIM_INTRINSIC void vstar(vector_align& align, __ubuf__ T* base) {
    using namespace davsim;
    Vector(isa::VectorOp::Vstar, isa::Type::U8).address(ub_offset(base)).c(align.value).into(align.value);
}
